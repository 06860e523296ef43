"""What calling a Sequential gives: the output of its last layer, worked out from the end."""

from __future__ import annotations

from mlint.facts import passing
from mlint.values.containers import entries
from mlint.values.frames import unwrapped
from mlint.values.inference import infer, meaning_of, result_of
from mlint.values.model import MAX_ENCLOSURE, Context, Instance, Invocation, Stage, Values, union
from mlint.values.results import outside_layer


@outside_layer(passing.SEQUENTIAL)
def _output(sequential: Instance, invocation: Invocation) -> Values | None:
    is_too_deep = max(sequential.enclosure, invocation.enclosure) >= MAX_ENCLOSURE
    if not sequential.invocation or is_too_deep:
        return None
    return infer(Stage(sequential, len(entries(sequential)), invocation))


@outside_layer("torch.nn.Identity")
def _input(layer: Instance, invocation: Invocation) -> Values:
    return infer(invocation.operand(0, "input"))


@meaning_of("Stage")
def _stage(stage: Stage, context: Context) -> Values:
    sequential, whole = stage.sequential, stage.invocation
    layers = entries(sequential)[: stage.count]
    if not layers:
        return infer(whole.operand(0, "input"))
    before = Stage(sequential, len(layers) - 1, whole)
    invocation = Invocation(whole.call, whole.context, (before,), (), False)
    found = (t for layer in infer(layers[-1].operand) for t in unwrapped(layer, invocation))
    outputs = [result_of(*target) for target in found]
    return union(outputs if layers[-1].is_certain else [*outputs, infer(before)])
