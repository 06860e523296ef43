"""Which functions of a file may be part of a call cycle, judged from their text alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from mlint.analysis.outline import Function, Outline
from mlint.analysis.project import query
from mlint.analysis.words import qualifiers, words_in, words_of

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


@query()
def possible_cycles(outline: Outline) -> dict[Function, tuple[Function, ...]]:
    """For each outermost function that may recurse, all those that may be in its cycle."""
    named: dict[str, list[Function]] = {}
    for function in outline.functions:
        named.setdefault(function.name, []).append(function)
        if dispatcher := dispatcher_of(function):
            named.setdefault(dispatcher, []).append(function)
    names = frozenset(named)

    def mentioned(function: Function) -> Iterator[Function]:
        for name in sorted(names.intersection(words_of(function))):
            if name != function.name or function.text.count(name) > 1:
                yield from _meant(function, qualifiers(function.text, name), named[name])

    found: dict[Function, tuple[Function, ...]] = {}
    for component in cycles(outline.functions, mentioned):
        found.update(dict.fromkeys(component, tuple(component)))
    for function in outline.functions:
        if function.inner and function not in found and _has_inner_cycle(function):
            found[function] = (function,)
    return found


def dispatcher_of(function: Function) -> str:
    """`f` for a handler under `@f.register`."""
    registered = (d[-2] for d in function.decorators if len(d) > 1 and d[-1] == "register")
    return next(registered, "")


def _meant(user: Function, prefixes: set[str], namesakes: list[Function]) -> list[Function]:
    if not prefixes:
        return []
    methods = [function for function in namesakes if function.owner]
    meant = [function for function in namesakes if not function.owner] if "" in prefixes else []
    if user.owner and not prefixes.isdisjoint((user.receiver, "__class__", "type")):
        meant += [method for method in methods if method.owner is user.owner] or methods
    return meant + [method for method in methods if method.owner and method.owner.name in prefixes]


def _has_inner_cycle(function: Function) -> bool:
    texts: dict[str, str] = {}
    for name, text in function.inner:
        texts[name] = texts.get(name, "") + text
    if re.search(r"\.register\b", function.text):
        return True

    def mentioned(name: str) -> list[str]:
        used = words_in(texts[name]).intersection(texts)
        return [other for other in used if qualifiers(texts[name], other) - {"super"}]

    return any(cycles(texts, mentioned))
