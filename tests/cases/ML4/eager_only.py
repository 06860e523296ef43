"""Operations that a Symbol does not have."""
import mxnet as mx
from mxnet import nd
from mxnet.gluon import nn
from mxnet.ndarray import relu


def width(value):
    return value.shape[1]  # expect: ML403


class ShapeOfALayersOutput(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(2, in_units=2)

    def hybrid_forward(self, F, x):
        y = self.dense(x)
        return y.reshape((y.shape[0] * y.shape[1], 1))  # expect: ML403


class ShapeOfAFurtherArgument(nn.HybridBlock):
    def hybrid_forward(self, F, x, mask):
        return x / mask.size  # expect: ML403


class ShapeOfAParameter(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.weight = self.params.get("weight", shape=(2, 2))

    def hybrid_forward(self, F, x, weight):
        return F.dot(x, weight.T)  # expect: ML403


class InAFunction(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x / width(x)  # fails elsewhere


class InAMethod(nn.HybridBlock):
    def centre(self, F, value):
        return value - value.mean().asscalar()  # expect: ML403

    def hybrid_forward(self, F, x):
        return self.centre(F, x)


class InAnFString(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        print(f"got {x.shape}")  # expect: ML403
        return x * 2


class InAForeachBody(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        def step(row, state):
            return row / row.size, state  # expect: ML403

        return F.contrib.foreach(step, x, [])[0]


class OnOneBranch(nn.HybridBlock):
    def __init__(self, scaled=True):
        super().__init__()
        self.scaled = scaled

    def hybrid_forward(self, F, x):
        if self.scaled:
            return x / x.shape[1]  # expect: ML403
        return x * 2


class AfterTheGuardedBranch(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if F is nd:
            print(x.shape)
        return x / x.shape[1]  # expect: ML403


class CopyOfTheInput(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x.copy() * 2  # expect: ML403


class If(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        if F.max(x) > 1:  # expect: ML403
            return x / 2
        return x * 1


class While(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        while x.sum() > 1:  # expect: ML403
            x = x / 2
        return x


class Assert(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        assert x.min() >= 0  # expect: ML403
        return F.sqrt(x)


class Not(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x * 2 if not x.sum() else x * 3  # expect: ML403


class Or(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return F.broadcast_div(x, x.sum() or F.ones(1))  # expect: ML403


class BuiltinMax(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x * max(x.sum(), 1)  # expect: ML403


class AddInPlace(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.dense = nn.Dense(2, in_units=2)

    def hybrid_forward(self, F, x):
        out = self.dense(x)
        out += x  # expect: ML403
        return out


class ScaleTheInputInPlace(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        x *= 2  # expect: ML403
        return x


class SumFromZeroInPlace(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        total = 0
        for power in (1, 2):
            total += x**power  # expect: ML403
        return total


class InPlaceIsNotAlsoAFailingSum(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        acc = x
        for scale in range(2, 12):
            acc += x * scale  # expect: ML403
        return acc


class AssignARow(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        y = F.relu(x)
        y[0] = y[1]  # expect: ML403
        return y


class AssignAColumn(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        x[:, 0] = 0  # expect: ML403
        return x


class AddToAColumn(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        y = x * 1
        y[:, 0] += 1  # expect: ML403
        y[:, 1] = 0  # expect: ML403
        return y


class EllipsisIndex(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x[..., 0]  # expect: ML403


class NewAxis(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x[None]  # expect: ML403


class TensorIndex(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x[F.argmax(x, axis=1)]  # expect: ML403


class FullNameOfNd(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return mx.ndarray.softmax(x)  # expect: ML403


class ImportedFromNd(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return relu(x)  # expect: ML403


class NdReportedWhereItIsMade(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        noise = nd.random.normal(shape=(2, 2))  # expect: ML403
        noise = noise.clip(-1, 1) * 0.1
        return F.broadcast_add(x, noise)


class NdReturned(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x * 2, nd.zeros(1)  # expect: ML403


class NdFromInit(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.mean = nd.ones((2, 2))

    def hybrid_forward(self, F, x):
        return x - self.mean  # expect: ML403


class DataOfAParameter(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.weight = self.params.get("weight", shape=(2, 2))

    def hybrid_forward(self, F, x, weight):
        return F.dot(x, self.weight.data())  # expect: ML403


class OnlyInTheEagerApi(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return x * F.array([[1, 2], [3, 4]])  # expect: ML403
