"""Whether a Module comes to know of a value, and whether it makes use of an attribute."""

from __future__ import annotations

from collections.abc import Iterable

from mlint.domains.layers.batches import PER_BATCH
from mlint.facts.layers import PER_BATCH_METHODS
from mlint.semantic.bindings import is_target
from mlint.semantic.definitions import owner_of
from mlint.semantic.scopes import Scope, scope_of, scopes_with
from mlint.semantic.selection import run_by
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.sites import Defines
from mlint.values.classes import attribute_reads, project_classes
from mlint.values.moves import Use
from mlint.values.names import called, self_attribute

_CONSTRUCTOR = Defines("__init__")


def may_register(use: Use) -> bool:
    """Whether this use of a layer, or of what holds it, can make it some Module's child."""
    if use.role == "stored":
        return not use.keys or not (use.is_followed or self_attribute(use.node))
    if use.role == "passed" and not use.is_followed:
        return scope_of(use.node).name not in PER_BATCH_METHODS and not is_torch_function(use.node)
    return use.role == "lost"


def is_torch_function(call: cst.CSTNode) -> bool:
    """One that only computes with its arguments, or fills them."""
    name = called(call)
    is_own = name.startswith("torch.") and not name.startswith("torch.nn.utils.")
    return is_own and name.rpartition(".")[2].islower()


def family_reads(cls: Class, name: str) -> list[cst.Attribute]:
    """The reads of `self.name`, in the subclasses of this file too."""
    family = [cls, *(other for other in cls.outline.classes if cls in project_classes(other))]
    return list(dict.fromkeys(read for each in family for read in attribute_reads(each, name)))


def is_in_constructor(scope: Scope) -> bool:
    cls = owner_of(scope)
    return bool(cls and scope.name in run_by(cls, _CONSTRUCTOR) - run_by(cls, PER_BATCH))


def is_used(target: cst.Attribute) -> bool:
    """Whether the attribute that is assigned here is read, other than in setting it up."""
    scope, name = scope_of(target), target.attr.value
    cls = owner_of(scope)
    if cls and self_attribute(target):
        own = map(scope_of, family_reads(cls, name))
        if not all(map(is_in_constructor, own)):
            return True
    reads: Iterable[cst.Attribute] = (
        node for each in scopes_with(scope.outline, name) for node in each.attributes.get(name, ())
    )
    is_own = bool(self_attribute(target))
    return any(not is_target(node) and not (is_own and self_attribute(node)) for node in reads)
