"""A proxy's `__getattr__` reads an instance attribute, so it cannot be copied or unpickled.

`copy`, `pickle` and spawned DataLoader workers make an empty instance and ask it for
`__setstate__`. `__getattr__` then reads the wrapped object, which is missing too, and recurses. The
proxy works until the day that it is sent to a worker or saved.

Quiet with a guard on that name, on dunders, on underscores or on `__setstate__`; a read through
`__dict__` or `__getattribute__`; a class-level default; a `__setstate__` or `__reduce__` that
restores the attribute; or a base class that mlint cannot read.

Raise AttributeError for the attribute's own name. The fix does so, and is safe.

Reported in skorch-dev/skorch#773 and HesitantlyHuman/autoclip#8.
"""

from collections.abc import Iterator

from mlint.domains.hooks.lookups import class_of_getter, empty_reentry, name_guard
from mlint.toolkit import Defines, Report, Scope, is_module, rule


@rule("ML203", "unguarded-proxy", on=Defines("__getattr__"), fixes="safe")
def check(scope: Scope) -> Iterator[Report]:
    if is_module(class_of_getter(scope)) or not (reentry := empty_reentry(scope)):
        return
    yield Report(
        reentry.read,
        f"`{reentry.name}` is missing while an instance is copied or unpickled, so reading it in "
        "`__getattr__` recurses until RecursionError",
        f"raise AttributeError when the name is `{reentry.name}`",
        fix=name_guard(scope, reentry.name, "raise AttributeError({})", safe=True),
    )
