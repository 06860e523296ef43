"""`[Layer(...)] * n` holds one layer n times, not n layers.

Multiplying a list repeats references. The layer is built once, so every position shares one set of
weights, and the model has a fraction of the parameters that it appears to have. It is a warning if
the layer's class comes from a caller that is out of sight.

Quiet: a layer that has a name before it is repeated, and a repetition with a branch beside it that
builds separate layers, since both are how weights are tied on purpose; layers with no weights.

Use a comprehension: `[Layer(...) for _ in range(n)]`.

Reported in linkedin/Liger-Kernel#269.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from mlint.domains.layers.making import is_made_by
from mlint.domains.layers.state import State, pieces_of
from mlint.facts.torch_api import CONTAINERS
from mlint.toolkit import (
    Construct,
    Edit,
    Fix,
    Has,
    Report,
    Scope,
    Span,
    ancestors,
    between,
    called,
    constant,
    contents,
    cst,
    infer,
    is_inside,
    laid_out,
    loops_around,
    number,
    outer_span,
    parent,
    quote,
    rule,
    source_of,
    span_of,
    structure,
    text_in,
    uses,
    walk,
)


@rule("ML507", "repeated-module", on=Has(Construct.REPETITION), fixes="unsafe")
def check(scope: Scope) -> Iterator[Report]:
    for product in filter(_is_product, scope.all(cst.BinaryOperation)):
        for group, times in ((product.left, product.right), (product.right, product.left)):
            if not isinstance(group, cst.List | cst.Tuple):
                continue
            calls = [e.value for e in group.elements if isinstance(e.value, cst.Call | cst.IfExp)]
            layer = max(calls, key=_new_state, default=None)
            if not layer or number(times) in (0, 1) or _is_a_switch(times):
                continue
            state = _new_state(layer)
            is_unseen = state is State.UNSEEN and _becomes_a_module(product)
            if (state is not State.WEIGHTS and not is_unseen) or _has_twin(product, layer):
                continue
            is_sure = not is_unseen or called(layer) == "copy.deepcopy"
            yield Report(
                product,
                f"{quote(getattr(layer, 'func', layer))} is built once and repeated, so every "
                f"position shares {'the same weights' if is_sure else 'any weights that it has'}",
                "build each one in a comprehension",
                fix=_comprehension(product, group),
                level="error" if is_sure else "warning",
            )


def _is_product(node: cst.CSTNode | None) -> bool:
    return isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Multiply)


def _new_state(node: cst.BaseExpression) -> State:
    pieces = (pair for layer in contents(infer(node)) for pair in pieces_of(layer))
    return max((state for piece, state in pieces if is_made_by(piece, node)), default=State.NONE)


def _becomes_a_module(product: cst.BinaryOperation) -> bool:
    return any(use.role == "passed" and called(use.node) in CONTAINERS for use in uses(product))


def _is_a_switch(times: cst.BaseExpression) -> bool:
    """`[Layer()] * (i > 0)` has the layer once or not at all."""
    is_test = isinstance(times, cst.Comparison | cst.UnaryOperation)
    return is_test or isinstance(constant(times), bool)


def _has_twin(product: cst.BinaryOperation, layer: cst.BaseExpression) -> bool:
    """Whether the other side of a branch builds the same layer in a loop."""
    branch = next((a for a in ancestors(product) if isinstance(a, cst.If | cst.IfExp)), None)
    if not branch or not branch.orelse or not isinstance(layer, cst.Call):
        return False
    other = branch.orelse if is_inside(product, branch.body) else branch.body
    return any(
        isinstance(node, cst.Call)
        and structure(node.func) == structure(layer.func)
        and len(loops_around(node)) > len(loops_around(product))
        for node in walk(other)
    )


def _comprehension(product: cst.BinaryOperation, group: cst.List | cst.Tuple) -> Fix | None:
    # In a class body, a comprehension cannot see the other attributes.
    in_class = any(isinstance(outer, cst.ClassDef) for outer in ancestors(product))
    if in_class or not isinstance(group, cst.List) or laid_out(group).lpar:
        return None
    whole: cst.CSTNode = group
    factors: list[cst.BaseExpression] = []
    while isinstance(outer := parent(whole), cst.BinaryOperation) and _is_product(outer):
        factors.append(outer.right if outer.left is whole else outer.left)
        whole = outer
    written = [source_of(each, with_parentheses=len(factors) > 1) for each in factors]
    taken = {node.value for node in walk(whole) if isinstance(node, cst.Name)}
    index, each = (
        next(name for n in count() if (name := stem + "_" * n) not in taken)
        for stem in ("_", "layer")
    )
    loop = f"for {index} in range({' * '.join(written)})"
    span, shell = span_of(whole), span_of(group)
    before = between(Span.at(span.line, span.column), shell)
    after = between(shell, Span.at(span.end_line, span.end_column))
    if (text_in(before, group) + text_in(after, group)).count("#") > loop.count("#"):
        return None
    first, *others = group.elements
    if others or isinstance(first, cst.StarredElement):
        edits = [Edit(before, f"[{each} {loop} for {each} in "), Edit(after, "]")]
    else:
        end = outer_span(first.value)
        rest = text_in(between(end, Span.at(shell.end_line, shell.end_column)), group)
        width = rest.index(",") + 1 if rest.lstrip(" \t").startswith(",") else 0
        if isinstance(laid_out(first).comma, cst.Comma) and not width:
            return None
        comma = Span(end.end_line, end.end_column, end.end_line, end.end_column + width)
        cuts = (Edit(side, "") for side in (before, after) if text_in(side, group))
        edits = [Edit(comma, f" {loop}"), *cuts]
    return Fix("Build each layer in a comprehension", tuple(edits), safe=False)
