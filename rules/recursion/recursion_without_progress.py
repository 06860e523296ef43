"""A function calls itself with its arguments unchanged, and nothing changed on the way there.

The second call takes the same branch as the first, and so on until RecursionError. Usually a
conversion was forgotten, or `super()` or another object was meant.

A retry that depends on outside state is quiet: any call of unknown effect, assignment to an object
or exception handler on the way counts as that.

Pass the converted value, or call the function that was meant.

Reported in Lightning-Universe/lightning-bolts#1020.
"""

from collections.abc import Iterator

from mlint.domains.recursion.graph import recursive_calls
from mlint.domains.recursion.progress import makes_no_progress
from mlint.toolkit import Recurses, Report, Scope, rule


@rule("ML104", "recursion-without-progress", on=Recurses())
def check(scope: Scope) -> Iterator[Report]:
    for call in recursive_calls(scope):
        if makes_no_progress(call):
            names = ", ".join(f"`{parameter.name}`" for parameter in call.arguments)
            yield Report(
                call.node,
                f"`{scope.name}` calls itself with {names or 'everything'} unchanged, so it takes "
                "the same branch until RecursionError",
                "pass a converted value, or call the function that was meant",
            )
