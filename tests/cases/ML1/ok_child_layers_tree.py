"""Observed: a layer tree with text names is walked to its leaves."""

class Layer:
    def __init__(self, name, *inner):
        self.name = name
        self._inner = inner

    def children(self):
        return iter(self._inner)


def layer_names(layer):
    yield layer.name
    for child in layer.children():
        yield from layer_names(child)
