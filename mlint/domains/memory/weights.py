"""Which values are, or hold, the very memory of a model's weights."""

from __future__ import annotations

import re

from mlint.domains.memory.operations import ARRAY, TENSOR, view_of
from mlint.facts.passing import MAPPINGS
from mlint.semantic.definitions import owner_of
from mlint.semantic.flow import is_inside, loops_around, parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.trees import dotted
from mlint.values.calls import method_name, receiver
from mlint.values.classes import is_module, method
from mlint.values.containers import first_entries
from mlint.values.inference import infer
from mlint.values.kinds import Kind, kind_of
from mlint.values.model import ALONE, At, Container, Instance, Operand, Part, Result, Value, only
from mlint.values.names import called, is_self
from mlint.values.uses import uses

_MODEL_WORD = re.compile(
    r"model|net(work)?$|net[A-Z_]|module|coder$|policy|actor|critic|generator|discriminator"
    r"|backbone|classifier|learner|student|teacher"
)
_OTHER_WORD = re.compile(
    r"optim|(^|_)opt($|_)|sched|scaler|loader|sampler|rng|engine|trainer|metric|meter|buffer"
    r"|collector",
    re.I,
)
_ITERATORS = ("generator", ".items", ".values", "map", "filter", "zip", "enumerate", "iter")
_WEIGHT_LISTS = (".parameters", ".named_parameters")


def live_weights(operand: Operand) -> Result | None:
    """The `model.state_dict()` or `weight.numpy()` through which it has them."""
    return next(filter(None, map(live_source, infer(operand))), None)


@query()
def live_source(value: Value) -> Result | None:
    if isinstance(value, Container):
        held = (live_weights(entry.operand) for entry in first_entries(value))
        found = next(filter(None, held), None)
        return found if found and not _is_refilled(value) else None
    if isinstance(value, Part):
        return live_source(value.whole) if _is_tensor_of(value) else None
    if not isinstance(value, Result) or value.subject is None:
        return None
    name, subject = value.operation, value.subject
    if name == ".state_dict":
        is_model = isinstance(subject, At) and _is_model(subject)
        return value if is_model and not _is_refilled(value) else None
    if name == ".numpy":
        return value if any(map(_is_weight, infer(subject))) or live_weights(subject) else None
    # The copy of a dict is shallow, as that of an array is not.
    is_shallow = name == ".copy" and infer(subject).made_by((".state_dict",))
    is_view = name in (".items", ".values") or view_of(value, TENSOR) or view_of(value, ARRAY)
    found = live_weights(subject) if is_shallow or is_view else None
    return found if found and not (is_shallow and _is_refilled(value)) else None


def parts_to_copy(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """What `deepcopy` has to be given. It fails on an iterator, and on a loss that lies beside."""
    parts: list[cst.BaseExpression] = []
    for value in filter(live_source, infer(node, ALONE)):
        if isinstance(value, Result) and value.operation in (".items", ".values"):
            return []
        if not isinstance(value, Container):
            continue
        if value.maker in _ITERATORS or isinstance(value.node, cst.GeneratorExp):
            return []
        held = [entry.operand for entry in first_entries(value)]
        live = [each for each in held if live_weights(each)]
        is_bare = isinstance(value.node, cst.Tuple) and value.node is node
        if len(live) < len(held) or is_bare:
            own = [e.node for e in live if isinstance(e, At) and scope_of(e.node) is scope_of(node)]
            inner = [parts_to_copy(each) for each in own if not is_inside(node, each)]
            if len(inner) < len(live) or not all(inner):
                return []
            parts += (part for each in inner for part in each)
    return list(dict.fromkeys(parts)) or [node]


def _is_tensor_of(part: Part) -> bool:
    """False for the names: a loop over a dict gives those, and so does half of each item."""
    whole = part.whole
    if part.attribute:
        return part.attribute in ("data", "T")
    if isinstance(whole, Part) and isinstance(whole.whole, Result):
        return whole.whole.operation != ".items" or part.key in (1, -1)
    if isinstance(whole, Result) and whole.operation in (".state_dict", ".copy"):
        return isinstance(part.node, cst.Subscript | cst.Dict) or called(part.node) in MAPPINGS
    return isinstance(whole, Result) and whole.operation in (".items", ".values")


def _is_refilled(made: Result | Container) -> bool:
    """Whether the entries of the dict are replaced, as when they are cloned one by one."""
    found = uses(made.node, made.context) if isinstance(made.node, cst.BaseExpression) else ()
    return any(
        use.role == "indexed"
        and not use.keys
        and isinstance(parent(use.node), cst.AssignTarget)
        and any(loop not in loops_around(made.node) for loop in loops_around(use.node))
        for use in found
    )


@query(start=False)
def _is_weight(value: Value) -> bool:
    if isinstance(value, Part):
        if value.attribute:
            is_named = value.attribute in ("weight", "bias")
            is_data = value.attribute in ("data", "T") and _is_weight(value.whole)
            is_read = isinstance(value.node, cst.Attribute)
            return is_named or is_data or (is_read and _is_parameter(value.node))
        source = value.whole.whole if isinstance(value.whole, Part) else value.whole
        return isinstance(source, Result) and source.operation in _WEIGHT_LISTS
    view = view_of(value, TENSOR) if isinstance(value, Result) else None
    if view:
        return any(map(_is_weight, infer(view.source)))
    return kind_of(only(value)) is Kind.PARAMETER


def _is_parameter(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Attribute) and kind_of(node) is Kind.PARAMETER


def _is_model(holder: At) -> bool:
    """By its type where that is known; else unless its use or its name says otherwise."""
    node = holder.node
    if is_self(node):
        return is_module(owner_of(scope_of(node)))
    if kind := kind_of(holder) or kind_of(node):
        return kind is Kind.MODULE
    classes = (each.cls for each in infer(holder) if isinstance(each, Instance))
    if any(isinstance(each, Class) and method(each, "state_dict") for each in classes):
        return False
    calls, spelling = scope_of(node).calls, dotted(node) or ""
    if any(method_name(call) == "step" and dotted(receiver(call)) == spelling for call in calls):
        return False
    name = spelling.rpartition(".")[2]
    is_likely = isinstance(node, cst.Name) or bool(_MODEL_WORD.search(name))
    is_likely = is_likely or any(dotted(call.func) == spelling for call in calls)
    return bool(name and is_likely and not _OTHER_WORD.search(name))
