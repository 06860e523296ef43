"""Finds the cycles of any graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def cycles(
    starts: Iterable[_Node], successors: Callable[[_Node], Iterable[_Node]]
) -> Iterator[list[_Node]]:
    """The strongly connected components that hold a cycle, by Tarjan's algorithm."""
    order: dict[_Node, int] = {}
    low: dict[_Node, int] = {}  # of the nodes that are still on the stack
    stack: list[_Node] = []
    loops: set[_Node] = set()
    walks: list[tuple[_Node, Iterator[_Node], int]] = []

    def enter(node: _Node) -> None:
        order[node] = low[node] = len(order)
        walks.append((node, iter(successors(node)), len(stack)))
        stack.append(node)

    for start in starts:
        if start not in order:
            enter(start)
        while walks:
            node, rest, height = walks[-1]
            for successor in rest:
                if successor not in order:
                    enter(successor)
                    break
                if successor == node:
                    loops.add(node)
                low[node] = min(low[node], low.get(successor, low[node]))
            else:
                walks.pop()
                if low[node] < order[node]:
                    low[walks[-1][0]] = min(low[walks[-1][0]], low[node])
                    continue
                component = stack[height:]
                del stack[height:]
                for member in component:
                    del low[member]
                if len(component) > 1 or node in loops:
                    yield component
