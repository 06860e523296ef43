"""How a value depends on parameters: with a gradient, only through cuts, or not at all."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from mlint.domains.outputs.losses import setting
from mlint.facts import gradients as facts
from mlint.facts.axes import KEEPS_SHAPE
from mlint.facts.torch_api import TENSOR_METHODS
from mlint.semantic.flow import ancestors
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word
from mlint.values.constants import constant
from mlint.values.containers import entries
from mlint.values.inference import infer, operator_operands
from mlint.values.kinds import Kind, kind_of
from mlint.values.model import (
    Argument,
    At,
    Constant,
    Container,
    Instance,
    Operand,
    Outside,
    Part,
    Result,
    Value,
    only,
)
from mlint.values.names import called
from mlint.values.uses import uses

# What cannot be followed is unknown, unless its name says that it is one of these.
_DATA = re.compile(r"(\w*_)?(y|ys|labels?|targets?|batch|\w*loader|masks?|gt|true)(_\w+)?", re.I)
_OPTIONS = re.compile(r"_?(args|opts?|cfg|config|conf|hparams|hps?|flags|options)", re.I)
_LOSS = re.compile(r"criterion|loss", re.I)
_MODEL = re.compile(r"model|net|coder|classifier|generator|discriminator|critic|actor|policy", re.I)


class Dependence(NamedTuple):
    is_tracked: bool = False  # It is seen to have a gradient.
    is_unknown: bool = False  # It may have one.
    cuts: frozenset[Result | Part] = frozenset()  # the first on each way from a parameter
    is_revived: bool = False  # It requires a gradient that leads nowhere.

    @property
    def is_severed(self) -> bool:
        return bool(self.cuts) and not self.is_tracked and not self.is_unknown


NONE, TRACKED, UNSEEN = Dependence(), Dependence(is_tracked=True), Dependence(is_unknown=True)


def dependence(operand: Operand | None) -> Dependence:
    return _joined(map(dependence_of, infer(operand)))


def _joined(parts: Iterable[Dependence]) -> Dependence:
    """It stops at the first part with a gradient, which spares following the others."""
    found = NONE
    for part in parts:
        if part.is_tracked:
            return TRACKED
        is_unknown = found.is_unknown or part.is_unknown
        is_revived = found.is_revived or part.is_revived
        found = Dependence(False, is_unknown, found.cuts | part.cuts, is_revived)
    return found


@query(start=NONE)
def dependence_of(value: Value) -> Dependence:
    if isinstance(value, Result):
        found = _of_result(value)
        return NONE if found.is_tracked and is_without_gradients(value.node) else found
    if isinstance(value, Part):
        return _of_part(value)
    if isinstance(value, Container):
        return _joined(dependence(entry.operand) for entry in entries(value))
    if isinstance(value, Argument):
        return NONE if _is_named_as_data(value.binding.name) else UNSEEN
    if isinstance(value, Instance):
        is_loader = value.operation.endswith(("DataLoader", "Namespace"))
        return TRACKED if value.operation == "torch.nn.Parameter" else NONE if is_loader else UNSEEN
    return NONE if isinstance(value, Constant) else UNSEEN


def _is_named_as_data(name: str) -> bool:
    is_output = re.search("pred|hat|out|logit|loss|fake|prob", name)
    return bool((_DATA.fullmatch(name) or _OPTIONS.fullmatch(name)) and not is_output)


def _of_part(part: Part) -> Dependence:
    whole, words = part.whole, (dotted(part.node) or "").split(".")
    if part.attribute in facts.SIZE_ATTRIBUTES or any(map(_OPTIONS.fullmatch, words[:-1])):
        return NONE
    is_indices = isinstance(whole, Result) and whole.operation in facts.WITH_INDICES
    if part.attribute == "data" or (is_indices and (part.key == 1 or part.attribute == "indices")):
        return _cut(part, dependence_of(whole))
    if kind_of(only(part)) is Kind.PARAMETER:
        return TRACKED
    found = dependence_of(whole)
    is_of_layer = isinstance(whole, Instance | Outside) and part.attribute
    return UNSEEN if is_of_layer and found != NONE else found


def _of_result(result: Result) -> Dependence:
    name = result.operation
    if name in facts.CUTS:
        found = _cut(
            result, _joined(map(dependence, _inputs(result)[: 1 + (name == "Comparison")]))
        )
    elif name in facts.FROM_SIZES:
        found = NONE
    elif name == ".parse_args":
        return NONE
    elif _is_model(result):
        return TRACKED
    elif name == "" and not _is_loss(result):
        return UNSEEN
    else:
        found = _computed(result)
    if found.is_tracked or not _requires_gradient(result):
        return found
    return TRACKED if _is_gradient_used(result) else found._replace(is_revived=True)


def _computed(result: Result) -> Dependence:
    inputs = _inputs(result)
    if _is_loss(result) and len(inputs) > 1:
        prediction = dependence(inputs[0])
        if not prediction.is_severed:  # A loss is there to be differentiated.
            return prediction if prediction == NONE and dependence(inputs[1]) == NONE else TRACKED
    found = _joined(map(dependence, inputs))
    is_plain = not result.invocation or result.operation.startswith(("torch.", "numpy.", "math."))
    if is_plain or _is_loss(result) or "." not in result.operation:
        return found
    is_on_tensor = result.operation[1:] in TENSOR_METHODS or dependence(result.subject) != NONE
    if result.operation.startswith(".") and is_on_tensor:
        return found
    return found if found.cuts or found.is_tracked else UNSEEN


def _cut(cut: Result | Part, before: Dependence) -> Dependence:
    return Dependence(cuts=frozenset({cut}) if before.is_tracked else before.cuts)


def _inputs(result: Result) -> list[Operand | None]:
    call = result.invocation
    if not call:
        operands: list[Operand | None] = [
            At(n, result.context) for n in operator_operands(result.node)
        ]
        return operands or [None]
    own = [result.subject] if result.operation.startswith(".") and not _is_loss(result) else []
    if result.operation in facts.UNARY_METHODS:
        return own
    named = [given for name, given in call.keywords if name not in facts.SETTINGS]
    return [*own, *call.positional, *named, *([None] if call.is_open else [])]


def _spelling(result: Result) -> str:
    return last_word(result.invocation.call.func) if result.invocation else ""


def _is_loss(result: Result) -> bool:
    name = result.operation.rpartition(".")[2] or _spelling(result)
    return bool(_LOSS.search(name)) or name.endswith(("cross_entropy", "_with_logits", "kl_div"))


def _is_model(result: Result) -> bool:
    """A layer that may have parameters, or an unknown callable with the name of a model."""
    if result.layer:
        is_stateless = result.operation in KEEPS_SHAPE and "Norm" not in result.operation
        is_module = kind_of(only(result.layer)) is Kind.MODULE
        return is_module and not is_stateless and not _is_loss(result)
    name, is_unseen = _spelling(result), result.operation[:1] in ("", ".")
    return is_unseen and (name == "forward" or bool(_MODEL.search(name))) and not _is_loss(result)


def _requires_gradient(result: Result) -> bool:
    if result.operation == ".requires_grad_":
        return True
    given = None if result.layer else setting(result, "requires_grad")
    if given is not None:
        return constant(given) is not False
    digest = scope_of(result.node).digest
    is_set = "requires_grad" in digest.stored or "requires_grad_" in digest.discarded
    return is_set and not _words_used_on(result).isdisjoint(("requires_grad", "requires_grad_"))


def _is_gradient_used(leaf: Result) -> bool:
    """It is read from, or handed to what may read it, such as an optimizer."""
    if not isinstance(leaf.node, cst.BaseExpression):
        return False
    for use in uses(leaf.node, leaf.context):
        word = last_word(use.node.func if isinstance(use.node, cst.Call) else use.node)
        is_optimizer = isinstance(use.node, cst.Call) and kind_of(use.node) is Kind.OPTIMIZER
        if word in ("grad", "register_hook") or is_optimizer or use.role in ("stored", "lost"):
            return True
    return False


def _words_used_on(result: Result) -> set[str]:
    if not isinstance(result.node, cst.BaseExpression):
        return set()
    return {last_word(use.node) for use in uses(result.node, result.context)}


def is_without_gradients(node: cst.CSTNode) -> bool:
    blocks = (outer for outer in ancestors(node) if isinstance(outer, cst.With))
    decorators = getattr(scope_of(node).node, "decorators", ())
    if any(last_word(getattr(d.decorator, "func", None)) == "no_grad" for d in decorators):
        return True
    return any(called(each.item) in facts.WITHOUT_GRADIENTS for b in blocks for each in b.items)
