"""A helper converts by the type that it is given, so only some of its branches count."""

import numpy as np
import pandas as pd
import torch
from torch import nn


def wrap(data):
    if isinstance(data, (list, tuple)):
        return torch.tensor(data)
    return torch.from_numpy(np.array(data))


class Gate(nn.Module):
    def __init__(self, start):
        super().__init__()
        self.fixed = nn.Parameter(wrap([1.0]))
        self.given = nn.Parameter(wrap(start))  # expect: ML302


def from_table(data):
    if isinstance(data, pd.DataFrame):
        return torch.as_tensor(data.values)
    return torch.tensor(data)


def doubled(angles):
    result = from_table(angles)
    result *= 2
    return result


def doubled_prices(prices: pd.DataFrame):
    result = from_table(prices)
    result *= 2  # expect: ML303
    return result, prices


def tensor_if_numeric(data):
    if data.dtype.kind == "f":
        return torch.from_numpy(data)
    return data


class Sampler:
    def draw(self, size):
        weights = tensor_if_numeric(np.ones(size))
        self.weights = weights  # opt-in: ML305
