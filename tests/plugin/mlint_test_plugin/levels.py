"""A warning, which `fragile("seen")` makes an error."""

from mlint.plugin import Report, rule


@rule("XY400", "fragile", words=["fragile"], level="warning")
def fragile(scope):
    for call in scope.calls:
        if getattr(call.func, "value", None) == "fragile":
            yield Report(call, "fragile", "stop", level="error" if call.args else None)
