"""A proxy's `__getattr__` reads an instance attribute, so it cannot be copied or unpickled.

`copy`, `pickle` and spawned DataLoader workers make an empty instance and ask it for
`__setstate__`. `__getattr__` then reads the wrapped object, which is missing too, and recurses. The
proxy works until the day that it is sent to a worker or saved.

Quiet with a guard on that name, on dunders, on underscores or on `__setstate__`; a read through
`__dict__` or `__getattribute__`; a class-level default; a `__setstate__` or `__reduce__` that
restores the attribute; a `__setattr__` that keeps everything elsewhere; or a base class that mlint
does not know. It knows torch's datasets, samplers and optimizers, and the Gym environments.

It is an error if the class is a dataset, a sampler or an optimizer, if it has state methods of its
own, or if its file copies it, pickles it or sends it to a process. Otherwise it is a warning, since
that may never happen.

Raise AttributeError for the attribute's own name, and for a property that reads it. The fix does
so. It is safe where looking up those names could only have recursed.

Reported in skorch-dev/skorch#773 and HesitantlyHuman/autoclip#8.
"""

from collections.abc import Iterator

from mlint.domains.hooks.copying import copied_at, is_made_to_travel
from mlint.domains.hooks.guards import refusing_guard
from mlint.domains.hooks.lookups import class_of_getter, empty_reentry
from mlint.toolkit import Defines, Report, Scope, is_module, rule


@rule("ML203", "unguarded-proxy", on=Defines("__getattr__"), fixes="mixed", level="warning")
def check(scope: Scope) -> Iterator[Report]:
    cls = class_of_getter(scope)
    if not cls or is_module(cls) or not (reentry := empty_reentry(scope)):
        return
    copy = copied_at(cls)
    is_copied = bool(copy) or is_made_to_travel(cls)
    yield Report(
        reentry.read,
        f"`{reentry.name}` is missing {'while' if is_copied else 'if'} an instance is copied or "
        "unpickled, so reading it in `__getattr__` recurses until RecursionError",
        f"raise AttributeError when the name is `{reentry.name}`",
        related=((copy, "an instance is copied or pickled here"),) if copy else (),
        fix=refusing_guard(scope),
        level="error" if is_copied else "warning",
    )
