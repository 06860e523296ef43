"""When MXNet's backward pass for a graph has a cycle in it.

The gradients of a value with many uses are summed in a chain, last use first, and each is made to
wait for the sum so far. An add has no backward node: its gradient is that of its *anchor*, the node
at the end of the run of adds that it is part of. So the anchor of an add is made to wait for the
later uses of the add's operand, and one of those that feeds the anchor waits for it in turn.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mlint.domains.mxnet.values import GraphEdge, GraphNode


@dataclass(frozen=True)
class GradientCycle:
    """It closes only if `uses` are enough to be chained."""

    uses: list[GraphEdge]  # all of one value's
    add: GraphEdge
    waiting: list[GraphEdge]  # the later uses that feed the add's anchor


def gradient_cycles(outputs: list[GraphNode]) -> Iterator[GradientCycle]:
    """At most one for each value."""
    order = post_order(outputs)
    place = {node: index for index, node in enumerate(order)}
    consumers: dict[GraphNode, list[tuple[GraphNode, GraphEdge]]] = {
        output: [] for output in outputs
    }
    anchors: dict[GraphNode, GraphNode] = {}
    for node in reversed(order):
        if node not in consumers:
            continue  # No gradient reaches it.
        passes_on = node.is_add and len(consumers[node]) == 1
        anchors[node] = anchors[consumers[node][0][0]] if passes_on else node
        for use in reversed(node.operands):
            if use.has_gradient:
                consumers.setdefault(use.value, []).append((node, use))

    for latest_first in consumers.values():
        edges = latest_first[::-1]
        for (node, use), (following, _) in pairwise(edges):
            # In a post-order, what lies between an add and its anchor is what feeds the anchor.
            first, last = place[node], place[anchors[node]]
            if place[following] <= last and anchors[following] is not anchors[node]:
                waiting = [later for each, later in edges if first < place[each] <= last]
                yield GradientCycle([each for _, each in edges], use, waiting)
                break


def post_order(outputs: list[GraphNode]) -> list[GraphNode]:
    order: list[GraphNode] = []
    seen: set[GraphNode] = set()
    pending = [(output, False) for output in reversed(outputs)]
    while pending:
        node, is_done = pending.pop()
        if is_done:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            pending += [(use.value, False) for use in reversed(node.operands)]
    return order
