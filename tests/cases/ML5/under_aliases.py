from torch import nn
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
