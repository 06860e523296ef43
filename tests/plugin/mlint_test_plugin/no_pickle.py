"""`pickle.loads` runs code.

Use a format that holds only data.
"""

from mlint.plugin import Report, qualified_name, rule


@rule("XY100", "no-pickle", words=["loads"])
def no_pickle(scope):
    for call in scope.calls:
        if qualified_name(call.func) == "pickle.loads":
            yield Report(call, "`pickle.loads` runs code", "use json")
