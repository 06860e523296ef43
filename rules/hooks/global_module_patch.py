"""An attribute hook of `torch.nn.Module` is replaced for the whole process.

`__getattr__`, `__setattr__`, `__getattribute__` or `__delattr__` of `nn.Module` is replaced, or
`nn.Module` itself is rebound, and nothing is certain to undo it. Every module of every library
then runs the hook. Installed twice, as when a notebook cell is run again, a hook that looks up its
saved original calls itself. One that writes `self.x` loops through wrappers such as Fabric's; an
`isinstance` guard cures only that second failure.

Assignments, `setattr`, aliases, a helper that is handed the class, and a `mock.patch` that is
started and never stopped all count. A patch of your own class is quiet, and one that is certain to
be undone is ML204.

Override the hook on a subclass, or use `register_module_forward_hook`.

Reported in Lightning-AI/pytorch-lightning#19307 and DeepGraphLearning/torchdrug#77.
"""

from collections.abc import Iterator

from mlint.domains.hooks.patches import HOOK_PATCHES, patches
from mlint.toolkit import Report, Scope, rule


@rule("ML201", "global-module-patch", on=HOOK_PATCHES)
def check(scope: Scope) -> Iterator[Report]:
    for patch in patches(scope):
        if not patch.is_lasting_hook:
            continue
        if patch.attribute:
            yield Report(
                patch.node,
                f"{patch.what} is replaced for every module in the process with no certain "
                "restore, and can recurse when installed twice or under a wrapper",
                "override it on a subclass, or use `register_module_forward_hook`",
                related=patch.trail,
            )
        else:
            yield Report(
                patch.node,
                "`nn.Module` is rebound for the whole process, so modules defined earlier fail "
                "`isinstance(m, nn.Module)`",
                "derive your own modules from the subclass instead",
                related=patch.trail,
            )
