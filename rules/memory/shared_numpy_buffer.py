"""A tensor that shares the memory of someone else's array is stored.

`torch.from_numpy` does not copy, and neither do `.detach()`, `.view()` or `.T`. `.float()`,
`.to()`, `.contiguous()` and `.reshape()` often do not. If the array is an argument, an attribute, a
global, part of a DataFrame, a mapped file, or a local that is stored twice or refilled, then a
write on one side changes the other. An optimizer step rewrites the caller's array or the file on
disk, two models train each other, and a read-only map crashes the process. `requires_grad=False`
does not protect, since `load_state_dict` writes in place too.

Stored means a Parameter or a buffer, `.data =`, `set_`, `load_state_dict(assign=True)`,
`from_pretrained`, `vector_to_parameters`, an attribute or container of `self` outside a Dataset, or
a list in a loop that refills the array. `as_tensor` and the typed constructors count only with
evidence of an array.

Store `.clone()`, or use `torch.tensor(array)`. The fix is unsafe, as the sharing may be intended.
"""

from collections.abc import Iterator

from mlint.domains.memory.sinks import Place
from mlint.domains.memory.sites import KEEPS_CONVERSION
from mlint.domains.memory.stores import Risk, clone_fix, made_at, stored_aliases
from mlint.toolkit import Report, Scope, quote, rule

_HARM = {
    Place.PARAMETER: "training or loading weights overwrites the array",
    Place.ATTRIBUTE: "a later write to either changes both",
    Place.LIST: "refilling the array changes every entry",
}


@rule("ML301", "shared-numpy-buffer", on=KEEPS_CONVERSION, fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for stored in stored_aliases(scope):
        if stored.risk is Risk.SHARED:
            shares = "shares" if stored.alias.is_certain else "may share"
            yield Report(
                stored.sink.node,
                f"the stored tensor {shares} memory with {quote(stored.culprit)}, so "
                + _HARM[stored.sink.place],
                "store a `.clone()`",
                related=made_at(stored),
                fix=clone_fix(stored, safe=False),
            )
