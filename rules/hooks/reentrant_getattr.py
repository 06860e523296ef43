"""`__getattr__` makes a lookup that always comes back to it.

Python calls `__getattr__` for whatever it does not find in the usual places. A Module's children,
Parameters and buffers are not in those places, so reading `self.child` before `super().__getattr__`
has had its turn raises RecursionError. So do `hasattr(self, name)` and reading an attribute that is
never set, directly or through a helper or a property. A child that was stashed in `__dict__`
counts, since the next assignment moves it, and so does the `module` of a `DataParallel`.

Call `super().__getattr__` first, or guard the name. The fix adds the guard. It is unsafe, because
the Module's other children may still be forwarded.
"""

from collections.abc import Iterator

from mlint.domains.hooks.attributes import Home
from mlint.domains.hooks.guards import deferring_guard
from mlint.domains.hooks.lookups import live_reentry
from mlint.toolkit import Defines, Report, Scope, quote, rule


@rule("ML202", "reentrant-getattr", on=Defines("__getattr__"), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    if not (reentry := live_reentry(scope)):
        return
    name, harm = reentry.name, "calls `__getattr__` again until RecursionError"
    if not name:
        yield Report(
            reentry.read,
            f"{quote(reentry.read)} looks up the name that was just missed, which {harm}",
            "look in `self.__dict__`, or catch the AttributeError of `super().__getattr__`",
        )
    elif reentry.home is Home.REGISTERED:
        yield Report(
            reentry.read,
            f"a Module keeps `{name}` outside `__dict__`, so reading it here {harm}",
            "call `super().__getattr__` first",
            fix=deferring_guard(scope),
        )
    else:
        yield Report(
            reentry.read,
            f"`{name}` is not set in `__init__`, so reading it here {harm}",
            "give it a class-level default, or read it from `self.__dict__`",
        )
