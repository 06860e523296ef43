from collections.abc import Sequence

try:
    from graphs import Vertex
except ImportError:
    Vertex = "Vertex"


def count_vertices(value):
    if isinstance(value, Vertex):
        return 1
    if isinstance(value, Sequence):
        return sum(count_vertices(each) for each in value)  # expect: ML101
    return 0
