"""Reports calls of a few names, with fixes that are good, bad and endless."""

from mlint.base.findings import Edit, Fix, Span
from mlint.plugin import Report, rule
from mlint.semantic import edits

RENAMES = {
    "old": "new",
    "older": "old",
    "risky": "bold",
    "imports": "shared.new",
    "breaks": "(",
    "ping": "pong",
    "pong": "ping",
    "snowman": "\u96ea",
    "splits": "first()\nsecond",
}


@rule("XY300", "rename", words=[*RENAMES, "outer"], fixes="mixed")
def rename(scope):
    for call in scope.calls:
        name = edits.source_of(call.func)
        if name in RENAMES:
            changes = (edits.replace(call.func, RENAMES[name]),)
            if name == "imports":
                changes += (Edit(Span.at(1), "import shared\n"),)
            yield Report(call, f"`{name}` is gone", "rename it", fix=_fix(changes, name))
        elif name == "outer":
            changes = (edits.replace(call, edits.source_of(call.args[0].value)),)
            yield Report(call, "`outer` does nothing", "drop it", fix=_fix(changes, name))


def _fix(changes, name):
    return Fix("rename it", changes, safe=name != "risky")
