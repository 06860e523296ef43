"""A depth cap cannot stop the recursion before the interpreter does.

Python allows 1000 frames, those of the callers included. The cap is of no use when it times the
frames per level (a generator expression adds one) is about 1000 or more, when it is
`sys.getrecursionlimit()`, or when the counter never advances. It may be a literal, a constant, a
default, or the argument of a caller in the same file.

Quiet if the file raises the limit far enough, or if a visited set does the job.

Use a visited set, or a cap of 20 or less.

Reported in apache/mxnet#12619.
"""

import math
from collections.abc import Iterator

from mlint.domains.recursion.depth_caps import depth_cap
from mlint.domains.recursion.descent import descends
from mlint.domains.recursion.graph import recursive_calls, way_round
from mlint.domains.recursion.samples import text_loop
from mlint.domains.recursion.visited import is_guarded
from mlint.toolkit import Recurses, Report, Scope, rule, scope_of


@rule("ML103", "ineffective-depth-cap", on=Recurses())
def check(scope: Scope) -> Iterator[Report]:
    for call in recursive_calls(scope):
        cap = depth_cap(call)
        if not cap or call.is_on_value or not cap.overflows or is_guarded(call) or text_loop(call):
            continue
        is_walk = any(map(descends, way_round(call)))
        if not (descends(call) if is_walk else scope_of(cap.test) is scope):
            continue  # Another call of the cycle is the better place.
        if cap.levels == math.inf:
            problem = f"`{cap.counter}` never advances, so its cap cannot prevent a RecursionError"
            remedy = "count each level in the recursive call"
        else:
            frames = f" of {cap.frames} frames" if cap.frames > 1 else ""
            problem = (
                f"`{cap.counter}` allows {cap.levels:.0f} levels{frames}, so RecursionError at "
                f"{cap.limit:.0f} frames comes first"
            )
            remedy = "use a visited set, or a much smaller cap"
        yield Report(call.node, problem, remedy, related=((cap.test, "the cap is tested here"),))
