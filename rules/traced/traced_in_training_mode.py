"""A model with dropout or BatchNorm is traced or exported in training mode.

`torch.jit.trace`, `trace_module` and `torch.export.export` record the operations that ran. Dropout
stays on in the result, and BatchNorm goes on using each batch's own statistics. A later `eval()`
does not help.

It is reported when the model is seen to be built, is seen to hold such a layer, and is still or
again in training mode, and the result is saved or put in `eval()`. Quiet: `eval()` or
`train(False)` first; a model that comes from, or goes to, code that mlint cannot read; a result
that is trained; `torch.jit.script`; and ONNX, whose exporters set the mode or warn.

Call `model.eval()` before tracing.

Reported in pytorch/serve#364.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.steps.modal import modal_layer
from mlint.domains.steps.switches import SWITCHING, Mode, last_switches, mode_at
from mlint.facts.modes import MODE_RECORDERS, RECORD_KEEPERS
from mlint.toolkit import (
    At,
    Calls,
    Context,
    Invokes,
    Reaches,
    Refers,
    Report,
    Scope,
    argument,
    called,
    cst,
    infer,
    last_word,
    quote,
    rule,
    timeline,
    uses,
)

_INTEREST = Reaches(Calls(SWITCHING, MODE_RECORDERS))
_DEPLOYS = ("save", "eval", "save_to_buffer", "_save_for_lite_interpreter")


@rule("ML608", "traced-in-training-mode", on=Invokes(Refers(MODE_RECORDERS)))
def check(scope: Scope) -> Iterator[Report]:
    line = timeline(scope, _INTEREST)
    for moment in line.calls:
        call, context = moment.call, moment.context
        if not call or not (given := _recorded(call)):
            continue
        model = At(given, context)
        if mode_at(line, moment, model) is not Mode.TRAIN or not _is_deployed(call, context):
            continue
        if layer := modal_layer(infer(model)):
            switches = (s for s in last_switches(line, moment, model) if not s.is_construction)
            put_back = [
                (s.moment.call, "training mode is set here") for s in switches if s.moment.call
            ]
            yield Report(
                call,
                f"{quote(given)} is in training mode here, so {layer.name} stays as in training "
                "in the result, whatever is called on that later",
                f"call `eval()` on {quote(given)} first",
                related=((layer.node, "this depends on the mode"), *put_back),
                context=context,
            )


def _recorded(call: cst.Call) -> cst.BaseExpression | None:
    """The model, if `call` traces or exports one or its `forward`."""
    keyword = MODE_RECORDERS.get(called(call))
    given = argument(call, 0, keyword) if keyword else None
    is_method = isinstance(given, cst.Attribute) and given.attr.value == "forward"
    return given.value if is_method else given  # type: ignore[union-attr]


def _is_deployed(call: cst.Call, context: Context) -> bool:
    """Whether its result is saved or put in `eval()`, and is not trained."""
    done = {last_word(use.node) for use in uses(call, context) if use.role == "read"}
    if not done.isdisjoint(("train", "parameters")):
        return False
    given_to = (called(use.node) for use in uses(call, context) if use.role == "passed")
    return not done.isdisjoint(_DEPLOYS) or not RECORD_KEEPERS.isdisjoint(given_to)
