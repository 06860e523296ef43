"""Guarded operations, and the same spellings on what is no graph value."""
import mxnet as mx
import numpy as np
from mxnet import nd
from mxnet.gluon import nn


def is_eager(api):
    return api is not mx.sym


class TestOfF(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if F is nd:
            return x / x.shape[1]
        return x / 2


class EqualityOfF(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if F == mx.ndarray:
            return x / x.shape[1]
        return x / 2


class NameOfF(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if "ndarray" in F.__name__:
            return x / x.shape[1]
        return x / 2


class EndOfTheNameOfF(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if F.__name__.endswith("ndarray"):
            return x / x.shape[1]
        return x / 2


class MemberOfF(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if hasattr(F, "array"):
            return x / x.shape[1]
        return x / 2


class TestInAHelper(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if is_eager(F):
            return x / x.shape[1]
        return x / 2


class TestOfTheType(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if isinstance(x, nd.NDArray):
            return x / x.shape[1]
        return x / 2


class NotASymbol(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if not isinstance(x, mx.sym.Symbol):
            return x / x.shape[1]
        return x / 2


class ExactType(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if type(x) is nd.NDArray:
            return x / x.shape[1]
        return x / 2


class NameOfTheType(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if type(x).__name__ == "NDArray":
            return x / x.shape[1]
        return x / 2


class TextOfF(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if "ndarray" in str(F):
            return x / x.shape[1]
        return x / 2


class HasAShape(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if hasattr(x, "shape"):
            return x / x.shape[1]
        return x / 2


class NotActive(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if not self._active:
            return x / x.shape[1]
        return x / 2


class EarlyReturn(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if F is mx.symbol:
            return x / 2
        return x / x.shape[1]


class StoredTest(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        eager = isinstance(x, nd.NDArray)
        return x / (x.shape[1] if eager else 2)


class Default(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x / getattr(x, "size", 4)


class Try(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        try:
            count = x.shape[1]
        except AttributeError:
            count = 2
        return x / count


class TestOfNone(nn.HybridBlock):
    def hybrid_forward(self, F, x, mask=None):
        if mask is not None:
            x = x * mask
        return x * 2


class FlagArgument(nn.HybridBlock):
    def hybrid_forward(self, F, x, double=True, offset=0):
        if double:
            offset += 1
        return x + offset


class ArraysOfNumpy(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.table = np.ones(2)

    def hybrid_forward(self, F, x):
        table = np.ones((2, 2))
        table[:, 0] += 1
        return x * float(table.T[0, 1]) * table.shape[0] * self.table.size


class ShapeOfTheParameterObject(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.weight = self.params.get("weight", shape=(2, 2))

    def hybrid_forward(self, F, x, weight):
        return F.dot(x, weight) / self.weight.shape[0]


class NdThatStaysOutside(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x * nd.ones(3).sum().asscalar()


class ListOfTensors(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        outputs = [x * 2]
        outputs += [x * 3]
        outputs[0] = F.relu(outputs[0])
        return outputs.copy() if outputs else x


class DictByPair(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        table = {(0, 1): x * 2}
        table[0, 2] = x * 3
        return table[0, 1] + table[0, 2]


class NumberPlusTensor(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        total = 1
        total += x
        return total


class PowerInPlace(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        y = x * 2
        y **= 2
        return y


class OutputOfASplit(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return F.split(x, num_outputs=2)[1]


class Pair(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return [x * 2, x * 3]


class _TakesAList(nn.HybridBlock):
    def hybrid_forward(self, F, items):
        items = items.copy()
        if items:
            items[0] = F.relu(items[0])
        items += [items[1] * 2]
        return F.concat(*items)


class ListFromAChild(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.pair, self.join = Pair(), _TakesAList()

    def hybrid_forward(self, F, x):
        pair = self.pair(x)
        pair += self.pair(x * 2)
        pair[0] = F.relu(pair[0])
        return self.join(pair)


class _TakesANumber(nn.HybridBlock):
    def hybrid_forward(self, F, x, count):
        count += 1
        if count > 2:
            return x * count
        return x * 2


class NumberFromAParent(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.child = _TakesANumber()

    def hybrid_forward(self, F, x):
        return self.child(x, 3)


class Remedies(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        rows = x.reshape((0, -1)).transpose()
        first = F.slice_axis(rows, axis=1, begin=0, end=1)
        chosen = F.where(x > 0, F.stop_gradient(x), F.zeros_like(x))
        halved = F.contrib.cond(x.sum() > 1, lambda: x / 2, lambda: F.identity(x))
        row = F.take(x, F.zeros(1)).expand_dims(0)
        return first, chosen, halved, row, F.shape_array(x)


class _Halves(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x, [x * 2, x * 3]


class CopiesWhatAChildReturned(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.child = _Halves()

    def hybrid_forward(self, F, x):
        first, rest = self.child(x)
        self.kept = rest.copy()
        return first
