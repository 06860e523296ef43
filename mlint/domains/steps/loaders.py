"""The loaders that a loop goes through, and their samplers."""

from __future__ import annotations

from mlint.domains.steps.objects import name_words
from mlint.facts import steps
from mlint.syntax import cst
from mlint.syntax.trees import dotted, last_word
from mlint.values.inference import infer
from mlint.values.model import At, Container, Instance, Result, Values
from mlint.values.timeline import Loop

_MAX_WRAPPINGS = 4


def iterated_by(loop: Loop) -> list[At]:
    """What a `for` goes through, inside `enumerate`, `zip`, a progress bar or a logger too."""
    found = [loop.head] if isinstance(loop.node, cst.For) else []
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


def loaders_of(loop: Loop) -> list[Instance]:
    return [each for place in iterated_by(loop) for each in _built(infer(place), steps.DATA_LOADER)]


def is_loader(thing: At) -> bool:
    """By its value, or else by its name."""
    if infer(thing).made_by([steps.DATA_LOADER]):
        return True
    return any(map(steps.LOADER_WORDS.fullmatch, name_words(thing.node)))


def is_over_batches(loop: Loop) -> bool:
    return any(is_loader(each) for each in iterated_by(loop) if dotted(each.node)) or bool(
        loaders_of(loop)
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
