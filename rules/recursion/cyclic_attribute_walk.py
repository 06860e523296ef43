"""A recursive walk follows every attribute of arbitrary objects, and does not notice a cycle.

Values from `__dict__`, `vars()`, `__slots__` or `getmembers` reach the recursive call with no
working visited set and no small depth cap. One back reference, such as a callback that knows its
trainer, raises RecursionError. A set that is never checked, not passed on, filled after the descent
or missing from one branch does not work, and neither does catching the overflow. A cap above 20 is
no cure either: each level multiplies the calls, so the walk seems to hang.

Walking only objects of a known class, or classes themselves, is quiet. A method that calls its
namesake on each of its attributes gets a warning, since the cycle must lie within its own class.

Keep a set of `id(obj)`. Check it and add to it before descending, and pass it to every call.

Reported in sbi-dev/sbi#1938.
"""

from collections.abc import Iterator

from mlint.domains.recursion.depth_caps import depth_cap
from mlint.domains.recursion.graph import recursive_calls
from mlint.domains.recursion.samples import attribute_loop, forgotten_record
from mlint.toolkit import Recurses, Report, Scope, quote, rule


@rule("ML102", "cyclic-attribute-walk", on=Recurses())
def check(scope: Scope) -> Iterator[Report]:
    for call in recursive_calls(scope):
        cap = depth_cap(call)
        if cap and cap.overflows:
            continue  # ML103 says more.
        if walked := attribute_loop(call):
            harm = "recurses until RecursionError"
            if call.is_on_value:
                harm = f"between objects of this class {harm}"
            elif cap:
                harm = f"can take exponential time under a cap of {cap.levels:.0f} levels"
            yield Report(
                call.node,
                f"every attribute of `{walked.name}` is walked with no working visited set, so a "
                f"reference cycle {harm}",
                "check and fill a set of `id(obj)` before descending, and pass it to every call",
                level="warning" if call.is_on_value else "error",
            )
        elif record := forgotten_record(call):
            yield Report(
                call.node,
                f"this branch of an attribute walk starts a new {quote(record)}, so a reference "
                "cycle through a container recurses until RecursionError",
                f"pass {quote(record)} on",
                related=((record, "the visited set is checked here"),),
            )
