"""The loaders that a loop goes through, and their samplers."""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.objects import name_words
from mlint.domains.steps.program import program
from mlint.facts import steps
from mlint.semantic.flow import loops_around
from mlint.semantic.scopes import body_of, scope_of
from mlint.syntax import cst
from mlint.syntax.digests import Construct
from mlint.syntax.outline import Function
from mlint.syntax.trees import dotted, last_word
from mlint.values.data import is_data, is_on_data
from mlint.values.frames import frames_of
from mlint.values.inference import infer
from mlint.values.model import At, Container, Instance, Result, Values
from mlint.values.timeline import Loop, Moment, Timeline

_MAX_WRAPPINGS = 4


def iterated_by(loop: Loop) -> list[At]:
    """What a `for` goes through, inside `enumerate`, `zip`, a progress bar or a logger too."""
    found = [loop.head] if isinstance(loop.node, cst.For | cst.Yield) else []
    for node, context in found:
        calls = [At(node, context)] if isinstance(node, cst.Call) else []
        made = (v for v in infer(node, context) if isinstance(v, Container | Result))
        calls += (At(v.node, v.context) for v in made if isinstance(v.node, cst.Call))
        for call, inner in calls if len(found) <= _MAX_WRAPPINGS else ():
            assert isinstance(call, cst.Call)
            count = {"range": 0, "zip": len(call.args)}.get(last_word(call.func), 1)
            given = (At(each.value, inner) for each in call.args[:count])
            found += [each for each in given if each not in found]
    return found


def loaders_looped_over(loop: Loop) -> list[Instance]:
    return [each for place in iterated_by(loop) for each in _built(infer(place), steps.DATA_LOADER)]


def cycles_started(moment: Moment) -> Iterator[tuple[Timeline, list[Loop]]]:
    """If it calls a generator, that one's timeline and the loops around each `yield`."""
    if not (call := moment.call) or is_on_data(call):
        return
    for frame in frames_of(call, moment.context):
        function = frame.code
        if not isinstance(function, Function) or Construct.LOOP not in function.digest.constructs:
            continue
        given = (At(each.value, moment.context) for each in call.args if not is_data(each.value))
        body = body_of(function) if any(map(is_loader, given)) else None
        for node in body.all(cst.Yield) if body else ():
            source = [node] if isinstance(node.value, cst.From) else []
            loops = [Loop(each, None, frame) for each in (*source, *loops_around(node))]
            yield program(scope_of(node), frame), loops


def is_loader(thing: At) -> bool:
    """By its value, or else by its name."""
    if infer(thing).made_by([steps.DATA_LOADER]):
        return True
    return any(map(steps.LOADER_WORDS.fullmatch, name_words(thing.node)))


def is_over_batches(loop: Loop) -> bool:
    return any(is_loader(each) for each in iterated_by(loop) if dotted(each.node)) or bool(
        loaders_looped_over(loop)
    )


def samplers_of(loader: Instance) -> list[Instance]:
    assert loader.invocation
    operands = [loader.invocation.operand(3, "sampler")]
    for batcher in _built(
        infer(loader.invocation.operand(4, "batch_sampler")), steps.BATCH_SAMPLER
    ):
        operands.append(batcher.invocation.operand(0, "sampler") if batcher.invocation else None)
    return [each for given in operands for each in infer(given) if isinstance(each, Instance)]


def _built(values: Values, cls: str) -> list[Instance]:
    return [
        each for each in values.made_by([cls]) if isinstance(each, Instance) and each.invocation
    ]
