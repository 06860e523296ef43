"""Whose gradients a call clears, and what may work on an optimizer out of sight."""

from __future__ import annotations

from mlint.domains.steps.events import Act, Event, Training
from mlint.domains.steps.objects import (
    are_apart,
    given_to,
    holds,
    is_given,
    is_one_object,
    is_unread,
    name_words,
)
from mlint.facts import steps
from mlint.facts.bases import MODULE_METHODS
from mlint.facts.names import table
from mlint.semantic.definitions import function_of, owner_of
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.digests import Digest
from mlint.syntax.trees import dotted, last_word, walk
from mlint.values.calls import method_name, receiver
from mlint.values.classes import all_methods, outside_bases, project_classes
from mlint.values.containers import contents
from mlint.values.identity import may_be_same, underlying
from mlint.values.inference import infer
from mlint.values.model import SOMETHING, At, Instance, Result, Value, Values, union
from mlint.values.names import is_self
from mlint.values.timeline import Moment

_PLAIN_BASES = table("object abc.ABC torch.nn.Module")
_ONLY_LOOKS = table("state_dict load_state_dict add_param_group train eval")


def may_clear(run: Training, optimizer: At) -> list[Moment]:
    """All that resets the gradients of this optimizer, or may."""
    zeros = (e for e in run.all(Act.ZERO, Act.OVERWRITE) if not _is_anothers(run, e, optimizer))
    engines = run.all(Act.FOREIGN_BACKWARD)
    return [*(each.moment for each in (*zeros, *engines)), *out_of_sight(run, optimizer)]


def surely_clears(run: Training, zero: Event, optimizer: At) -> bool:
    """It is the optimizer's own `zero_grad`, or that of the model which it trains."""
    if not zero.subject:
        return False
    if is_one_object(zero.subject, optimizer):
        return True
    models = _trained_by(optimizer)
    if models is not SOMETHING:
        return len(underlying(models)) == 1 and may_be_same(models, infer(zero.subject))
    pairs = ((Act.ZERO, zero.subject), (Act.STEP, optimizer))
    return all(e.subject and is_one_object(e.subject, one) for a, one in pairs for e in run.all(a))


@query()
def out_of_sight(run: Training, optimizer: At) -> list[Moment]:
    """Unread code that has the optimizer, or the object that keeps it, and so may do anything."""
    known = {each.moment for each in run.events}
    others = (moment for moment in run.line.calls if moment not in known)
    return [moment for moment in others if moment.is_cut_off or _gets_at(moment, optimizer)]


def _gets_at(moment: Moment, optimizer: At) -> bool:
    assert moment.call
    call, holder = moment.call, receiver(moment.call)
    if any(last_word(each.node) == "zero_grad" for each in given_to(moment)):
        return True
    if not is_unread(moment) or not name_words(call.func).isdisjoint(steps.BOOKKEEPING):
        return False
    if holder and is_self(holder) and (owner := owner_of(moment.step.scope)):
        is_inherited = method_name(call) not in MODULE_METHODS and not _is_set(call.func)
        is_hook = not name_words(call.func).isdisjoint(("step", "hook", "hooks", "after", "before"))
        return is_inherited and is_hook and not _PLAIN_BASES.issuperset(outside_bases(owner))
    if holder and dotted(holder) and is_one_object(At(holder, moment.context), optimizer):
        return method_name(call) not in _ONLY_LOOKS
    is_kept = isinstance(optimizer.node, cst.Attribute) and is_self(optimizer.node.value)
    given = given_to(moment)
    if any(is_one_object(each, optimizer) or (is_kept and is_self(each.node)) for each in given):
        return True
    return is_given(moment, infer(optimizer))


def _is_set(attribute: cst.BaseExpression) -> bool:
    return any(isinstance(each, Instance) for each in infer(attribute))


def is_cleared_elsewhere(run: Training, by_its_users: bool) -> bool:
    """Whether a method of the class that is not on the timeline clears any gradients."""
    root = run.line.start.step.scope
    seen = {function_of(moment.step.scope.outermost) for moment in run.line.moments}
    family = (cls for cls in root.outline.classes if owner_of(root) in project_classes(cls))
    functions = [function for cls in family for function in all_methods(cls)]
    functions += root.outline.functions if by_its_users else ()
    digests = [each.digest for each in functions if each not in seen]
    return any(map(_clears, digests)) or (by_its_users and _clears(root.outline.digest))


def _clears(digest: Digest) -> bool:
    is_by_hand = "grad" in digest.stored or {"grad", "zero_"} <= digest.names
    return is_by_hand or any(map(steps.CLEARING.search, digest.called))


def _is_anothers(run: Training, zero: Event, optimizer: At) -> bool:
    """A second optimizer that takes steps of its own, or a model that this one does not train."""
    subject = zero.subject
    if not subject or is_one_object(subject, optimizer):
        return False
    mine = _trained_by(optimizer)
    if not any(e.subject and is_one_object(e.subject, subject) for e in run.all(Act.STEP)):
        theirs = _trained_by(subject)
        return are_apart(mine, infer(subject) if theirs is SOMETHING else theirs) and all(
            isinstance(each, Instance) and not _wraps(each, optimizer) for each in infer(subject)
        )
    if not dotted(subject.node) or not dotted(optimizer.node):
        return False  # `optimizers[i]` may be any of them.
    if any(_wraps(each, optimizer) for each in infer(subject)):
        return False
    pairs = ((a, b) for a in underlying(mine) for b in underlying(_trained_by(subject)))
    return not any(may_be_same(Values((a,)), Values((b,))) or holds(b, a) for a, b in pairs)


def _wraps(outer: Value, optimizer: At) -> bool:
    return any(holds(outer, each) for each in infer(optimizer))


@query(start=SOMETHING)
def _trained_by(optimizer: At) -> Values:
    """The `net` behind `SGD(net.parameters())`; SOMETHING if that is not all to be seen."""
    found = []
    for value in infer(optimizer).present:
        built = value.invocation if isinstance(value, Instance) else None
        weights = built.operand(0, "params") if built else None
        if not isinstance(weights, At):
            return SOMETHING
        owners = [_owner(each) for each in contents(infer(weights))]
        calls = (each for each in walk(weights.node) if method_name(each) == "parameters")
        spelled = [infer(receiver(each), weights.context) for each in calls]  # type: ignore[arg-type]
        if not spelled and not (owners and all(owners)):
            return SOMETHING
        found += spelled or owners
    return union(found) or SOMETHING


def _owner(weights: Value) -> Values:
    is_all = isinstance(weights, Result) and weights.operation == ".parameters"
    return infer(weights.subject) if is_all else Values()  # type: ignore[attr-defined]
