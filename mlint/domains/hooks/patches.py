"""Places that change torch.nn.Module for the whole process, and whether they change it back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from mlint.domains.hooks.writes import (
    MODULE,
    ModuleWrite,
    given_attributes,
    is_original,
    module_attribute,
    module_writes,
    through_helpers,
)
from mlint.semantic.definitions import function_of, owner_of
from mlint.semantic.flow import ancestors, can_follow, is_inside, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Function
from mlint.syntax.sites import Calls, Invokes, Sets, Uses
from mlint.syntax.trees import dotted, last_word
from mlint.values.calls import argument, method_name
from mlint.values.classes import method
from mlint.values.constants import string
from mlint.values.model import Context
from mlint.values.names import called, origins, qualified_name
from mlint.values.uses import uses

HOOKS = ("__getattr__", "__setattr__", "__getattribute__", "__delattr__")

# A method that patches, and the one that is certain to run after it.
_TEARDOWNS = {
    "__enter__": "__exit__",
    "__aenter__": "__aexit__",
    "setUp": "tearDown",
    "setUpClass": "tearDownClass",
    "setup_method": "teardown_method",
    "setup_class": "teardown_class",
}
_PATCHERS = (".patch", ".patch.object", ".patch.multiple", ".setattr")
_DEFERRING = ("addCleanup", "addClassCleanup", "addfinalizer", "callback")

_BY_NAME = Calls("setattr", "__setattr__", arguments=3)
_HELPED = Invokes(_BY_NAME) | Invokes(Sets(HOOKS))
HOOK_PATCHES = (
    Sets("Module")
    | Calls("patch")
    | (Uses("patch") & Uses("Module", "multiple"))
    | (Uses("nn", "modules") & _BY_NAME)
    | (Uses("Module") & (Sets(HOOKS) | _BY_NAME | _HELPED))
)
ANY_PATCHES = (
    HOOK_PATCHES | Uses("patch", "setattr") | (Uses("Module") & (Sets() | Invokes(Sets())))
)


@dataclass(frozen=True)
class Patch:
    node: cst.CSTNode
    attribute: str  # "" when the class itself is rebound
    is_undone: bool
    trail: tuple[tuple[cst.CSTNode, str], ...] = ()

    @property
    def what(self) -> str:
        return f"`nn.Module.{self.attribute}`" if self.attribute else "`nn.Module`"

    @property
    def is_lasting_hook(self) -> bool:
        return not self.is_undone and self.attribute in ("", *HOOKS)


@query(start=())
def patches(scope: Scope) -> tuple[Patch, ...]:
    """The patches in `scope`, less those that only put the original back."""
    found = [
        Patch(write.node, write.attribute, _is_undone(write.node, write))
        for write in module_writes(scope, None)
        if write.is_change
    ]
    found += (
        Patch(
            call,
            write.attribute,
            _is_undone(write.node, write, write.context) or _is_undone(call, write),
            ((write.node, "it is set here"),),
        )
        for call, write in through_helpers(scope)
        if write.is_change
    )
    return (*found, *_mock_patches(scope))


def _restores(
    scope: Scope, attribute: str, context: Context = None, depth: int = 0
) -> Iterator[cst.CSTNode]:
    """The nodes of `scope` that put the original back, themselves or through a helper."""
    own = ((write.node, write) for write in module_writes(scope, context))
    for node, write in (*own, *through_helpers(scope)):
        if write.attribute == attribute and write.is_restore:
            yield node
    for statement in scope.all(cst.Del):
        if qualified_name(statement.target) == f"{MODULE}.{attribute}":
            yield statement
    for call in scope.calls:
        given = [each.value for each in call.args]
        is_deferred = method_name(call) in _DEFERRING and bool(given)
        if is_deferred and qualified_name(given[0]) == "setattr":
            if len(given) == 4 and is_original(given[3], attribute, context):
                yield call
            continue
        for function in origins(given[0] if is_deferred else call.func) if depth < 2 else ():
            body = body_of(function) if isinstance(function, Function) else None
            if body and body is not scope and any(_restores(body, attribute, None, depth + 1)):
                yield call


def _is_undone(place: cst.CSTNode, write: ModuleWrite, context: Context = None) -> bool:
    """`place` is the write itself, or the call that leads to it."""
    scope = scope_of(place)
    if any(_is_certain_after(each, place) for each in _restores(scope, write.attribute, context)):
        return True
    cls, teardown = owner_of(scope), _TEARDOWNS.get(scope.name)
    function = method(cls, teardown) if cls and teardown else None
    body = body_of(function) if function else None
    return bool(body and any(_restores(body, write.attribute)))


def _is_certain_after(restore: cst.CSTNode, patch: cst.CSTNode) -> bool:
    scope = scope_of(restore)
    if any(method_name(node) in _DEFERRING for node in (restore, *ancestors(restore))):
        return True
    if not can_follow(restore, patch):
        return any(_is_finally_for(outer, patch) for outer in ancestors(restore))
    function = function_of(scope)
    if function and function.is_decorated("fixture", "yield_fixture"):
        return True  # pytest resumes a fixture whatever the test does
    return any(isinstance(outer, cst.Finally) for outer in ancestors(restore))


def _is_finally_for(node: cst.CSTNode, patch: cst.CSTNode) -> bool:
    return isinstance(node, cst.Finally) and is_inside(patch, parent(node))


def _mock_patches(scope: Scope) -> Iterator[Patch]:
    for call in scope.calls:
        spelling = called(call) or dotted(call.func) or ""
        if not f".{spelling}".endswith(_PATCHERS) or spelling == "setattr":
            continue
        target = argument(call, 0, "target")
        if spelling.endswith("multiple"):
            owner = qualified_name(target) or string(target) or ""
            names = [given.keyword.value for given in call.args if given.keyword]
            attributes = [module_attribute(owner, name) for name in names]
        else:
            owner, _, name = (string(target) or "").rpartition(".")
            attributes = [module_attribute(owner, name), *given_attributes(call, None)]
        for attribute in (each for each in attributes if each is not None):
            # pytest's monkeypatch and mocker undo their own work.
            is_undone = not spelling.startswith("unittest.mock.") or not _is_left_running(call)
            yield Patch(call, attribute, is_undone)


def _is_left_running(patcher: cst.Call) -> bool:
    outline = scope_of(patcher).outline
    if "stopall" in outline.digest.names or "stopall" in outline.mentioning:
        return False
    reads = {last_word(use.node): use.node for use in uses(patcher) if use.role == "read"}
    start, stop = reads.get("start"), reads.get("stop")
    if start and stop and scope_of(start) is scope_of(stop):
        return not _is_certain_after(stop, start)
    return bool(start) and not stop
