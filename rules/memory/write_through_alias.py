"""An in-place write goes through `from_numpy`, `as_tensor` or `.numpy()` into someone else's data.

These conversions do not copy. So `/=`, `x[i] =`, `sub_()` or `out=` on the result changes the
caller's array or tensor: a cached sample is scaled again in each epoch, or logging alters the
batch. The conversion or the write may be in a helper, also in another file.

Quiet where writing is the purpose: the function's name ends in an underscore or is `__setitem__`,
it has an `out` or `inplace` parameter, or the converted value is not used after the write.

Copy first, or compute out of place. The fix copies. It is unsafe, as a caller may rely on the
write.

Reported in Project-MONAI/MONAI#375.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.memory.aliases import Alias, Owner, bridged, is_single
from mlint.domains.memory.operations import TENSOR
from mlint.domains.memory.purpose import is_side_effect
from mlint.domains.memory.sites import WRITES_CONVERSION
from mlint.domains.memory.writes import Write, helper_writes, writes
from mlint.toolkit import Fix, Report, Scope, call_method, cst, quote, rule, scope_of


@rule("ML303", "write-through-alias", on=WRITES_CONVERSION, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    reported: set[cst.CSTNode | None] = set()  # One copy cures every write through a conversion.
    for write in (*writes(scope), *helper_writes(scope)):
        found = [alias for alias in bridged(write.target, write.form) if _is_borrowed(alias)]
        fresh = [alias for alias in found if (alias.entry or alias.bridge) not in reported]
        if not fresh or not is_side_effect(write, alias := fresh[0]) or not alias.bridge:
            continue
        reported.update(each.entry or each.bridge for each in found)
        shares = "shares" if alias.is_certain else "may share"
        whose = "the caller's " if alias.parameter else ""
        yield Report(
            write.node,
            f"{quote(write.target)} {shares} memory with {whose}{quote(alias.root)}, which this "
            "in-place write changes too",
            "copy it first, or compute out of place",
            related=((alias.bridge, "converted here, without a copy"),),
            fix=_copy_first(write, found, scope),
        )


def _is_borrowed(alias: Alias) -> bool:
    return alias.owner is Owner.BORROWED and alias.key is None and not alias.is_guess


def _copy_first(write: Write, found: list[Alias], scope: Scope) -> Fix | None:
    entries = {alias.entry for alias in found}
    if not all(
        isinstance(e, cst.Call) and scope_of(e) is scope and is_single(e, write.form)
        for e in entries
    ):
        return None
    copy = "clone()" if write.form is TENSOR else "copy()"
    edits = sorted(edit for entry in entries if entry for edit in call_method(entry, copy))
    return Fix(f"Write to a `.{copy}`", tuple(edits), safe=False)
