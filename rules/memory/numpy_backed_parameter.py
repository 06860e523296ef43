"""A Parameter or buffer lies in memory that NumPy owns, which can hang old torch at exit.

Nobody else is known to hold the array, so no values are at risk. But on torch 1.9.1 to 1.10.2, a
process that has exported such a model to ONNX hangs when it exits. `array.copy()` and `astype` do
not cure that. torch 1.11 does, so where `torch-version` is 1.11 or newer this is the opt-in ML305.

It is an error when the file exports a model to ONNX, or `torch-version` is 1.9 or 1.10. Otherwise
it is a warning.

Store `.clone()`, or use `torch.tensor(array)`. The fix is safe when a call that is known to
allocate makes the array, and nothing else keeps it or reads it later.

Reported in microsoft/hummingbird#556.
"""

from collections.abc import Iterator

from mlint.domains.memory.copying import clone_fix
from mlint.domains.memory.evidence import onnx_export, uses_hanging_torch
from mlint.domains.memory.sites import KEEPS_CONVERSION
from mlint.domains.memory.stores import Risk, stored_aliases
from mlint.toolkit import Report, Scope, quote, rule


@rule("ML302", "numpy-backed-parameter", on=KEEPS_CONVERSION, fixes="mixed", level="warning")
def check(scope: Scope) -> Iterator[Report]:
    for stored in stored_aliases(scope):
        if stored.risk is Risk.EXIT_HANG:
            lies = "lies" if stored.alias.is_certain else "may lie"
            export = onnx_export(scope.outline)
            yield Report(
                stored.sink.node,
                f"this Parameter or buffer {lies} in the NumPy memory of "
                f"{quote(stored.alias.culprit)}, so on torch 1.9.1 to 1.10.2 the process can hang "
                "at exit after an ONNX export",
                "store a `.clone()`, or set torch-version to 1.11 or newer",
                related=(*stored.trail, *filter(None, [export])),
                fix=clone_fix(stored, may_be_safe=True),
                level="error" if export or uses_hanging_torch() else "warning",
            )
