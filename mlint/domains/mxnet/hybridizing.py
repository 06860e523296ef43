"""Whether a block is seen to become a graph."""

from __future__ import annotations

from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.syntax.sites import Calls
from mlint.values.calls import argument, method_name
from mlint.values.constants import constant
from mlint.values.instances import instance_uses
from mlint.values.model import Context

_HYBRIDIZES = Calls("hybridize", "export", "optimize_for")


@query()
def hybridized_at(block: Class | None) -> cst.Call | None:
    """The call in its own file that does so to it, or to a block that holds it."""
    for use in instance_uses(block, _HYBRIDIZES) if block else ():
        call = parent(use.node) if use.role == "read" and not use.keys else None
        is_such = method_name(call) in _HYBRIDIZES.words
        if is_such and isinstance(call, cst.Call) and _is_active(call, use.value.context):
            return call
    return None


def _is_active(call: cst.Call, context: Context) -> bool:
    return constant(argument(call, 0, "active"), context) is not False
