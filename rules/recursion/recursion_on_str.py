"""A recursive walk opens strings, and a one-character string is its own element.

An element of a value reaches the recursive call under a test that `str` passes, such as `Sequence`,
`Iterable`, `hasattr(x, "__iter__")` or `try: iter(x)`, and nothing on that path turns `str` away.
The first file name in a batch then raises RecursionError. `type(x)(f(v) for v in x)` does not
overflow: it replaces the string with the text of a generator object.

Turning away only other types and iterating whatever is left is a warning. Such a function fails on
numbers and None too, so its callers may never give it anything else. So is a walk that would raise
for a string anyway, because it takes only leaves of some other kind.

An annotation is no guard, nor is a test of `bytes` alone. Nor is a visited set of ids, which fails
on non-Latin characters. A constant or predicate that mlint cannot resolve keeps it quiet, and so
does an inner function that only gets what one of the project's predicates has passed.

Turn `str` away before the test. The fix is unsafe, since a string then takes another branch.

Reported in pytorch/ort#34, open-mmlab/mmengine#575 and vllm-project/llm-compressor#2990.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.domains.recursion.graph import recursive_calls
from mlint.domains.recursion.samples import text_loop
from mlint.toolkit import (
    Fix,
    Recurses,
    Report,
    Scope,
    ancestors,
    append,
    called,
    cst,
    dotted,
    origins,
    parent,
    quote,
    rule,
    scope_of,
    source_of,
    wrap,
)


@rule("ML101", "recursion-on-str", on=Recurses(), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for call in recursive_calls(scope):
        if not (loop := text_loop(call)):
            continue
        if _only_builds_a_generator(call.node):
            harm = "is replaced by the text of a generator object"
        else:
            harm = "is its own element and recurses until RecursionError"
        text = f"a str in `{loop.parameter.name}`"
        yield Report(
            call.node,
            f"{text} {harm}" if loop.is_invited else f"{text}, if one is ever passed, {harm}",
            "turn `str` away before iterating",
            related=((loop.test, "a str passes this test"),) if loop.test else (),
            fix=_turn_str_away(loop.test) if loop.test else None,
            level="error" if loop.is_invited else "warning",
        )


def _only_builds_a_generator(call: cst.Call) -> bool:
    """Whether `call` is in `type(x)(... for ...)`, which for a str never runs the generator."""
    lazy = [node for node in (call, *ancestors(call)) if _is_lazy(node)]
    given = parent(lazy[0]) if lazy else None
    outer = parent(given) if isinstance(given, cst.Arg) and not given.star else None
    return isinstance(outer, cst.Call) and any(
        called(maker) == "type"
        or (isinstance(maker, cst.Attribute) and maker.attr.value == "__class__")
        for maker in origins(outer.func)
    )


def _is_lazy(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.GeneratorExp) or called(node) == "map"


def _turn_str_away(test: cst.CSTNode) -> Fix | None:
    if not isinstance(test, cst.Call) or called(test) not in ("isinstance", "hasattr"):
        return None
    if not dotted(test.args[0].value) or "str" in scope_of(test).flow.bindings:
        return None
    guard = f" and not isinstance({source_of(test.args[0].value)}, str)"
    binds_tighter = isinstance(parent(test), cst.UnaryOperation)
    edits = wrap(test, "(", f"{guard})") if binds_tighter else (append(test, guard),)
    return Fix(f"Turn str away at {quote(test)}", edits, safe=False)
