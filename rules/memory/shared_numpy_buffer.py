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
evidence of an array. Quiet where a cast must copy, because the array is known to have another
dtype, and where the tensor replaces the only name of its array.

It is an error when the array is a mapped file, part of a frame or a global, or when this function
or a caller in its file is seen to use the array again. Nothing trains or loads a plain attribute
or a buffer with `persistent=False`, so there a write has to be seen as well. Otherwise it is a
warning, as the caller may drop the array.

Store `.clone()`, or use `torch.tensor(array)`. The fix is unsafe, as the sharing may be intended.
"""

from collections.abc import Iterator

from mlint.domains.memory.copying import clone_fix
from mlint.domains.memory.sinks import Storage
from mlint.domains.memory.sites import KEEPS_CONVERSION
from mlint.domains.memory.stores import Risk, harm_of, stored_aliases
from mlint.toolkit import Report, Scope, quote, rule

_HARM = {
    Storage.PARAMETER: "training or loading weights overwrites the array",
    Storage.ATTRIBUTE: "a later write to either changes both",
    Storage.LIST: "refilling the array changes every entry",
}


@rule("ML301", "shared-numpy-buffer", on=KEEPS_CONVERSION, fixes="unsafe", level="warning")
def check(scope: Scope) -> Iterator[Report]:
    for stored in stored_aliases(scope):
        if stored.risk is Risk.SHARED:
            shares = "shares" if stored.alias.is_certain else "may share"
            place = Storage.ATTRIBUTE if stored.sink.is_unsaved_buffer else stored.sink.place
            witness = harm_of(stored)
            doubt = "" if witness or place is Storage.ATTRIBUTE else ", if that is still in use"
            yield Report(
                stored.sink.node,
                f"the stored tensor {shares} memory with {quote(stored.alias.culprit)}, so "
                f"{_HARM[place]}{doubt}",
                "store a `.clone()`",
                related=(*stored.trail, *filter(None, [witness])),
                fix=clone_fix(stored),
                level="error" if witness else "warning",
            )
