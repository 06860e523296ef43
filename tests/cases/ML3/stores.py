"""Places that keep a tensor on an array."""

import functools

import numpy as np
import pandas as pd
import torch
from torch import nn

TABLE = np.ones(3)


@functools.cache
def cached_grid(size):
    return np.zeros(size)


def fresh_grid(size):
    return np.arange(size) / size


class Head(nn.Module):
    def __init__(self, weight):
        super().__init__()
        self.weight = nn.Parameter(weight)


class Borrowed(nn.Module):
    def __init__(self, array, frame: pd.DataFrame, estimator, path, maybe=None):
        super().__init__()
        self.a = nn.Parameter(torch.from_numpy(TABLE))  # expect: ML301
        self.b = nn.Parameter(torch.from_numpy(frame.values).float())  # expect: ML301
        self.c = nn.Parameter(torch.as_tensor(frame.to_numpy()))  # expect: ML301
        self.d = nn.Parameter(torch.from_numpy(estimator.coef_.T))  # expect: ML301
        self.e = nn.Parameter(torch.from_numpy(np.load(path, mmap_mode="r")))  # expect: ML301
        self.f = nn.Parameter(data=torch.from_numpy(array.astype("f", copy=False)))  # expect: ML301
        self.g = nn.Embedding(3, 3, _weight=torch.from_numpy(array))  # expect: ML301
        self.h = {"first": torch.from_numpy(array[0])}  # expect: ML301
        self.i = torch.from_numpy(maybe) if maybe is not None else None  # expect: ML301
        self.j = nn.Parameter(torch.FloatTensor(np.asarray(array)))  # expect: ML301
        self.k = nn.Parameter(torch.from_numpy(cached_grid(3)))  # expect: ML301
        self.l = Head(torch.from_numpy(array))  # expect: ML301
        self.m = nn.Parameter(torch.from_numpy(array).mul_(2))  # expect: ML301  # expect: ML303
        self.n = nn.CrossEntropyLoss(weight=torch.from_numpy(array))  # expect: ML301
        first, second = torch.from_numpy(array).chunk(2)
        self.register_buffer(name="o", tensor=second)  # expect: ML301
        if isinstance(maybe, np.ndarray):
            self.p = nn.Parameter(torch.as_tensor(maybe))  # expect: ML301


class Private(nn.Module):
    def __init__(self, array, path, load):
        super().__init__()
        self.a = nn.Parameter(torch.from_numpy(array.copy()))  # expect: ML302
        self.b = nn.Parameter(torch.from_numpy(np.load(path)["w"]))  # expect: ML302
        self.c = nn.Parameter(torch.from_numpy(load(path)))  # expect: ML302
        self.d = nn.Parameter(torch.from_numpy(array[array > 0]))  # expect: ML302
        self.e = nn.Parameter(torch.from_numpy(array.flatten()))  # expect: ML302
        self.register_buffer("f", torch.from_numpy(fresh_grid(3)))  # expect: ML302
        self.g = nn.Parameter(torch.from_numpy(array * 2).float())  # opt-in: ML305
        self.h = torch.from_numpy(np.zeros(3))  # opt-in: ML305
        self.i = nn.Parameter(torch.as_tensor(array))  # opt-in: ML305
        table = np.zeros((2, 3))
        table[0] = 1
        self.j = nn.Parameter(torch.from_numpy(table[0]))  # expect: ML302
        self.k = nn.Parameter(torch.from_numpy(table[1]))  # expect: ML302


class Copied(nn.Module):
    def __init__(self, array, order):
        super().__init__()
        self.a = nn.Parameter(torch.tensor(array))
        self.b = nn.Parameter(torch.from_numpy(array).cuda())
        self.c = nn.Parameter(torch.from_numpy(array).to("cuda:0"))
        self.d = nn.Parameter(torch.from_numpy(array).to(torch.float32, copy=True))
        self.e = nn.Parameter(torch.from_numpy(array)[[0, 1]])
        self.f = nn.Parameter(torch.stack([torch.from_numpy(row) for row in array]))
        self.g = nn.Parameter(torch.as_tensor([array]))
        self.h = nn.Parameter(torch.asarray(np.asarray(array), copy=True))
        self.i = torch.from_numpy(array)
        self.i = self.i / self.i.sum()
        self.j = torch.zeros(3, 3)
        self.j[0] = torch.from_numpy(array)
        self.k = torch.from_numpy(array).shape
        self.a.data.set_(torch.from_numpy(array))
        pair = {"shared": torch.from_numpy(array), "own": torch.ones(1)}
        self.l = nn.Parameter(pair["own"])


class Replay:
    def __init__(self):
        self.frames, self.by_name = [], {}

    def add(self, frame, reward):
        self.frames.append((torch.from_numpy(frame), reward))  # expect: ML301
        self.by_name[reward] = torch.from_numpy(frame)  # expect: ML301


def twice(first, second):
    start = np.random.rand(3)
    first.weight = nn.Parameter(torch.from_numpy(start))  # expect: ML301
    second.weight = nn.Parameter(torch.from_numpy(start))  # expect: ML301


def either(layer, frozen):
    start = np.random.rand(3)
    if frozen:
        layer.register_buffer("weight", torch.from_numpy(start))  # expect: ML302
    else:
        layer.weight = nn.Parameter(torch.from_numpy(start))  # expect: ML302


def made_once(layers):
    start = np.random.rand(3)
    for layer in layers:
        layer.weight = nn.Parameter(torch.from_numpy(start))  # expect: ML301


def refilled(camera):
    frames, scratch = [], np.empty(3)
    for _ in range(3):
        scratch[:] = camera.read()
        frames.append(torch.from_numpy(scratch))  # expect: ML301
    return frames


def made_each_time(camera):
    frames = []
    for _ in range(3):
        scratch = np.empty(3)
        scratch[:] = camera.read()
        frames.append(torch.from_numpy(scratch))
    return frames


def filled_dict(model, arrays):
    state = {}
    for name, array in zip(model.state_dict(), arrays):
        state[name] = torch.from_numpy(array)
    model.load_state_dict(state, strict=False, assign=True)  # expect: ML301


class SameTestTwice:
    def copied_under_it(self, steps):
        is_given = steps is not None
        if is_given:
            steps = np.array(steps)
        if is_given:
            self.steps = torch.from_numpy(steps)  # opt-in: ML305

    def copied_under_its_opposite(self, steps, keep):
        if not keep:
            steps = np.array(steps)
        if keep:
            self.steps = torch.from_numpy(steps)  # expect: ML301

    def changed_in_between(self, steps, keep):
        if keep:
            steps = np.array(steps)
        keep = self.wanted
        if keep:
            self.steps = torch.from_numpy(steps)  # expect: ML301


class TwoResultsOfOneHelper:
    def tables(self):
        return torch.from_numpy(np.zeros(3)), torch.from_numpy(np.zeros(3))

    def one_table_twice(self):
        table = np.zeros(3)
        return torch.from_numpy(table), torch.from_numpy(table)

    def keep_both(self):
        rows, columns = self.tables()
        self.rows = rows  # opt-in: ML305
        self.columns = columns  # opt-in: ML305

    def keep_twins(self):
        rows, columns = self.one_table_twice()
        self.rows = rows  # expect: ML301
        self.columns = columns  # expect: ML301


def in_either_form(data, wants_tensor):
    return torch.from_numpy(data) if wants_tensor else data


class KeepsAnArray:
    def prepared(self, data) -> np.ndarray:
        return in_either_form(data, wants_tensor=False)

    def keep(self, data):
        self.data = self.prepared(data)


class KeepsWeights(nn.Module):
    def __init__(self, weights):
        super().__init__()
        self.register_buffer("weights", weights)


def weighted_loss(weights):
    return KeepsWeights(torch.as_tensor(weights))  # opt-in: ML305
