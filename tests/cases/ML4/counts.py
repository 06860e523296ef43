"""How many layers `__init__` makes: seven are too many, and six are not."""
from mxnet.gluon import nn

RATES = (1, 2, 4, 8, 16, 32)


def dense():
    return nn.Dense(2, in_units=2)


def stack(count):
    made = nn.HybridSequential()
    made.add(*(dense() for _ in range(count)))
    return made


class SixFromAGlobal(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        for rate in RATES:
            self.layers.add(dense())

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class SixAndOneMore(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        for rate in RATES:
            self.layers.add(dense())
        self.layers.add(dense())

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class SixFromAFactory(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = stack(2 * 3)

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class SevenFromAFactory(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = stack(len(RATES) + 1)

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class ThreeFromAClassConstant(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = stack(self.COUNT)

    COUNT = 3

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class SixInNestedLoops(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        for size in [1, 3]:
            for rate in range(1, 4):
                self.layers.add(dense())

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class FourAfterAFilter(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        for rate in range(8):
            if rate % 2:
                self.layers.add(dense())

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class AtMostTwoOptional(nn.HybridBlock):
    def __init__(self, wide=True, deep=True):
        super().__init__()
        self.layers = nn.HybridSequential()
        if wide:
            self.layers.add(dense())
        if deep:
            self.layers.add(dense())

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class FilledByAHelper(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = nn.HybridSequential()
        self.grow(7)

    def grow(self, count):
        for _ in range(count):
            self.layers.add(dense())

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class PlainList(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = []
        for _ in range(7):
            self.layers += [dense()]
            self.register_child(self.layers[-1])

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class NamedAttributes(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        for index in range(7):
            setattr(self, f"branch{index}", dense())

    def hybrid_forward(self, F, x):
        acc = x
        for index in range(7):
            acc = acc + getattr(self, f"branch{index}")(x)  # expect: ML401
        return acc


class SixChildren(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        for _ in range(6):
            self.register_child(dense())

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self._children.values():
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class SliceOfMany(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layers = stack(12)

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers[:6]:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class ConstructorArgument(nn.HybridBlock):
    def __init__(self, count=7):
        super().__init__()
        self.layers = stack(count)

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class ListFromTheCaller(nn.HybridBlock):
    def __init__(self, widths=(2,) * 7):
        super().__init__()
        self.layers = nn.HybridSequential()
        for width in widths:
            self.layers.add(nn.Dense(width, in_units=2))

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class CappedArgument(nn.HybridBlock):
    def __init__(self, count=9):
        super().__init__()
        self.layers = stack(min(count, 4))

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class ZippedWithThree(nn.HybridBlock):
    def __init__(self, count=9):
        super().__init__()
        self.layers = stack(count)

    def hybrid_forward(self, F, x):
        acc = x
        for layer, weight in zip(self.layers, (0.5, 0.3, 0.2)):
            acc = acc + weight * layer(x)  # opt-in: ML402
        return acc


class PastArgumentChecks(nn.HybridBlock):
    def __init__(self, count=7, kind="sum"):
        super().__init__()
        if count < 1:
            raise ValueError(count)
        if kind not in ("sum", "mean"):
            raise ValueError(kind)
        self.layers = stack(count)

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc
