"""The state of one trace, and what it records."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum

from mlint.base.limits import MAX_NESTING
from mlint.domains.mxnet.operations import SYMBOL_API, spelling
from mlint.domains.mxnet.paths import Explorer, Turns
from mlint.domains.mxnet.values import (
    Certainty,
    GraphEdge,
    GraphNode,
    Opaque,
    Traced,
    TracedCall,
    Unseen,
)
from mlint.syntax import cst
from mlint.syntax.outline import Class, Outline


class Raised(Exception):
    """The traced code raises on this path."""


class TooLong(Exception):
    """The trace is past one of its limits."""


class Extent(IntEnum):
    """How much code a trace follows. Each level costs several times the one before."""

    FORWARD = 0
    INIT = 1
    FACTORIES = 2  # the functions that `__init__` calls only for their result
    CHILDREN = 3


@dataclass(frozen=True)
class TraceOptions:
    guess: int  # stands for every count that is unknown
    reach: Extent
    copied: cst.CSTNode | None = None  # traces as if this were wrapped in `F.identity`
    merges_copies: bool = False  # Newer MXNet makes one node of equal ones, and older does not.


@dataclass(frozen=True)
class EagerUse:
    """An operation that a Symbol does not have."""

    node: cst.CSTNode
    place: cst.CSTNode  # `node`, or the call that leads to it in another file
    operation: str
    culprit: cst.CSTNode
    is_certain: Callable[[], bool]  # Later lines can still show what the value is.


@dataclass(frozen=True)
class Interpreter:
    """The ways back to the top of the tracer, for the parts that it is built on."""

    call: Callable[[GraphRun, Traced, TracedCall], Traced]
    evaluate: Callable[[Locals, cst.CSTNode], Traced]
    execute: Callable[[Locals, cst.CSTNode], object]


@dataclass(eq=False)
class GraphRun:
    interpreter: Interpreter
    home: Outline
    options: TraceOptions
    explorer: Explorer
    path: Turns
    steps_left: int

    outputs: list[GraphNode] = field(default_factory=list)
    eager_uses: list[EagerUse] = field(default_factory=list)
    layer_inputs: list[GraphEdge] = field(default_factory=list)
    copied: set[GraphNode] = field(default_factory=set)  # with `F.identity`
    mentions: dict[GraphNode, dict[cst.CSTNode, int]] = field(default_factory=dict)
    iterations: dict[cst.CSTNode, int] = field(default_factory=dict)
    copied_with: set[str] = field(default_factory=set)  # the name of F, or "" if it cannot be done
    child_inputs: dict[GraphNode, GraphNode] = field(default_factory=dict)  # by the child's output
    is_complete: bool = False

    loops: tuple[cst.CSTNode, ...] = ()
    calls: tuple[cst.CSTNode, ...] = ()
    stand_in: cst.CSTNode | None = None  # the call that left this file or entered a child block
    child: TracedCall | None = None
    is_building: bool = False  # inside an `__init__`
    is_trying: bool = False  # inside a `try` that has a handler
    is_guarded: bool = False  # past a test that may tell eager from hybridized
    depth: int = 0
    decisions: int = 0
    known: dict[Hashable, Traced] = field(default_factory=dict)

    def call(self, callee: Traced, given: TracedCall) -> Traced:
        return self.interpreter.call(self, callee, given)

    def enter(self) -> None:
        """Count a step that nests. The caller lowers `depth` again."""
        self.depth += 1
        self.spend(1)

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0 or self.depth > MAX_NESTING:
            raise TooLong

    @contextmanager
    def within(self, **state: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in (*state, "depth")}
        vars(self).update(state)
        try:
            yield
        finally:
            vars(self).update(before)

    @contextmanager
    def looping(self, loop: cst.CSTNode, count: int) -> Iterator[None]:
        if not self.is_building and not self.child:
            self.iterations[loop] = max(count, self.iterations.get(loop, 0))
        with self.within(loops=(*self.loops, loop)):
            yield

    def outside(self, name: str) -> Unseen:
        name = spelling(name)
        if name not in self.known:
            self.known[name] = Unseen(name)
        found: Unseen = self.known[name]
        return found

    def decide(
        self, test: cst.CSTNode, subject: Opaque, question: Hashable, likely: bool = True
    ) -> bool:
        """Answer what cannot be known, and the same way if it is asked again."""
        self.decisions += 1
        if isinstance(subject, GraphNode):
            self.is_guarded |= subject.kind == Certainty.DERIVED and question == "truth"
        elif isinstance(subject, Unseen):
            self.is_guarded |= subject.tells_mode
        if question not in subject.answers:
            way = likely if self.child else self.explorer.choose(self.path, test, likely)
            subject.answers[question] = way
        return subject.answers[question]

    def use(self, value: GraphNode, node: cst.CSTNode, has_gradient: bool = True) -> GraphEdge:
        self.spend(1)
        mention = value.mention or self.stand_in or node
        return GraphEdge(value, has_gradient, mention, -self.steps_left, self.loops, self.child)

    def needs_eager(
        self,
        node: cst.CSTNode,
        operation: str,
        culprit: cst.CSTNode | None,
        is_certain: Callable[[], bool] = lambda: True,
    ) -> None:
        if not (self.is_guarded or self.is_trying or self.is_building or self.child):
            place = self.stand_in or node
            self.eager_uses.append(EagerUse(node, place, operation, culprit or node, is_certain))


@dataclass(eq=False)
class Locals:
    run: GraphRun
    outer: Locals | None = None
    owner: Class | None = None
    variables: dict[str, Traced] = field(default_factory=dict)
    nonlocals: set[str] = field(default_factory=set)
    result: Traced = None

    def chain(self) -> Iterator[Locals]:
        frame: Locals | None = self
        while frame:
            yield frame
            frame = frame.outer

    def holder(self, name: str) -> Locals | None:
        frame: Locals | None = self
        while frame and name not in frame.variables:
            frame = frame.outer
        return frame

    def name_of_api(self) -> str:
        """What `F` is called here, or ""."""
        api = self.run.outside(SYMBOL_API)
        names = [name for frame in self.chain() for name in frame.variables]
        visible = (name for name in names if (self.holder(name) or self).variables[name] is api)
        return next(visible, "")
