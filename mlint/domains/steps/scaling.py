"""What a clip's limit and a GradScaler's settings say about the clip."""

from __future__ import annotations

from mlint.domains.steps.events import Event
from mlint.syntax import cst
from mlint.syntax.trees import walk
from mlint.values.calls import argument, method_name
from mlint.values.constants import constant, number
from mlint.values.inference import infer
from mlint.values.kinds import Kind, kind_of
from mlint.values.model import At, Instance
from mlint.values.names import origins

_NO_LIMIT = 1e9


def only_measures(clip: Event) -> bool:
    """With no limit to speak of, it is called for the norm that it returns."""
    limit = argument(clip.node, 1, "max_norm") if isinstance(clip.node, cst.Call) else None
    return (number(limit, clip.moment.context) or 0) >= _NO_LIMIT


def is_scaled_limit(clip: Event) -> bool:
    nodes = [node for given in getattr(clip.node, "args", ())[1:] for node in walk(given.value)]
    made = (each for node in nodes if isinstance(node, cst.Name) for each in origins(node))
    parts = (part for each in made if isinstance(each, cst.CSTNode) for part in walk(each))
    return any(method_name(node) == "get_scale" for node in (*nodes, *parts))


def is_enabled(scaler: At) -> bool:
    built = (each.invocation for each in infer(scaler) if isinstance(each, Instance))
    is_off = any(each and constant(each.operand(None, "enabled")) is False for each in built)
    return not is_off and kind_of(scaler) in (Kind.SCALER, None)
