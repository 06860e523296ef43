"""The objects that calls act on: how they are named, which are different, and who gets them."""

from __future__ import annotations

from mlint.base.words import words_of
from mlint.facts.names import table
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word
from mlint.values.calls import method_name
from mlint.values.containers import contents
from mlint.values.data import is_data, is_on_data
from mlint.values.frames import frames_of
from mlint.values.identity import is_same, underlying
from mlint.values.inference import infer
from mlint.values.model import NOTHING, At, Frame, Instance, Value, Values, invocations_of
from mlint.values.names import called, origins, qualified_name
from mlint.values.results import is_module_instance
from mlint.values.timeline import Moment

# Packages whose functions neither clear gradients nor switch modes behind the caller's back.
_INERT_PACKAGES = table("copy logging numpy os thop torch torchinfo torchsummary tqdm wandb")


@query(start="")
def spelled_name(call: cst.Call) -> str:
    """The last word of what is called, with an alias undone."""
    aliased = (last_word(each) for each in origins(call.func) if isinstance(each, cst.Attribute))
    name = qualified_name(call.func) or method_name(call) or next(aliased, last_word(call.func))
    return name.rpartition(".")[2]


def name_words(node: cst.CSTNode | None) -> set[str]:
    """The words of its last name, with those of a literal key: `val` and `acc` for `val["acc"]`."""
    if isinstance(node, cst.Subscript):
        return name_words(node.value) | name_words(getattr(node.slice[0].slice, "value", None))
    if isinstance(node, cst.Call):
        return name_words(node.func)
    return set(words_of(node.raw_value if isinstance(node, cst.SimpleString) else last_word(node)))


def is_one_object(one: At, other: At) -> bool:
    """By their values, or else by being spelled alike in one run of a function."""
    if one.context is other.context and (name := dotted(one.node)) and name == dotted(other.node):
        return True
    return any(is_same(a, b) for a in objects(one) for b in objects(other))


@query(start=NOTHING)
def objects(place: At) -> Values:
    """The `underlying` objects that it can be. Tensors are of no interest here."""
    return NOTHING if is_data(place.node) else underlying(infer(place))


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


@query()
def is_unread(moment: Moment) -> bool:
    """Whether it runs code that mlint neither reads nor knows to be inert."""
    if not moment.call or moment.is_opened or is_on_data(moment.call):
        return False
    if moment.is_cut_off:
        return True
    name = called(moment.call)
    is_inert = name.partition(".")[0] in _INERT_PACKAGES or (name and "." not in name)
    if is_inert or frames_of(moment.call, moment.context):
        return False
    return not any(map(is_module_instance, infer(moment.call.func, moment.context)))


def is_given(moment: Moment, values: Values) -> bool:
    """Whether an argument is one of these objects, or a container that holds one."""
    given = _objects_given(moment)
    return bool(given) and any(is_same(a, b) for b in underlying(values) for a in given)


@query()
def _objects_given(moment: Moment) -> list[Value]:
    arguments = (each.value for each in moment.call.args) if moment.call else ()
    named = (n for n in arguments if dotted(n) or isinstance(n, cst.List | cst.Tuple | cst.Dict))
    return [v for node in named for v in underlying(contents(objects(At(node, moment.context))))]
