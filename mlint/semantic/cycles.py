"""Which functions of a file may be part of a call cycle, judged without libcst."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from mlint.semantic.memo import query
from mlint.semantic.words import qualifiers, words_in, words_of
from mlint.syntax.outline import Function, Outline
from mlint.syntax.outlining.extents import functions_in
from mlint.syntax.sketch import last_word, nodes_in, sketch_of
from mlint.syntax.tidying import without_prose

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
    has_dispatch = "singledispatch" in outline.text
    for function in outline.functions:
        named.setdefault(function.name, []).append(function)
        if has_dispatch and (dispatcher := dispatcher_of(function)):
            named.setdefault(dispatcher, []).append(function)
    names = frozenset(named)

    spoken = {each: used for each in outline.functions if (used := _names_used(each, names))}

    def used_by(name: str) -> list[str]:
        return [other for each in named[name] for other in spoken.get(each, ())]

    in_cycles = {name for cycle in cycles(set().union(*spoken.values()), used_by) for name in cycle}

    def mentioned(function: Function, text: str) -> Iterator[Function]:
        for name in sorted(in_cycles.intersection(spoken.get(function, ()))):
            yield from _meant(function, qualifiers(text, name), named[name])
        if _calls_its_instance(function):
            yield function

    def referred_to(function: Function) -> Iterator[Function]:
        sketch = sketch_of(outline, function)
        references = _references(sketch.nodes)
        for name in references.keys() & {*sketch.values, *sketch.parameters, *sketch.imports}:
            references[name].discard("")  # A local hides the function of its name.
        for name in sorted(names.intersection(references)):
            yield from filter(likely.__contains__, _meant(function, references[name], named[name]))
        if _calls_its_instance(function):
            yield function

    # Bare names rule out most functions, and the text most others. Only a sketch knows locals.
    suspects = (each for each in outline.functions if each in spoken or each.name == "__call__")
    likely = _on_cycles({each: [*mentioned(each, each.text)] for each in suspects})
    likely = _on_cycles({each: [*mentioned(each, without_prose(each.text))] for each in likely})
    found: dict[Function, tuple[Function, ...]] = {}
    for component in cycles(likely, referred_to):
        found.update(dict.fromkeys(component, tuple(component)))
    for function in outline.functions:
        if function not in found and function.text.count("def ") > 1 and _has_inner_cycle(function):
            found[function] = (function,)
    return found


def _on_cycles(edges: dict[Function, list[Function]]) -> dict[Function, None]:
    edges = {each: others for each, others in edges.items() if others}
    found = cycles(edges, lambda function: filter(edges.__contains__, edges[function]))
    return dict.fromkeys(each for cycle in found for each in cycle)


def _names_used(function: Function, names: frozenset[str]) -> frozenset[str]:
    """Its own name counts only where it is neither defined nor asked of `super()`."""
    text, own = function.text, function.name
    uses = text.count(own) - 1
    used = names & words_of(function)
    return used if uses and uses > text.count(f"super().{own}") else used - {own}


def dispatcher_of(function: Function) -> str:
    """`f` for a handler under `@f.register`."""
    registered = (d[-2] for d in function.decorators if len(d) > 1 and d[-1] == "register")
    return next(registered, "")


def _calls_its_instance(function: Function) -> bool:
    return function.name == "__call__" and f"{function.receiver}(" in function.text


def _meant(user: Function, prefixes: set[str], namesakes: list[Function]) -> list[Function]:
    if not prefixes:
        return []
    methods = [function for function in namesakes if function.owner]
    meant = [function for function in namesakes if not function.owner] if "" in prefixes else []
    if user.owner and not prefixes.isdisjoint((user.receiver, "__class__", "type")):
        meant += [method for method in methods if method.owner is user.owner] or methods
    return meant + [method for method in methods if method.owner and method.owner.name in prefixes]


def _references(nodes: list[ast.AST]) -> dict[str, set[str]]:
    """What stands before each name that is read, as `qualifiers` gives it."""
    found: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.Name):
            found.setdefault(node.id, set()).add("")
        elif isinstance(node, ast.Attribute):
            base = node.value.func if isinstance(node.value, ast.Call) else node.value
            found.setdefault(node.attr, set()).add(last_word(base) or "?")
    return found


def _has_inner_cycle(function: Function) -> bool:
    if ".register" in function.text and "singledispatch" in function.outline.text:
        return True
    text = function.text.partition("def ")[2]
    inner = list(functions_in(text))
    inside = words_in(" ".join(rest for _, rest in inner))
    if len(inner) == text.count("def ") and inside.isdisjoint(name for name, _ in inner):
        return False
    bodies: dict[str, list[ast.AST]] = {}
    for node in sketch_of(function.outline, function).definitions:
        if not isinstance(node, ast.ClassDef):
            bodies.setdefault(node.name, []).extend(node.body)

    def referred_to(name: str) -> list[str]:
        references = _references(nodes_in(bodies[name]))
        return [other for other in references if other in bodies and references[other] != {"super"}]

    return any(cycles(bodies, referred_to))
