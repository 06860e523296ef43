"""Where JAX's random keys are consumed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from mlint.domains.tracing.dependence import holders_of, ingredients
from mlint.domains.tracing.functions import frames_run, lambda_around, scope_run_by
from mlint.facts import jax_api
from mlint.semantic.bindings import bindings_of, uses_of
from mlint.semantic.flow import loops_around
from mlint.semantic.memo import query
from mlint.semantic.reach import may_lead_to
from mlint.semantic.scopes import Scope, scope_of
from mlint.syntax import cst
from mlint.syntax.outline import Class, Function
from mlint.syntax.sites import Imports, Reaches, Runs, Uses
from mlint.syntax.trees import last_word
from mlint.values.calls import argument, receiver
from mlint.values.classes import attribute_stores, method, project_classes
from mlint.values.constants import constant, truth
from mlint.values.evidence import tests_passed
from mlint.values.frames import bound_operand
from mlint.values.identity import Trail
from mlint.values.inference import infer
from mlint.values.model import ALONE, SHALLOW, At, Context, Frame, Instance
from mlint.values.names import called

FLAX_STREAM = "rngs"  # `apply(..., rngs={"dropout": key})` draws from the key too.

_GROUPS = {name: group for group, names in jax_api.KEY_GROUPS.items() for name in names}
_TEST_FILE = re.compile(r"(^|/)(tests?/[^/]*|test_[^/]*|[^/]*_tests?\.py|conftest\.py)$")
_KEY_NAME = re.compile(r"(?i)key|rng|seed|random|^[kr]\d*$|^k_")
_MAX_HELPERS = 4  # within each other

_NAMES_A_CONSUMER = Uses(jax_api.KEY_CONSUMERS, FLAX_STREAM)
_RUNS_A_CONSUMER = Runs(_NAMES_A_CONSUMER)
CONSUMES_A_KEY = Imports(jax_api.PACKAGES) & Reaches(_NAMES_A_CONSUMER)


class Consumption(NamedTuple):
    call: cst.Call  # in the scope that was asked about
    key: cst.BaseExpression  # It lies in a helper if that closes over it.
    group: str
    way: tuple[cst.Call, ...]  # from `call` down to the sampler

    @property
    def sampler(self) -> cst.Call:
        return self.way[-1]

    @property
    def is_direct(self) -> bool:
        return len(self.way) == 1

    @property
    def trail(self) -> Trail:
        passing = ((call, "the key is passed on here") for call in self.way[1:-1])
        return () if self.is_direct else (*passing, (self.sampler, "and consumed here"))


def is_test_file(scope: Scope) -> bool:
    """Tests repeat a key on purpose, to compare two results."""
    return bool(_TEST_FILE.search(scope.outline.path.replace(os.sep, "/")))


@query(start=())
def consumptions(scope: Scope, context: Context = None) -> tuple[Consumption, ...]:
    """In the order of the calls."""
    found = (each for call in scope.calls for each in _consumed_by(call, context))
    return tuple(each for each in found if _is_fixed_place(each.key))


def groups_fed(split: cst.Call) -> set[str]:
    """Equal keys do no harm until samplers of one group draw from them."""
    draws = (each for each in consumptions(scope_of(split), ALONE) if each.group != "split")
    return {each.group for each in draws if split.func in ingredients(each.key)}


def _consumed_by(call: cst.Call, context: Context) -> Iterator[Consumption]:
    if called(call) in jax_api.KEY_CONSUMERS:
        if (key := argument(call, 0, "key")) and not _has_one_outcome(call):
            yield Consumption(call, source_of_key(key), _group_of(call), (call,))
        return
    streams = (
        argument(call, None, FLAX_STREAM) if last_word(call.func).startswith("apply") else None
    )
    for element in streams.elements if isinstance(streams, cst.Dict) else ():
        yield Consumption(call, source_of_key(element.value), FLAX_STREAM, (call,))
    if isinstance(context, Frame) and len(context.invocations) >= _MAX_HELPERS:
        return
    # A closure needs no argument to get at a key.
    is_near = not receiver(call) and bool(loops_around(call) or scope_of(call).inner)
    keys = (each.value for each in call.args if _may_be_key(each.value))
    if not is_near and not any(context or _may_repeat(key) for key in keys):
        return
    for frame in frames_run(call, context):
        if isinstance(frame.code, Function) and may_lead_to(frame.code, _RUNS_A_CONSUMER):
            for key, inner in _consumed_from_outside(frame):
                if key is inner.key or scope_of(key) is scope_of(call):
                    yield Consumption(call, source_of_key(key), inner.group, (call, *inner.way))


def _has_one_outcome(draw: cst.Call) -> bool:
    if called(draw) != f"{jax_api.RANDOM}randint":
        return False
    bounds = argument(draw, 2, "minval"), argument(draw, 3, "maxval")
    low, high = (constant(each, SHALLOW) for each in bounds)
    return isinstance(low, int) and high == low + 1


def _may_be_key(node: cst.BaseExpression) -> bool:
    """By its name or its origin. To open every helper for every argument would take too long."""
    if any(_KEY_NAME.search(last_word(each)) for each in holders_of(node)):
        return True
    bindings = bindings_of(node) if isinstance(node, cst.Name) else ()
    return any(called(each.value).startswith(jax_api.RANDOM) for each in bindings)


def _may_repeat(key: cst.BaseExpression) -> bool:
    """Most keys are split off for one use, and where that leads makes no difference."""
    bindings = bindings_of(key) if isinstance(key, cst.Name) else ()
    return not bindings or any(
        each.step.scope is not scope_of(key)
        or len(uses_of(each)) > 1
        or source_of_key(key) is not key
        or lambda_around(key)
        or loops_around(key)[:1] != loops_around(each.target)[:1]
        for each in bindings
    )


def _consumed_from_outside(frame: Frame) -> Iterator[tuple[cst.BaseExpression, Consumption]]:
    """The arguments and the outer variables that a helper consumes just as they come."""
    body = scope_run_by(frame)
    for inner in consumptions(body, frame) if body and frame.invocation else ():
        if not isinstance(inner.key, cst.Name) or _is_ruled_out(inner.call, frame):
            continue
        bindings = bindings_of(inner.key)
        own = [each for each in bindings if each.step.scope is body]
        if any(called(each.value) == jax_api.FOLD_IN for each in own):
            continue
        if not own and body and inner.key.value not in body.flow.bindings:
            yield inner.key, inner
        for parameter in (each.target for each in own):
            is_named = isinstance(parameter, cst.Param) and not parameter.star
            if is_named and isinstance(given := bound_operand(parameter, frame), At):  # type: ignore[arg-type]
                yield given.node, inner


def _is_ruled_out(call: cst.Call, frame: Frame) -> bool:
    tests = (step for step in tests_passed(call) if isinstance(step.test, cst.Name))
    return any(truth(step.test, frame) is (not step.outcome) for step in tests)  # type: ignore[arg-type]


def _group_of(call: cst.Call) -> str:
    name = called(call).removeprefix(jax_api.RANDOM)
    if name == "choice":
        weights, replace = argument(call, 4, "p"), argument(call, 3, "replace")
        if weights and constant(weights, SHALLOW) is not None:
            return jax_api.WEIGHTED_CHOICE
        if replace and constant(replace, SHALLOW) is False:
            return jax_api.DISTINCT_CHOICE
    return _GROUPS.get(name, name)


def source_of_key(key: cst.BaseExpression) -> cst.BaseExpression:
    """What a variable is just another name for: `rng` after `key = rng`."""
    seen = {key}
    while isinstance(key, cst.Name) and len(bindings := bindings_of(key)) == 1:
        binding, value = bindings[0], bindings[0].value
        is_plain = binding.kind == "assignment" and not binding.path
        is_own = binding.step.scope is scope_of(key)
        if not (is_plain and is_own and value and value not in seen and _is_fixed_place(value)):
            break
        seen.add(key := value)
    return key


def _is_fixed_place(key: cst.BaseExpression) -> bool:
    """A name, an attribute or a constant index, which gives the same key until it is assigned."""
    *parts, root = holders_of(key)
    if not isinstance(root, cst.Name) or root.value == "None":
        return False
    for part in parts:
        if isinstance(part, cst.Attribute):
            if _may_be_computed(part):
                return False
        elif not all(is_literal_index(each.slice) for each in part.slice):  # type: ignore[attr-defined]
            return False
    return True


def is_literal_index(index: cst.CSTNode) -> bool:
    value = index.value if isinstance(index, cst.Index) else None
    value = value.expression if isinstance(value, cst.UnaryOperation) else value
    return isinstance(value, cst.Integer | cst.SimpleString)


def _may_be_computed(attribute: cst.Attribute) -> bool:
    """A property may well hand out a new key each time."""
    name = attribute.attr.value
    for holder in infer(attribute.value):
        if isinstance(holder, Instance) and isinstance(cls := holder.cls, Class):
            is_field = any(name in each.fields for each in project_classes(cls))
            if method(cls, name) or not (is_field or attribute_stores(cls, name)):
                return True
    return False
