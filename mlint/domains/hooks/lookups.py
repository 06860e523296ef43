"""Reads inside `__getattr__` that call it again with the same name, for ever."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mlint.domains.hooks.attributes import Home, attribute_home
from mlint.domains.hooks.copying import is_restored
from mlint.domains.simulation.expressions import Known
from mlint.domains.simulation.paths import SampleRun, Simulation, catches
from mlint.domains.simulation.values import SampleObject, is_known
from mlint.semantic.bindings import is_target
from mlint.semantic.definitions import function_of
from mlint.semantic.flow import enclosing_tries, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.calls import argument, method_name, receiver
from mlint.values.classes import is_module, method
from mlint.values.names import called

_ANY_NAME = "missing"
_ON_EMPTY_INSTANCE = (Home.INSTANCE, Home.LATER, Home.REGISTERED, Home.NOWHERE)


@dataclass(frozen=True)
class Reentry:
    read: cst.CSTNode
    name: str  # "" when the read is of the very name that was asked for
    home: Home


@query()
def live_reentry(getter: Scope, guarded: tuple[str, ...] = ()) -> Reentry | None:
    """The read that recurses on an instance in ordinary use, if those names were turned away."""
    if not (cls := class_of_getter(getter)):
        return None

    def is_missing(name: str, is_probe: bool) -> bool:
        home = attribute_home(cls, name)
        is_absent = home is Home.NOWHERE or (is_module(cls) and is_probe and home is Home.LATER)
        return home is Home.REGISTERED or is_absent

    return _reentry(getter, cls, SampleObject(), _ANY_NAME, is_missing, guarded)


@query()
def empty_reentry(getter: Scope, guarded: tuple[str, ...] = ()) -> Reentry | None:
    """The read that recurses only on an instance whose `__init__` has not run."""
    if not (cls := class_of_getter(getter)) or live_reentry(getter):
        return None

    def is_missing(name: str, is_probe: bool) -> bool:
        if is_module(cls):
            return attribute_home(cls, name) in _ON_EMPTY_INSTANCE
        return attribute_home(cls, name) in _ON_EMPTY_INSTANCE and not is_restored(cls, name)

    # With a `__setstate__` that leaves the attribute out, the copy fails on its first lookup.
    is_probed = not is_module(cls) and not method(cls, "__setstate__")
    asked = "__setstate__" if is_probed else _ANY_NAME
    found = _reentry(getter, cls, SampleObject(is_empty=True), asked, is_missing, guarded)
    return found if found and found.name else None


def class_of_getter(scope: Scope) -> Class | None:
    """The class, if `scope` is its `__getattr__`."""
    # Looking an attribute up runs none of a generator.
    is_getter = scope.name == "__getattr__" and not scope.all(cst.Yield)
    function = function_of(scope) if is_getter else None
    return function.owner if function and len(scope.parameters) == 2 else None


def stored_name(getter: Scope, name: str) -> str:
    """Python puts the name of the class in front of `__private`."""
    cls = class_of_getter(getter)
    is_private = name.startswith("__") and not name.endswith("__")
    return f"_{cls.name.lstrip('_')}{name}" if cls and is_private else name


def can_answer(getter: Scope, cls: Class, name: str) -> bool:
    """Whether looking up the missing `name` may give a value, where all else is in place."""
    instance = SampleObject(is_empty=True)
    return any(
        _Lookup(assume, cls, instance, name, lambda other, _: other == name).start(getter).results
        for assume in (False, True)
    )


def _reentry(
    getter: Scope,
    cls: Class,
    instance: SampleObject,
    asked: str,
    is_missing: Callable[[str, bool], bool],
    guarded: tuple[str, ...],
) -> Reentry | None:
    def reads(name: str) -> dict[cst.CSTNode, str]:
        """The reads of something missing that looking up `name` is certain to make."""
        found = []
        # A fix that is under way must leave none, so it counts the likely ones too.
        for assume in (False, not guarded):
            lookup = _Lookup(assume, cls, instance, name, is_missing)
            lookup.start(getter)
            found.append(lookup.reads)
        return {read: missing for read, missing in found[0].items() if read in found[1]}

    for read, name in reads(asked).items():
        if name == asked:
            return Reentry(read, "", Home.NOWHERE)
        again = [each for each, other in reads(name).items() if other == name]
        if again and name not in guarded:
            place = read if read in again else again[0]
            is_here = scope_of(place).outline is getter.outline
            return Reentry(
                place if is_here else getter.parameters[1].target, name, attribute_home(cls, name)
            )
    return None


class _Lookup(Simulation):
    """One call of `__getattr__`, which notes each read that would call it again."""

    def __init__(
        self,
        assume: bool,
        cls: Class,
        instance: SampleObject,
        asked: str,
        is_missing: Callable[[str, bool], bool],
    ) -> None:
        self.is_found = not instance.is_empty and attribute_home(cls, asked) is Home.REGISTERED
        super().__init__(assume, calls_may_raise=not self.is_found)
        self.cls, self.instance, self.asked, self.is_missing = cls, instance, asked, is_missing
        self.reads: dict[cst.CSTNode, str] = {}

    def start(self, getter: Scope) -> SampleRun:
        own, name = (parameter.variable for parameter in getter.parameters)
        return self.run(getter, {own: self.instance, name: stored_name(getter, self.asked)})

    def _Call(self, node: cst.Call, known: Known) -> Any:
        """Another object has neither an arbitrary name nor that of one of this one's children."""
        is_other = not self.instance.is_empty and not self._is_instance(argument(node, 0), known)
        is_probe = is_other and called(node) == "hasattr"
        if is_probe and self.value(argument(node, 1), known) == self.asked:
            return False
        return super()._Call(node, known)

    def helper_arguments(self, call: cst.Call, body: Scope, known: Known) -> dict[str, Any]:
        given = super().helper_arguments(call, body, known)
        holder = receiver(call)
        if body.parameters and (self._is_instance(holder, known) or called(holder) == "super"):
            given.setdefault(body.parameters[0].variable, self.instance)
        return given

    def raises(self, node: cst.CSTNode, known: Known) -> str:
        for name, is_probe in self._names_read(node, known):
            getter = method(self.cls, name)
            if getter and getter.is_property and (body := body_of(getter)) and body.parameters:
                run = self.run_nested(body, {body.parameters[0].variable: self.instance})
                # After a property's AttributeError, Python asks `__getattr__` for the property.
                if run and not run.results and not body.all(cst.Raise):
                    self.reads.setdefault(node, name)
                    return "" if is_probe else "AttributeError"
            elif name == self.asked or self.is_missing(name, is_probe):
                if not _swallows_overflow(node):
                    self.reads.setdefault(node, name)
                if not is_probe and (self.instance.is_empty or name == self.asked):
                    return "AttributeError"
        if isinstance(node, cst.Subscript) and self._is_instance(node.value, known):
            self._run_getitem(node, known)
        if isinstance(node, cst.Call) and (error := self._call_error(node, known)):
            return error
        return super().raises(node, known)

    def _run_getitem(self, node: cst.Subscript, known: Known) -> None:
        getitem, index = method(self.cls, "__getitem__"), node.slice[0].slice
        body = body_of(getitem) if getitem and not is_target(node) else None
        if body and isinstance(index, cst.Index):
            given = (self.instance, self.value(index.value, known))
            pairs = zip((p.variable for p in body.parameters), given, strict=False)
            self.run_nested(body, {name: value for name, value in pairs if is_known(value)})

    def _names_read(self, node: cst.CSTNode, known: Known) -> Iterator[tuple[str, bool]]:
        """Each attribute that `node` reads from the instance, and whether it may be absent."""
        if isinstance(node, cst.Attribute):
            if self._is_instance(node.value, known) and not is_target(node):
                yield node.attr.value, False
        elif isinstance(node, cst.Call) and self._is_instance(argument(node, 0), known):
            name = self.value(argument(node, 1), known)
            if called(node) in ("getattr", "hasattr") and isinstance(name, str):
                yield name, called(node) == "hasattr" or len(node.args) > 2
            elif called(node) == "dir" and is_module(self.cls):
                yield "_parameters", False
        elif isinstance(node, cst.Call) and method_name(node) == "__getattr__":
            name = self.value(argument(node, 0), known)
            if self._is_instance(receiver(node), known) and isinstance(name, str):
                yield name, False

    def _call_error(self, call: cst.Call, known: Known) -> str:
        holder = receiver(call)
        is_own = self._is_instance(holder, known) or called(holder) == "super"
        if not is_own and not self._is_instance(argument(call, 0), known):
            return ""
        if self.instance.is_empty and called(call) == "copy.copy" and method(self.cls, "__copy__"):
            return "Exception"  # What the class's own copy makes of an empty instance is unknown.
        name = self.value(call.args[-1].value, known) if call.args else None
        if method_name(call) == "__getattribute__" and isinstance(name, str):
            is_absent = name == self.asked or self.is_missing(name, False)
            return "AttributeError" if is_absent else ""
        run = (
            None
            if self._is_instance(holder, known) and method_name(call) == "__getattr__"
            else self.run_helper(call, known)
        )
        if run:
            return "" if run.results else "Exception"
        is_deferral = method_name(call) == "__getattr__" and name == self.asked
        return "AttributeError" if is_deferral and not self.is_found else ""

    def _is_instance(self, node: cst.BaseExpression | None, known: Known) -> bool:
        return isinstance(node, cst.Name) and self.value(node, known) == self.instance


def _swallows_overflow(read: cst.CSTNode) -> bool:
    handlers = (handler for attempt in enclosing_tries(read) for handler in attempt.handlers)
    return any(
        catches(handler, "RecursionError") and not _raises_again(handler) for handler in handlers
    )


def _raises_again(handler: cst.ExceptHandler) -> bool:
    bare = (each for each in scope_of(handler).all(cst.Raise) if not each.exc)
    return any(parent(parent(each) or each) is handler.body for each in bare)
