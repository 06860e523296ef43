import numpy as np
import torch
from torch import nn


def load(array):
    return torch.from_numpy(array)


TABLE = np.zeros(3)
WEIGHTS = load(TABLE)


class FromAGlobal(nn.Module):
    def __init__(self):
        super().__init__()
        self.weights = WEIGHTS  # expect: ML301


class UnderAKeyword(nn.Module):
    def __init__(self, array):
        super().__init__()
        self.tables = {}
        self.tables.update(first=load(array))  # expect: ML301
