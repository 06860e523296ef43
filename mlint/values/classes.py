"""What a class derives from, and the table of what its methods do with each attribute."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.facts.bases import is_dataset_base, is_module_name
from mlint.facts.passing import REGISTERS
from mlint.semantic.bindings import is_target
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, Store, body_of
from mlint.semantic.symbols import ancestry, class_attribute
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import Calls, Mark
from mlint.syntax.trees import last_word
from mlint.values.names import called, is_self

_SETS_BY_NAME = Calls(REGISTERS, "setattr")


def outside_bases(cls: Class) -> list[str]:
    return [base for base in ancestry(cls) if isinstance(base, str)]


def project_classes(cls: Class) -> list[Class]:
    """`cls` and those of its ancestors that can be read."""
    return [base for base in ancestry(cls) if isinstance(base, Class)]


def is_module(cls: Class | None) -> bool:
    """Whether it is a torch.nn.Module."""
    return bool(cls and any(map(is_module_name, outside_bases(cls))))


def is_dataset(cls: Class | None) -> bool:
    """By a base, or by the protocol that a DataLoader needs."""
    if not cls or is_module(cls):
        return False
    if any(map(is_dataset_base, outside_bases(cls))):
        return True
    return bool(method(cls, "__getitem__") and method(cls, "__len__"))


def method(cls: Class, name: str) -> Function | None:
    """The method, own or inherited from a class of the project."""
    return next((f for f in class_attribute(cls, name) if isinstance(f, Function)), None)


@query(start=())
def all_methods(cls: Class) -> tuple[Function, ...]:
    """Inherited and overridden ones too."""
    return tuple(function for ancestor in project_classes(cls) for function in ancestor.methods)


def methods_with(cls: Class, mark: Mark) -> Iterator[Scope]:
    """The methods that have the mark, inherited ones too; and the functions inside them."""
    return _bodies([function for function in all_methods(cls) if mark.is_in(function.digest)])


@query(start=())
def attribute_stores(cls: Class, name: str) -> tuple[Store, ...]:
    """Every `self.name = ...` in `cls` and its ancestors."""
    return tuple(
        store
        for scope in _bodies(setters(cls).get(name, []))
        for store in scope.stores_by_attribute.get(name, ())
        if is_self(store.target.value)
    )


@query(start=())
def attribute_reads(cls: Class, name: str) -> tuple[cst.Attribute, ...]:
    """Every read of `self.name` in `cls` and its ancestors."""
    named = (each for each in all_methods(cls) if name in each.digest.names)
    readers = [each for each in named if any(name in path[1:2] for path in each.digest.paths)]
    return tuple(
        node
        for scope in _bodies(readers)
        for node in scope.attributes.get(name, ())
        if is_self(node.value) and not is_target(node)
    )


@query(start={})
def setters(cls: Class) -> dict[str, list[Function]]:
    """The methods that assign to an attribute of each name, of `self` or not. It parses nothing."""
    found: dict[str, list[Function]] = {}
    for function in all_methods(cls):
        for name in function.digest.stored:
            found.setdefault(name, []).append(function)
    return found


@query(start={})
def registrations(cls: Class) -> dict[str, list[cst.Call]]:
    """The calls that set an attribute of `self` by a literal name, as `register_buffer` does."""
    found: dict[str, list[cst.Call]] = {}
    for scope in methods_with(cls, _SETS_BY_NAME):
        for call in scope.calls:
            given = [each.value for each in call.args]
            if isinstance(call.func, cst.Attribute) and last_word(call.func) in REGISTERS:
                given.insert(0, call.func.value)
            elif last_word(call.func) != "setattr" or called(call) != "setattr":
                continue
            if len(given) > 2 and is_self(given[0]) and isinstance(given[1], cst.SimpleString):
                found.setdefault(given[1].raw_value, []).append(call)
    return found


def _bodies(functions: list[Function]) -> Iterator[Scope]:
    for body in filter(None, map(body_of, functions)):
        yield from body.with_inner()
