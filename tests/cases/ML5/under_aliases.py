from torch import nn
from torch import no_grad as frozen
from torch import reshape as arranged
from torch.nn import Linear as dense
from torch.nn.functional import mse_loss as distance


class Pooling(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.drop, self.weigh = nn.Dropout(0.5), dense(width, 1)

    def forward(self, x):
        return self.weigh(self.drop(x)).softmax(-1)  # expect: ML523


def channels_last(image):
    b, c, h, w = image.shape
    return arranged(image, (b, h, w, c))  # expect: ML522


def restored(weights, x_test, y_test):
    model = Pooling(4)
    model.load_state_dict(weights)
    return distance(model(x_test), y_test)  # expect: ML515


@frozen()
def hits(model, x_val, y_val):
    return (model(x_val).argmax(1) == y_val).sum()  # expect: ML515


def restored_for_helper(weights, x_val, y_val):
    model = Pooling(4)
    model.load_state_dict(weights)
    return hits(model, x_val, y_val)
