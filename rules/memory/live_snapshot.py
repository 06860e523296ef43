"""A model's `state_dict()` is kept as a snapshot while training goes on, and follows the training.

`state_dict()` returns the live tensors, and `.numpy()` of a parameter is a view of one. Restoring
the "best" weights then restores the last ones. `.copy()` copies only the dict, and
`.detach().cpu()` copies nothing for a model on the CPU.

It counts as kept when it is read after a later training step, appended in a training loop, stored
under a `best` name, or put on `self` in a per-epoch hook, after a comparison of scores, or for
another method to load. Saving, loading or filling it at once is quiet, as is the state of anything
but a Module.

So is a placeholder that a real copy always replaces, because the loss to beat starts at infinity or
the like. Where a score has to beat another literal, such as 0, the placeholder is a warning. So is
a snapshot that a script never reads, that is named as the last one, or that its own method restores
with no training in sight.

Use `copy.deepcopy`. The fix does so. It is unsafe, since the program then restores other weights.

Reported in jrzaurin/pytorch-widedeep#175.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.memory.sites import KEEPS_VIEW_OF_WEIGHTS
from mlint.domains.memory.snapshots import Snapshot, live_snapshots
from mlint.domains.memory.weights import parts_to_copy
from mlint.toolkit import (
    Fix,
    Report,
    Scope,
    cst,
    method_name,
    quote,
    receiver,
    rule,
    spelled,
    trail,
    walk,
    wrap,
)


@rule("ML304", "live-snapshot", on=KEEPS_VIEW_OF_WEIGHTS, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for snapshot in live_snapshots(scope):
        place = snapshot.place
        holder = (isinstance(place, cst.Call) and receiver(place)) or place
        moved = any(method_name(node) in ("cpu", "to") for node in walk(snapshot.value))
        doubt = " unless a better epoch replaces it" if snapshot.is_likely_replaced else ""
        harm = "would change" if snapshot.is_likely_harmless else "changes"
        yield Report(
            place,
            f"{quote(holder)} holds the live weights{' of a model on the CPU' if moved else ''}, "
            f"so further training {harm} it{doubt}",
            "keep a `copy.deepcopy`",
            related=trail(snapshot.source, "these are views, not copies"),
            fix=_deep_copy(snapshot),
            level="warning" if doubt or snapshot.is_likely_harmless else "error",
        )


def _deep_copy(snapshot: Snapshot) -> Fix | None:
    parts = parts_to_copy(snapshot.value)
    spelling = spelled("copy.deepcopy", parts[0]) if parts else None
    if not spelling:
        return None
    name, imports = spelling
    edits = sorted(edit for part in parts for edit in wrap(part, f"{name}(", ")"))
    return Fix("Keep a deep copy", (*imports, *edits), safe=False)
