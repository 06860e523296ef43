"""Queries on graphs with cycles and long chains, against a plain search."""

import random

import pytest

from mlint.base.deep_stack import run_on_deep_stack
from mlint.semantic.index import Index
from mlint.semantic.memo import Memo, lasting_query, memo, query
from mlint.syntax.outline import Outline


def asking(function):
    def run():
        with Memo(Outline("a.py", ""), Index()).activated():
            return function()

    return run_on_deep_stack(run)


def graph_of(seed):
    """A chain that is too long for the stack, with some links that lead anywhere."""
    chance = random.Random(seed)
    graph = {n: [n + 1] if n < 149 and chance.random() < 0.99 else [] for n in range(150)}
    for _ in range(seed % 12):
        graph[chance.randrange(150)].append(chance.randrange(150))
    return graph, chance.sample(range(150), 150)


def searched(graph, start):
    found = [start]
    for node in found:
        found += (each for each in dict.fromkeys(graph[node]) if each not in found)
    return frozenset(found)


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("kind", [query, lasting_query])
def test_the_fixed_point_is_the_same_in_any_order(kind, seed):
    graph, order = graph_of(seed)

    @kind(start=frozenset())
    def reached(node):
        return frozenset([node]).union(*map(reached, graph[node]))

    assert asking(lambda: [*map(reached, order)]) == [searched(graph, node) for node in order]


@pytest.mark.parametrize("seed", range(12))
def test_a_lasting_answer_knows_all_that_it_rests_on(seed):
    graph, order = graph_of(seed)

    @lasting_query()
    def look(node):
        memo().index.stamp(f"/nowhere/{node}")
        for each in graph[node]:
            look(each)

    def looked_at(node):
        look(node)
        return {int(path.rpartition("/")[2]) for path in memo().index.take_dependencies()}

    assert asking(lambda: [*map(looked_at, order)]) == [searched(graph, node) for node in order]


def test_an_exception_leaves_no_half_answer():
    faults = [ValueError]

    @query(start=0)
    def largest(node):
        found = max(node, largest((node + 1) % 120))
        if node == 70 and faults:
            raise faults.pop()
        return found

    def twice():
        with pytest.raises(ValueError):
            largest(0)
        return {largest(node) for node in range(120)}

    assert asking(twice) == {119}
