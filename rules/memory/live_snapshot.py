"""A model's `state_dict()` is kept as a snapshot while training goes on, and follows the training.

`state_dict()` returns the live tensors, and `.numpy()` of a parameter is a view of one. Restoring
the "best" weights then restores the last ones. `.copy()` copies only the dict, and
`.detach().cpu()` copies nothing for a model on the CPU.

It counts as kept when it is read after a later training step, appended in a training loop, stored
under a `best` name, or put on `self` in a per-epoch hook. Saving, loading or filling it at once is
quiet, as is the state of anything but a Module.

Use `copy.deepcopy`. The fix does so. It is unsafe, since the program then restores other weights.

Reported in jrzaurin/pytorch-widedeep#175.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.memory.snapshots import Snapshot, live_snapshots
from mlint.toolkit import (
    Calls,
    Fix,
    Report,
    Scope,
    cst,
    method_name,
    quote,
    rule,
    spelled,
    walk,
    wrap,
)


@rule("ML304", "live-snapshot", on=Calls("state_dict", "numpy"), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for snapshot in live_snapshots(scope):
        place = snapshot.place
        holder = (
            place.func.value
            if isinstance(place, cst.Call) and isinstance(place.func, cst.Attribute)
            else place
        )
        moved = any(method_name(node) in ("cpu", "to") for node in walk(snapshot.value))
        yield Report(
            place,
            f"{quote(holder)} holds the live weights{' of a model on the CPU' if moved else ''}, "
            "so further training changes it",
            "keep a `copy.deepcopy`",
            related=((snapshot.source, "these are views, not copies"),),
            fix=_deep_copy(snapshot),
        )


def _deep_copy(snapshot: Snapshot) -> Fix | None:
    value = snapshot.value
    spelling = spelled("copy.deepcopy", value)
    if not spelling or isinstance(value, cst.GeneratorExp):
        return None
    name, imports = spelling
    is_bare_tuple = isinstance(value, cst.Tuple) and not value.lpar
    edits = wrap(value, f"{name}((", "))") if is_bare_tuple else wrap(value, f"{name}(", ")")
    return Fix("Keep a deep copy", (*imports, *edits), safe=False)
