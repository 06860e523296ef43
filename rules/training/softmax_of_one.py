"""A softmax runs over an axis of size 1.

It makes the values along its axis sum to 1, so a single value always becomes 1 and its gradient 0.
A classifier with one output predicts the same for everything; attention scores from
`Linear(n, 1)` that are normalized over the last axis weigh every position alike. A categorical
cross entropy over one output is the same mistake.

The size is known after `Linear(n, 1)`, `Dense(1)`, a product with an `(n, 1)` Parameter, or a
convolution with one channel. Quiet: another axis; a squeeze or concatenation first; a kernel size
of 1; a softmax that the code only applies for several classes.

Normalize over the axis that is meant, or use a sigmoid and a binary loss for one output.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.domains.axes.arguments import axis_given
from mlint.domains.axes.computing import has_several_outputs
from mlint.domains.axes.shapes import known_shape
from mlint.domains.axes.symbols import Size
from mlint.domains.outputs import keras
from mlint.domains.outputs.losses import Losses
from mlint.domains.outputs.runs import applications, branch_tests, handed_to, leads_to, runs_from
from mlint.domains.outputs.scales import probabilities
from mlint.facts.losses import (
    CROSS_ENTROPIES,
    LOG_SOFTMAXES,
    SOFTMAXES,
    TENSORFLOW_SOFTMAXES,
    keras_name,
)
from mlint.toolkit import (
    Constant,
    Construct,
    Context,
    Frame,
    Has,
    Reaches,
    Report,
    Result,
    Runs,
    Scope,
    Uses,
    cst,
    last_word,
    only,
    rule,
    truth,
    walk,
)

NORMALIZERS = SOFTMAXES | LOG_SOFTMAXES | {"keras.Softmax", "keras.softmax"}
ABOUT_OUTPUTS = re.compile(r"shape|size|class|label|out|binary|task|loss|type|multi|^n(um)?_")
SOFTMAX = Uses(NORMALIZERS) | keras.HAS_KERAS_LAYER
HAS_SOFTMAX = Reaches(SOFTMAX)
LOSSES = Losses(CROSS_ENTROPIES)
ONE = Has(Construct.SINGLE_OUTPUT)
SITE = (ONE & HAS_SOFTMAX) | (
    (SOFTMAX | Runs(SOFTMAX) | LOSSES.site | keras.COMPILES_A_MODEL) & Reaches(ONE)
)


@rule("ML523", "softmax-of-one", on=SITE)
def check(scope: Scope) -> Iterator[Report]:
    for body, context in runs_from(scope, _is_given_one):
        for place, applied in applications(body, context):
            size = _normalized_size(applied)
            if size and _is_single(size, place, applied.context):
                yield _report(
                    place,
                    size,
                    "this softmax runs over an axis of size 1, so its output is constant and "
                    "gives no gradient",
                    "normalize over the axis that is meant, or use a sigmoid",
                    applied.context,
                )
    for place, size, context in _class_axes(scope):
        if _is_single(size, place, context):
            yield _report(
                place,
                size,
                "this categorical cross entropy gets one output for each sample, so there is "
                "nothing to choose between and nothing is learned",
                "use a binary cross entropy, or one output for each class",
                context,
            )


def _is_given_one(frame: Frame) -> bool:
    """Other helpers are judged where they stand."""
    given = handed_to(frame) if leads_to(HAS_SOFTMAX, frame) else ()
    return any(isinstance(each, Constant) and repr(each.value) == "1" for each in given)


def _normalized_size(applied: Result) -> Size | None:
    name = keras_name(applied.operation)
    if name.startswith("keras.") and name not in NORMALIZERS:
        is_softmax = keras.activation_of(applied) == "softmax"
        return known_shape(only(applied))[-1] if is_softmax else None
    if name not in NORMALIZERS or has_several_outputs(applied.subject):
        return None
    shape = known_shape(applied.subject)
    if name.startswith("keras.") or name in TENSORFLOW_SOFTMAXES:
        axis = axis_given(applied, -1)
    else:  # With no `dim`, torch goes by the rank.
        axis = axis_given(applied, shape.rank and int(shape.rank not in (1, 3)))
    return shape[axis] if type(axis) is int else None


def _class_axes(scope: Scope) -> Iterator[tuple[cst.CSTNode, Size, Context]]:
    """Of each categorical loss, unless a softmax before it is reported."""
    for loss in LOSSES.calls_from(scope):
        if has_several_outputs(loss.subject):
            continue
        shape, squashed = known_shape(loss.subject), probabilities(loss.subject)
        is_softmax = squashed and squashed.operation in SOFTMAXES
        if not is_softmax:
            yield loss.node, shape[1 if shape.rank else -1], loss.context
    for compiled in keras.compilations(scope):
        last = compiled.outputs[0] if len(compiled.outputs) == 1 else None
        is_categorical = "Categorical" in compiled.loss_class
        if is_categorical and isinstance(last, Result) and not _normalized_size(last):
            call = compiled.invocation
            yield call.call, known_shape(compiled.outputs)[-1], call.context


def _is_single(size: Size, place: cst.CSTNode, context: Context) -> bool:
    """A test that cannot be decided may be the one that keeps a single output away from here."""
    if not size.is_one or not size.layer:
        return False
    for test, outcome in branch_tests(place):
        result, words = truth(test, context), map(last_word, walk(test))
        if result is (not outcome) or (result is None and any(map(ABOUT_OUTPUTS.search, words))):
            return False
    return True


def _report(place: cst.CSTNode, size: Size, problem: str, remedy: str, context: Context) -> Report:
    assert size.layer
    source = (size.layer.layer and size.layer.layer.node) or size.layer.node
    return Report(place, problem, remedy, ((source, "this gives one output"),), context=context)
