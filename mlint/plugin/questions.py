"""The toolkit in terms of libcst nodes and strings alone, so that the model under it can change."""

from __future__ import annotations

from mlint.base.findings import Fix
from mlint.semantic import edits
from mlint.semantic.definitions import class_of
from mlint.semantic.flow import loops_around, parent
from mlint.semantic.memo import memo
from mlint.semantic.scopes import Scope, body_of
from mlint.semantic.symbols import ancestry
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values import classes, kinds
from mlint.values.identity import place_of
from mlint.values.inference import infer
from mlint.values.model import Instance, Result


def is_tensor(node: cst.CSTNode) -> bool:
    """Whether an expression is known to be a torch tensor or Parameter."""
    return kinds.is_tensor(_expression(node))


def is_module(node: cst.CSTNode) -> bool:
    """Whether an expression is known to be a `torch.nn.Module`, or a class to derive from it."""
    if isinstance(node, cst.ClassDef):
        return classes.is_module(class_of(node))
    return kinds.kind_of(_expression(node)) is kinds.Kind.MODULE


def made_by(node: cst.CSTNode) -> dict[str, cst.CSTNode]:
    """What can have made the value of an expression, each with a place where it does.

    That is a class or function (`torch.nn.Linear`, `Net`) or a method (`.view`); for anything else,
    or anything unknown, it is "".
    """
    makers: dict[str, cst.CSTNode] = {}
    for value in infer(_expression(node)).present:
        name, place = "", place_of(value)
        if isinstance(value, Instance | Result) and isinstance(place, cst.Call):
            name = value.operation if isinstance(value, Result) else _name(value.cls)
        makers.setdefault(name, place if name and place else node)
    return makers


def enclosing_class(node: cst.CSTNode) -> cst.ClassDef | None:
    """The innermost class that `node` lies in."""
    outer = parent(node)
    while outer and not isinstance(outer, cst.ClassDef):
        outer = parent(outer)
    return outer if isinstance(outer, cst.ClassDef) else None


def enclosing_loops(node: cst.CSTNode) -> list[cst.CSTNode]:
    """The loops and comprehensions of its own function that repeat `node`, innermost first."""
    return loops_around(node)


def bases(cls: cst.ClassDef) -> list[str]:
    """All that a class derives from, nearest first. An outside class has its full name."""
    return [_name(base) for base in ancestry(class_of(cls))[1:]]


def methods(cls: cst.ClassDef, *, inherited: bool = False) -> dict[str, Scope]:
    """Its methods by name; with `inherited`, also those of its bases in the project."""
    own = class_of(cls)
    owners = classes.project_classes(own) if inherited else [own]
    bodies = (body_of(function) for owner in reversed(owners) for function in owner.methods)
    return {body.name: body for body in bodies if body}


def replacing(node: cst.CSTNode, text: str, *, safe: bool = False) -> Fix:
    """A fix that writes `text` in place of `node`. Safe means that no working program changes."""
    return Fix(f"Write `{' '.join(text.split())}`", (edits.replace(node, text),), safe)


def _expression(node: cst.CSTNode) -> cst.BaseExpression | None:
    """The name of a function, an attribute or a keyword has no value."""
    return node if isinstance(node, cst.BaseExpression) and node in memo().steps else None


def _name(cls: Class | str) -> str:
    return cls.name if isinstance(cls, Class) else cls.removeprefix("?.")
