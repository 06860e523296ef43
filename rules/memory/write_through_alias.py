"""An in-place write goes through `from_numpy`, `as_tensor` or `.numpy()` into someone else's data.

These conversions do not copy, and neither does `np.asarray(tensor)`. So `/=`, `x[i] =`, `sub_()` or
`out=` on the result changes the caller's array or tensor: a cached sample is scaled again in each
epoch, or logging alters the batch. The conversion or the write may be in a helper, also in another
file.

It is an error when the original is a mapped file, part of a frame, a global or an attribute, or
when this function or a caller in its file is seen to use it again. Otherwise it is a warning, as
the caller may drop it. After `.cpu()` it is a warning too, since that copies from a GPU.

Quiet where writing is the purpose: the function's name ends in an underscore or is `__setitem__`,
it has an `out` or `inplace` parameter, or the converted value is not used after the write.

Copy first, or compute out of place. The fix copies. It is unsafe, as a caller may rely on the
write.

Reported in Project-MONAI/MONAI#375.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.memory.copying import copies_at_entry
from mlint.domains.memory.evidence import Witness, other_user
from mlint.domains.memory.operations import TENSOR, moves_to_accelerator
from mlint.domains.memory.owners import Alias
from mlint.domains.memory.purpose import is_kept_by_dataset, is_side_effect, overwritten
from mlint.domains.memory.sites import WRITES_CONVERSION
from mlint.domains.memory.writes import Write, helper_writes, writes
from mlint.toolkit import Fix, Report, Scope, cst, method_name, quote, rule, trail, walk


@rule("ML303", "write-through-alias", on=WRITES_CONVERSION, fixes="unsafe", level="warning")
def check(scope: Scope) -> Iterator[Report]:
    reported: set[cst.CSTNode | None] = set()  # One copy cures every write through a conversion.
    for write in (*writes(scope), *helper_writes(scope)):
        found = overwritten(write)
        alias = next((each for each in found if each.entry not in reported), None)
        if not alias or not alias.bridge or not is_side_effect(write, alias):
            continue
        if moves_to_accelerator(alias.culprit):
            continue
        reported.update(each.entry for each in found)
        shares = "shares" if alias.is_certain else "may share"
        whose = "the caller's " if alias.parameter else ""
        witness = _witness(write, alias)
        # Whoever writes `.cpu()` expects a GPU, from which that copies.
        needs_cpu = any(method_name(node) == "cpu" for node in walk(alias.bridge.node))
        doubt = ", if it is on the CPU" if needs_cpu else ""
        converted = trail(alias.bridge, "converted here, without a copy")
        yield Report(
            write.node,
            f"{quote(write.target)} {shares} memory with {whose}{quote(alias.culprit)}, which "
            f"this in-place write changes too{doubt if witness else ', if that is still in use'}",
            "copy it first, or compute out of place",
            related=(*converted, *filter(None, [witness])),
            fix=_copy_first(write, found, scope),
            level="error" if witness and not needs_cpu else "warning",
        )


def _witness(write: Write, alias: Alias) -> Witness | None:
    if is_kept_by_dataset(write, alias):
        return Witness(write.target, "the dataset keeps it for the next epoch")
    return other_user(alias, write.node)


def _copy_first(write: Write, found: list[Alias], scope: Scope) -> Fix | None:
    copy = "clone" if write.form is TENSOR else "copy"
    edits = copies_at_entry(found, scope, write.form)
    return Fix(f"Write to a `.{copy}()`", edits, safe=False) if edits else None
