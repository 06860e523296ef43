"""Snippets with no imports, no base class or no `__init__`."""


class Incident(HybridBlock):
    def __init__(self, kernel_sizes=[3, 3, 3, 3]):
        super().__init__()
        with self.name_scope():
            self.net = gluon.nn.HybridSequential()
            for size in kernel_sizes:
                self.net.add(gluon.nn.Conv2D(32, kernel_size=size, padding=1))

    def hybrid_forward(self, F, input):
        x = input
        for conv in self.net:
            x = x + conv(input)  # expect: ML401
        return x


class Three(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        self.layers.add(nn.Dense(2), nn.Dense(2), nn.Dense(2))

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class FilledByItsUser(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class GrownByItsUser(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        self.layers.add(nn.Dense(2))

    def grow(self, layer):
        self.layers.add(layer)

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class UnknownBase(Backbone):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class UnknownWhile(Backbone):
    def hybrid_forward(self, F, x):
        acc, done = x, 0
        while done < self.count:
            acc = acc + self.layers[done](x)  # expect: ML401
            done += 1
        return acc


class UnknownLayers(Backbone):
    def hybrid_forward(self, F, x):
        out = self.body(x)
        out += x  # expect: ML403
        return nd.relu(out)  # expect: ML403


class UnknownTest(Backbone):
    def hybrid_forward(self, F, x):
        if is_imperative(F):
            return x / x.shape[1]
        return x


class UnknownResult(Backbone):
    def hybrid_forward(self, F, x):
        return x / describe(x).size


class EagerByContract(Backbone):
    def hybrid_forward(self, F, x):
        assert F is nd
        return x / x.shape[1]


def hybrid_forward(self, F, x):
    return reduce(lambda acc, layer: acc + layer(x), self.layers, x)  # expect: ML401
