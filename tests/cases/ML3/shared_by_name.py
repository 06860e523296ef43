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


def bag_of(array):
    return nn.EmbeddingBag.from_pretrained(load(array), freeze=False)  # expect: ML301


def either(table: np.ndarray | torch.Tensor):
    return torch.as_tensor(table)


class FromEitherKind(nn.Module):
    def __init__(self, checkpoint, array: np.ndarray):
        super().__init__()
        self.loaded = nn.Parameter(either(checkpoint["table"]))  # opt-in: ML305
        self.given = nn.Parameter(either(array))  # expect: ML301


class AmongOtherTargets:
    def __init__(self):
        self.tables,self.count={},0

    def add(self, key, array):
        self.tables[key] = load(array)  # expect: ML301
