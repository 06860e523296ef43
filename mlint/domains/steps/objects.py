"""The models that calls act on: which are certainly different ones, and which a call is given."""

from __future__ import annotations

from mlint.facts.names import table
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word
from mlint.values.calls import method_name
from mlint.values.containers import contents
from mlint.values.frames import frames_of
from mlint.values.identity import is_same, may_be_same, underlying
from mlint.values.inference import infer
from mlint.values.model import At, Frame, Instance, Value, Values, invocations_of, only
from mlint.values.names import called, qualified_name
from mlint.values.timeline import Moment

# Packages whose functions neither clear gradients nor switch modes behind the caller's back.
_INERT_PACKAGES = table("copy logging numpy os thop torch torchinfo torchsummary tqdm wandb")


def spelled_name(call: cst.Call) -> str:
    """The last word of what is called, with an import's alias undone."""
    name = qualified_name(call.func) or method_name(call) or last_word(call.func)
    return name.rpartition(".")[2]


def is_one_object(one: At, other: At) -> bool:
    """By their values, or else by being spelled alike in one run of a function."""
    if one.context is other.context and dotted(one.node) and dotted(one.node) == dotted(other.node):
        return True
    return may_be_same(infer(one), infer(other))


def are_apart(ones: Values, others: Values) -> bool:
    """Whether both are seen to be built, and neither is, or lies within, the other."""
    mine, theirs = underlying(ones), underlying(others)
    if not mine or not theirs or not all(map(_is_built, (*mine, *theirs))):
        return False
    return not any(is_same(a, b) or holds(a, b) or holds(b, a) for a in mine for b in theirs)


def _is_built(value: Value) -> bool:
    return isinstance(value, Instance) and isinstance(value.node, cst.Call)


@query(start=False)
def holds(whole: Value, part: Value) -> bool:
    """Whether a method of `whole` builds `part`, or its constructor is given it."""
    if not isinstance(whole, Instance) or not isinstance(part, Instance):
        return False
    contexts = (part.context, *(each.context for each in invocations_of(part.context)))
    makers = [each.receiver for each in contexts if isinstance(each, Frame) and each.receiver]
    if any(is_same(whole, maker) or holds(whole, maker) for maker in makers):
        return True
    built = whole.invocation
    operands = (*built.positional, *(each for _, each in built.keywords)) if built else ()
    given = (value for each in operands for value in underlying(contents(infer(each))))
    return any(is_same(value, part) or holds(value, part) for value in given)


def given_to(moment: Moment) -> list[At]:
    """The arguments of its call that are variables or attributes."""
    nodes = (each.value for each in moment.call.args) if moment.call else ()
    return [At(node, moment.context) for node in nodes if dotted(node)]


def is_unread(moment: Moment) -> bool:
    """Whether it runs code that mlint neither reads nor knows to be inert."""
    if not moment.call or moment.is_opened:
        return False
    if moment.is_cut_off:
        return True
    name = called(moment.call)
    is_inert = name.partition(".")[0] in _INERT_PACKAGES or (name and "." not in name)
    return not is_inert and not frames_of(moment.call, moment.context)


def is_given(moment: Moment, values: Values) -> bool:
    """Whether an argument is one of these objects, or a container that holds one."""
    arguments = (each.value for each in moment.call.args) if moment.call else ()
    held = (
        contents(infer(node, moment.context))
        for node in arguments
        if dotted(node) or isinstance(node, cst.List | cst.Tuple | cst.Dict)
    )
    return any(may_be_same(only(value), values) for each in held for value in each)
