"""A recursive walk over lists, tuples, sets or mappings has no visited set and no depth cap.

Nearly all such walks are harmless, because their data is shallow and has no cycle. It
matters in a serializer that takes foreign data: YAML anchors and pickles can make a container that
holds itself, and JSON can nest more than 1000 levels deep.

Add a depth cap, or a set of `id(container)`.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.recursion.depth_caps import depth_cap
from mlint.domains.recursion.descent import Descent, descents
from mlint.domains.recursion.graph import recursive_calls, way_round
from mlint.domains.recursion.samples import forgotten_record, text_loop
from mlint.domains.recursion.visited import is_guarded
from mlint.domains.simulation.type_tests import OTHER, UNRESOLVED, types_in
from mlint.toolkit import Recurses, Report, Scope, called, cst, method_name, rule

_SCALARS = {OTHER, UNRESOLVED, "None", "str", "bytes", "int", "float", "bool", "complex", "type"}


@rule("ML105", "unbounded-container-walk", on=Recurses(), opt_in=True)
def check(scope: Scope) -> Iterator[Report]:
    for call in recursive_calls(scope):
        walked = descents(call, Descent.ELEMENT)
        if not walked or call.is_on_value or depth_cap(call) or is_guarded(call):
            continue
        if text_loop(call) or forgotten_record(call) or descents(call, Descent.ATTRIBUTES):
            continue
        if call.handlers or any(_opens_containers(member.caller) for member in way_round(call)):
            yield Report(
                call.node,
                f"the elements of `{next(reversed(walked)).name}` are walked with no bound, so a "
                "cyclic or very deep container raises RecursionError",
                "add a depth cap or a visited set",
            )


def _opens_containers(scope: Scope) -> bool:
    tested = [c.args[-1].value for c in scope.calls if called(c) == "isinstance" and c.args]
    tested += [pattern.cls for pattern in scope.all(cst.MatchClass)]
    tested += [
        t.comparisons[0].comparator for t in scope.all(cst.Comparison) if called(t.left) == "type"
    ]
    return (
        any(types_in(each) - _SCALARS for each in tested)
        or any(method_name(call) in ("items", "values") for call in scope.calls)
        or bool(scope.all(cst.MatchStar))
    )
