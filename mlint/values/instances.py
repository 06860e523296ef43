"""What a file does with the instances of one of its classes, and with whatever keeps them."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.semantic.bindings import uses_of
from mlint.semantic.definitions import receiver_class
from mlint.semantic.scopes import scopes_with
from mlint.semantic.symbols import ancestry
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.sites import Mark
from mlint.syntax.trees import last_word
from mlint.values.calls import method_name, receiver
from mlint.values.classes import methods_with
from mlint.values.inference import infer
from mlint.values.model import SHALLOW, At, Definition, Instance
from mlint.values.moves import Use
from mlint.values.uses import uses

_ADOPTING = ("add", "append", "register_child", "add_module")


def instance_uses(cls: Class, mark: Mark) -> Iterator[Use]:
    """The uses of an instance, or of an object that holds one. Enough to find those with `mark`."""
    outline = cls.outline
    if not any(map(mark.is_in, (outline.digest, *(each.digest for each in outline.functions)))):
        return
    pending: list[Class | At] = [cls]
    for source in pending:
        if isinstance(source, Class):
            found: list[Class | At] = [*_constructions(source), *_selves(source, mark)]
        else:
            yield from uses(*source)
            found = [keeper for use in uses(*source) for keeper in _keepers(use)]
        pending += (each for each in dict.fromkeys(found) if each not in pending)


def _constructions(cls: Class) -> Iterator[At]:
    family = [cls, *(each for each in cls.outline.classes if cls in ancestry(each)[1:])]
    for member in family:
        for scope in scopes_with(cls.outline, member.name):
            for call in (call for call in scope.calls if last_word(call.func) == member.name):
                if Definition(member) in infer(call.func, SHALLOW):
                    yield At(call)


def _selves(cls: Class, mark: Mark) -> Iterator[At]:
    for method in methods_with(cls, mark):
        for parameter in filter(receiver_class, method.parameters[:1]):
            yield from map(At, uses_of(parameter))


def _keepers(use: Use) -> Iterator[Class | At]:
    holder = None
    if use.role == "stored" and isinstance(use.node, cst.Attribute):
        holder = use.node.value
    elif use.role == "passed" and isinstance(use.node, cst.Call):
        holder = receiver(use.node) if method_name(use.node) in _ADOPTING else None
    for value in infer(holder, use.value.context) if holder else ():
        if isinstance(value, Instance) and isinstance(value.node, cst.Call):
            yield At(value.node, value.context)
        elif isinstance(value, Instance) and isinstance(value.cls, Class):
            yield value.cls
