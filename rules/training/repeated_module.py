"""`[Layer(...)] * n` holds one layer n times, not n layers.

Multiplying a list repeats references. The layer is built once, so every position shares one set of
weights, and the model has a fraction of the parameters that it appears to have.

Quiet: a layer that has a name before it is repeated, and a repetition with a branch beside it that
builds separate layers, since both are how weights are tied on purpose; layers with no state.

Use a comprehension: `[Layer(...) for _ in range(n)]`.

Reported in linkedin/Liger-Kernel#269.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from mlint.domains.training.layers import new_stateful
from mlint.toolkit import (
    Construct,
    Edit,
    Fix,
    Has,
    Report,
    Scope,
    Span,
    ancestors,
    constant,
    cst,
    is_inside,
    loops_around,
    number,
    outer_span,
    quote,
    rule,
    scope_of,
    source_of,
    span_of,
    walk,
)


@rule("ML507", "repeated-module", on=Has(Construct.REPETITION), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for product in scope.all(cst.BinaryOperation):
        if not isinstance(product.operator, cst.Multiply):
            continue
        for group, times in ((product.left, product.right), (product.right, product.left)):
            if not isinstance(group, cst.List | cst.Tuple) or number(times) in (0, 1):
                continue
            layer = next((e.value for e in group.elements if new_stateful(e.value)), None)
            if not isinstance(layer, cst.Call) or _is_a_switch(times) or _has_twin(product, layer):
                continue
            yield Report(
                product,
                f"{quote(layer.func)} is built once and repeated, so every position shares the "
                "same weights",
                "build each one in a comprehension",
                fix=_comprehension(product, group, times),
            )


def _is_a_switch(times: cst.BaseExpression) -> bool:
    """`[Layer()] * (i > 0)` has the layer once or not at all."""
    return isinstance(times, cst.Comparison | cst.UnaryOperation) or isinstance(
        constant(times), bool
    )


def _has_twin(product: cst.BinaryOperation, layer: cst.Call) -> bool:
    """Whether the other side of a branch builds the same layer in a loop."""
    branch = next((a for a in ancestors(product) if isinstance(a, cst.If | cst.IfExp)), None)
    if not branch or not branch.orelse:
        return False
    other = branch.orelse if is_inside(product, branch.body) else branch.body
    return any(
        isinstance(node, cst.Call)
        and node.func.deep_equals(layer.func)
        and len(loops_around(node)) > len(loops_around(product))
        for node in walk(other)
    )


def _comprehension(
    product: cst.BinaryOperation, group: cst.List | cst.Tuple, times: cst.BaseExpression
) -> Fix | None:
    # In a class body, a comprehension cannot see the other attributes.
    in_class = any(isinstance(outer, cst.ClassDef) for outer in ancestors(product))
    if in_class or not isinstance(group, cst.List) or group.lpar:
        return None
    taken = {node.value for node in walk(product) if isinstance(node, cst.Name)}
    index, each = (
        next(name for n in count() if (name := stem + "_" * n) not in taken)
        for stem in ("_", "layer")
    )
    loop = f"for {index} in range({source_of(times)})"
    whole, shell = span_of(product), span_of(group)
    # The factor and its `*` lie on one side of the list, and the other side is empty.
    before = Span(whole.line, whole.column, shell.line, shell.column)
    after = Span(shell.end_line, shell.end_column, whole.end_line, whole.end_column)
    if len(group.elements) > 1:
        edits = [Edit(before, f"[{each} {loop} for {each} in "), Edit(after, "]")]
    else:
        end = outer_span(group.elements[0].value)
        rest = scope_of(product).outline.lines[end.end_line - 1][end.end_column - 1 :]
        width = rest.index(",") + 1 if rest.lstrip().startswith(",") else 0
        if isinstance(group.elements[0].comma, cst.Comma) and not width:
            return None
        comma = Span(end.end_line, end.end_column, end.end_line, end.end_column + width)
        edits = [Edit(comma, f" {loop}"), Edit(after if group is product.left else before, "")]
    return Fix("Build each layer in a comprehension", tuple(edits), safe=False)
