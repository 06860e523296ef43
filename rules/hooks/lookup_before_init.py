"""A Module's `__getattr__` recurses if it is called before `__init__` has run.

The usual wrapper tries `super().__getattr__` and then forwards to a child. That works in
normal use and survives `deepcopy`. But before the child is set, as in a subclass that reads an
attribute ahead of `super().__init__()`, a missing attribute raises RecursionError in place of
AttributeError. `dir(self)` does the same, since it reads `self._parameters`.

Raise AttributeError for the child's own name.
"""

from collections.abc import Iterator

from mlint.domains.hooks.lookups import class_of_getter, empty_reentry
from mlint.toolkit import Defines, Report, Scope, is_module, rule


@rule("ML205", "lookup-before-init", on=Defines("__getattr__"), opt_in=True)
def check(scope: Scope) -> Iterator[Report]:
    if is_module(class_of_getter(scope)) and (reentry := empty_reentry(scope)):
        yield Report(
            reentry.read,
            f"`{reentry.name}` is missing until `__init__` has run, so an earlier lookup recurses "
            "until RecursionError",
            f"raise AttributeError when the name is `{reentry.name}`",
        )
