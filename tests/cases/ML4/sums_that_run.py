"""Look-alikes of a failing sum, each with enough terms to fail if it could."""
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


class _Bank6(_Bank):
    def __init__(self):
        super().__init__(6)


class _Bank20(_Bank):
    def __init__(self):
        super().__init__(20)


class TermOnTheLeft(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = layer(x) + acc  # opt-in: ML402
        return acc


class ResidualChain(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(acc)
        return acc


class InputAddedBack(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = layer(acc) + x
        return acc


class ActivatedSum(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = F.relu(acc + layer(x))  # opt-in: ML402
        return acc


class DecayedSum(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = 0.9 * acc + layer(x)  # opt-in: ML402
        return acc


class Difference(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc - layer(x)  # opt-in: ML402
        return acc


class StartsFromZero(_Bank20):
    def hybrid_forward(self, F, x):
        acc = 0
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class StartsFromZeros(_Bank20):
    def hybrid_forward(self, F, x):
        acc = F.zeros_like(x)
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class StartsFromAProjection(_Bank20):
    def hybrid_forward(self, F, x):
        acc = F.tanh(x)
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class InputAddedLast(_Bank20):
    def hybrid_forward(self, F, x):
        acc = 0
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc + x


class BroadcastAdd(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = F.broadcast_add(acc, layer(x))  # opt-in: ML402
        return acc


class StartsFromACopy(_Bank20):
    def hybrid_forward(self, F, x):
        acc = F.identity(x)
        for layer in self.layers:
            acc = acc + layer(x)
        return acc


class CopiesOnEachPass(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = F.identity(acc) + layer(x)
        return acc


class SumIsNotReturned(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return F.relu(x)


class TermsReadOneActivation(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(F.relu(x))  # opt-in: ML402
        return acc


class TermsHaveNoGradient(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(F.stop_gradient(x))  # opt-in: ML402
        return acc


class SixTerms(_Bank6):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class EighthUseHasNoGradient(_Bank6):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc * (x > 0)


class TheSameLayerEachTime(_Bank3):
    def hybrid_forward(self, F, x):
        acc = x
        for _ in range(20):
            acc = acc + self.layers[0](x)  # opt-in: ML402
        return acc


class BranchesSummedFirst(_Bank20):
    def hybrid_forward(self, F, x):
        return x + F.add_n(*[layer(x) for layer in self.layers])  # opt-in: ML402


class BuiltinSumFromZero(_Bank20):
    def hybrid_forward(self, F, x):
        return sum([x] + [layer(x) for layer in self.layers])  # opt-in: ML402


class ConcatOfPlainBranches(_Bank20):
    def hybrid_forward(self, F, x):
        return F.concat(x, *[layer(x) for layer in self.layers])  # opt-in: ML402


class ConcatOfThreeResiduals(_Bank3):
    def hybrid_forward(self, F, x):
        return F.concat(*[x + layer(x) for layer in self.layers])  # opt-in: ML402


class AddNOfResiduals(_Bank20):
    def hybrid_forward(self, F, x):
        return F.add_n(*[x + layer(x) for layer in self.layers])  # opt-in: ML402


class ResidualsAsOutputs(_Bank20):
    def hybrid_forward(self, F, x):
        return [x + layer(x) for layer in self.layers]  # opt-in: ML402


class SourceMovesOn(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)
            x = F.relu(acc)
        return acc


class StopsEarly(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for index, layer in enumerate(self.layers):
            if index == 6:
                break
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class Foreach(_Bank3):
    def hybrid_forward(self, F, x):
        def step(item, acc):
            return item, acc + self.layers[0](x)

        return F.contrib.foreach(step, F.zeros((20, 1)), x)[1]


class ExclusiveBranches(_Bank20):
    def __init__(self, mode="first"):
        super().__init__()
        self.mode = mode

    def hybrid_forward(self, F, x):
        acc = x if self.mode == "first" else F.relu(x)
        for layer in self.layers:
            if self.mode != "first":
                acc = acc + layer(x)  # opt-in: ML402
        return acc * 2


class NotHybrid(nn.Block):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential()
        self.layers.add(*[dense() for _ in range(20)])

    def forward(self, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)
        return acc


class EachTermReadsACopy(_Bank20):
    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(F.identity(x))  # opt-in: ML402
        return acc
