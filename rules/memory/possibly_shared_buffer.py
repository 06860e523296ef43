"""A stored tensor may lie in an array's memory, in a way that is usually harmless.

These are the stores that ML301 and ML302 leave alone: a Dataset that wraps its array to
save a copy, a private array behind a cast or in a plain attribute, and `as_tensor(x)` or
`FloatTensor(x)` of an `x` that may be an array. Whoever still holds the array can change the
tensor.

Store `.clone()` unless the sharing is intended.
"""

from collections.abc import Iterator

from mlint.domains.memory.sites import MAY_KEEP_CONVERSION
from mlint.domains.memory.stores import Risk, stored_aliases
from mlint.toolkit import Report, Scope, quote, rule


@rule("ML305", "possibly-shared-buffer", on=MAY_KEEP_CONVERSION, opt_in=True)
def check(scope: Scope) -> Iterator[Report]:
    for stored in stored_aliases(scope):
        if stored.risk is Risk.POSSIBLE:
            yield Report(
                stored.sink.node,
                f"the stored tensor may share memory with {quote(stored.alias.culprit)}, so a "
                "write to either would change both",
                "store a `.clone()` unless that is intended",
                related=stored.trail,
            )
