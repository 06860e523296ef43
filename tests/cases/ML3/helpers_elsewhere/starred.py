import numpy as np

from .tools.convert import *


def halve(tensor):
    tensor /= 2


class Scaler:
    def __init__(self, scale):
        self.scale = as_view(scale)  # expect: ML301

    def __call__(self, image: np.ndarray):
        tensor = as_view(image)
        halve(tensor)  # expect: ML303
        return tensor
