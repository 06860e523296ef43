"""`pickle.loads` runs code.

A plugin that uses all that the release documented. Its messages never change, as mlint's own may.
"""

import libcst as cst

from mlint.plugin import Report, Scope, qualified_name, rule


@rule("AC100", "no-pickle", words=["loads"])
def no_pickle(scope: Scope):
    for call in scope.calls:
        if qualified_name(call.func) == "pickle.loads":
            related = ((call.args[0].value, "the data"),)
            yield Report(call, "`pickle.loads` runs code", "use json", related=related)


@rule("AC200", "no-assert", opt_in=True)
def no_assert(scope):
    for statement in scope.all(cst.Assert):
        kind = type(scope.node).__name__
        yield Report(statement, f"the {kind} `{scope.name}` asserts", "raise")


@rule("AC300", "only-with-the-word", words=("canary",), opt_in=True)
def only_with_the_word(scope):
    for call in scope.calls:
        yield Report(call, "seen", "leave it")
