"""What a class derives from, and what its methods store on its instances."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.facts.bases import is_dataset_name, is_module_name
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, Store, body_of
from mlint.semantic.symbols import ancestry, class_attribute
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.values.names import self_attribute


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
    if any(is_dataset_name(base) or base.endswith("Dataset") for base in outside_bases(cls)):
        return True
    return bool(method(cls, "__getitem__") and method(cls, "__len__"))


def method(cls: Class, name: str) -> Function | None:
    """The method, own or inherited from a class of the project."""
    return next((f for f in class_attribute(cls, name) if isinstance(f, Function)), None)


def methods_matching(cls: Class, pattern: str) -> Iterator[Scope]:
    """The methods, inherited ones too, whose text matches; and the functions inside them."""
    search = re.compile(pattern).search
    for ancestor in project_classes(cls):
        for function in ancestor.methods if search(ancestor.text) else ():
            if search(function.text) and (body := body_of(function)):
                yield from body.with_inner()


def assignment_pattern(name: str) -> str:
    """Matches where the attribute may be assigned to, alone or among other targets."""
    others = r".*\s=\s|[\w.,*)\]]*=(?!=)|[\s\w.,*#]{0,500}[)\]]\s*=(?!=)"
    return rf"\.{re.escape(name)}\b\s*(=(?!=)|:[^=\n]+=|[,)\]]({others}))"


@query(on_cycle=())
def attribute_stores(cls: Class, name: str) -> tuple[Store, ...]:
    """Every `self.name = ...` in `cls` and its ancestors."""
    scopes = methods_matching(cls, assignment_pattern(name))
    return tuple(
        store
        for scope in scopes
        for store in scope.stores
        if isinstance(store.target, cst.Attribute)
        and store.target.attr.value == name
        and self_attribute(store.target)
    )
