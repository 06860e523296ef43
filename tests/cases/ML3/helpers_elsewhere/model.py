from torch import nn

from . import tools
from .tools import as_copy, to_tensor
from .tools.convert import Converting


class Net(Converting):
    def __init__(self, weights, bias, scale, shift):
        super().__init__()
        self.weights = nn.Parameter(to_tensor(weights))  # expect: ML301
        self.bias = nn.Parameter(as_copy(bias))
        self.scale = tools.to_tensor(scale)  # expect: ML301
        self.register_buffer("shift", self.convert(shift))  # expect: ML301


def normalized(image):
    tensor = to_tensor(image)
    tensor /= 255  # expect: ML303
    return tensor


def through_two_files(self, array):
    from .tools.wrappers import as_floats

    return nn.Parameter(as_floats(array))  # expect: ML301


class History:
    def __init__(self):
        self.frames = []

    def remember(self, frame):
        self.frames.insert(0, to_tensor(frame))  # expect: ML301
