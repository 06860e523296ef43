"""`torch.nn.Module` is patched for a while, or in something other than an attribute hook.

A patch that `finally`, `with` or pytest's `monkeypatch` undoes still reaches every module
of every library while it lasts. A patch of any other attribute, such as `__call__`, stacks up: run
twice, it does its work twice.

Override on a subclass, or use `register_module_forward_hook`.
"""

from collections.abc import Iterator

from mlint.domains.hooks.patches import ANY_PATCHES, patches
from mlint.toolkit import Report, Scope, rule


@rule("ML204", "other-module-patch", on=ANY_PATCHES, opt_in=True)
def check(scope: Scope) -> Iterator[Report]:
    for patch in patches(scope):
        if not patch.is_lasting_hook:
            until = " until it is restored" if patch.is_undone else ""
            yield Report(
                patch.node,
                f"{patch.what} is changed for every module in the process{until}",
                "override it on a subclass, or use `register_module_forward_hook`",
                related=patch.trail,
            )
