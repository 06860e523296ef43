"""Ways to start a sum from a value that its terms read again."""
import functools
import operator

from mxnet.gluon import nn


def dense():
    return nn.Dense(2, in_units=2)


class _Bank(nn.HybridBlock):
    def __init__(self, count):
        super().__init__()
        self.layers = nn.HybridSequential()
        for _ in range(count):
            self.layers.add(dense())


class _Bank3(_Bank):
    def __init__(self):
        super().__init__(3)


class _Bank4(_Bank):
    def __init__(self):
        super().__init__(4)


class _Bank6(_Bank):
    def __init__(self):
        super().__init__(6)


class _Bank7(_Bank):
    def __init__(self):
        super().__init__(7)


class _Bank9(_Bank):
    def __init__(self):
        super().__init__(9)


class SevenTerms(_Bank7):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class StartsFromAnAdd(_Bank9):
    def hybrid_forward(self, F, x, y):
        acc = x + y
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class Intermediate(_Bank9):
    def hybrid_forward(self, F, x):
        hidden = F.relu(x)
        acc = hidden
        for layer in self.layers:
            acc = acc + 0.1 * F.tanh(layer(hidden))  # expect: ML401
        return acc


class ArgumentRebound(_Bank9):
    def hybrid_forward(self, F, x):
        source = x
        for layer in self.layers:
            term = layer(source)  # expect: ML401
            x = x + term
        return x


class TupleAlias(_Bank9):
    def hybrid_forward(self, F, x):
        acc, source = x, x
        for layer in self.layers:
            acc = acc + layer(source)  # expect: ML401
        return acc


class TwoUsesOnEachPass(_Bank4):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x) * x  # expect: ML401
        return acc


class OneMoreUseElsewhere(_Bank6):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc * x


class AlsoAnOutput(_Bank6):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc, x


class OperatorByKeyword(_Bank9):
    def hybrid_forward(self, api, x):
        acc = x
        for layer in self.layers:
            acc = api.elemwise_add(rhs=layer(x), lhs=acc)  # expect: ML401
        return acc


class BuiltinSum(_Bank9):
    def hybrid_forward(self, F, x):
        return sum([layer(x) for layer in self.layers], x)  # expect: ML401


class Reduce(_Bank9):
    def hybrid_forward(self, F, x):
        return functools.reduce(lambda acc, layer: acc + layer(x), self.layers, x)  # expect: ML401


class ReduceOverAList(_Bank9):
    def hybrid_forward(self, F, x):
        terms = [x]
        for layer in self.layers:
            terms.append(layer(x))  # expect: ML401
        return functools.reduce(operator.add, terms)


class Map(_Bank9):
    def hybrid_forward(self, F, x):
        return sum(map(lambda layer: layer(x), self.layers), x)  # expect: ML401


class While(_Bank9):
    def hybrid_forward(self, F, x):
        acc, index = x, 0
        while index < len(self.layers):
            acc = acc + self.layers[index](x)  # expect: ML401
            index += 1
        return acc


class NestedLoops(_Bank3):
    def hybrid_forward(self, F, x):
        acc = x
        for row in range(3):
            for column in range(3):
                acc = acc + x * (3 * row + column)  # expect: ML401
        return acc


class InAMethod(_Bank9):
    def mix(self, value):
        acc = value
        for layer in self.layers:
            acc = acc + layer(value)  # expect: ML401
        return acc

    def hybrid_forward(self, F, x):
        return self.mix(x)


class InAClosure(_Bank9):
    def hybrid_forward(self, F, x):
        acc = x

        def add(layer):
            nonlocal acc
            acc = acc + layer(x)  # expect: ML401

        for each in self.layers:
            add(each)
        return acc


class UnrolledAtTheEighthUse(_Bank9):
    def hybrid_forward(self, F, x):
        acc = x + self.layers[0](x) + self.layers[1](x)
        acc = acc + self.layers[2](x) + self.layers[3](x)
        acc = acc + self.layers[4](x) + self.layers[5](x)
        acc = acc + self.layers[6](x)  # expect: ML401
        return acc + self.layers[7](x)


class ConcatOfResiduals(_Bank4):
    def hybrid_forward(self, F, x):
        return F.concat(*[x + layer(x) for layer in self.layers])  # expect: ML401


class SumOfResiduals(_Bank4):
    def hybrid_forward(self, F, x):
        return sum(x + layer(x) for layer in self.layers)  # expect: ML401


class CopyOfEachTerm(_Bank9):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + F.identity(layer(x))  # expect: ML401
        return acc


class CopyForEveryUse(_Bank9):
    def hybrid_forward(self, F, x):
        x = F.identity(x)
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class ItemOfASplit(_Bank9):
    def hybrid_forward(self, F, x):
        left, right = F.split(F.concat(x, x), num_outputs=2)
        acc = left
        for layer in self.layers:
            acc = acc + layer(left)  # expect: ML401
        return acc * right


class Parameter(_Bank9):
    def __init__(self):
        super().__init__()
        self.prior = self.params.get("prior", shape=(2, 2))

    def hybrid_forward(self, F, x, prior):
        acc = prior
        for layer in self.layers:
            acc = acc + layer(prior) * x  # expect: ML401
        return acc


class OnOneBranch(_Bank9):
    def __init__(self, residual=True, frozen=False):
        super().__init__()
        self.residual, self.frozen = residual, frozen

    def hybrid_forward(self, F, x):
        acc = F.zeros_like(x)
        if self.residual:
            acc = x
        for layer in self.layers:
            if not self.frozen:
                acc = acc + layer(x)  # expect: ML401
        return acc
