"""Casts that must copy, and conversions that come by an unusual way."""

import numpy as np
import torch
from torch import nn

KERNEL = np.array([[1, 0], [0, -1]])
SCALES = np.array([0.5, 2.0])
SINGLES = np.ones(2, dtype="float32")


class KnownTypes(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.a = nn.Parameter(torch.from_numpy(KERNEL).float())
        self.b = nn.Parameter(torch.FloatTensor(SCALES / 10))
        self.c = nn.Parameter(torch.from_numpy(SCALES).to(torch.float32))
        self.d = nn.Parameter(torch.as_tensor(SINGLES, dtype=torch.double))
        self.e = nn.Parameter(torch.from_numpy(SINGLES).float())  # expect: ML301
        self.f = nn.Parameter(torch.from_numpy(KERNEL).long())  # expect: ML301
        self.steps, self.halves = np.arange(size), np.full(size, 0.5)
        self.i = torch.FloatTensor(self.steps), torch.FloatTensor(self.halves)
        self.shares = np.ones(size)
        self.g = torch.from_numpy(self.shares).float()
        self.h = torch.from_numpy(self.shares).double()  # expect: ML301


class ReplacesItsArray:
    def __init__(self, size, given):
        self.flags = np.zeros(size, dtype=np.float32)
        self.flags[0] = 1
        self.flags = torch.from_numpy(self.flags)  # opt-in: ML305
        self.given = given
        self.given = torch.from_numpy(self.given)  # expect: ML301


class Convert:
    @staticmethod
    def tensor(array):
        return torch.from_numpy(array)


def mapped(tables):
    first = nn.Parameter(Convert.tensor(tables[0]))  # expect: ML301
    return first, [nn.Parameter(t) for t in map(torch.from_numpy, tables)]  # expect: ML301


def one_array_each(layers):
    arrays = [np.zeros(3) for _ in layers]
    for layer, array in zip(layers, arrays):
        layer.weight.data = torch.from_numpy(array)  # expect: ML302


def as_array(value):
    if isinstance(value, torch.Tensor):
        value = value.detach().cpu()
    return np.asarray(value)


def for_logging(waveform):
    samples = as_array(waveform)
    samples /= np.abs(samples).max()  # expect: ML303
    return samples


def never_a_tensor(values):
    samples = np.asarray(values)
    samples /= 2
    return samples


def to_numpy(tensor):
    return tensor.detach().cpu().numpy()


def picture(tensor):
    pixels = to_numpy(tensor)
    pixels *= 255  # expect: ML303
    return pixels


def weight_history(net, optimizer):
    history = []
    for _ in range(9):
        optimizer.step()
        history.append(to_numpy(net.fc.weight))  # expect: ML304
        history.append(to_numpy(net.fc.weight).copy())
    return history
