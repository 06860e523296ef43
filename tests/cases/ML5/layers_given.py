"""Layers and their classes that come through arguments, defaults, copies and helpers."""

import copy

import torch
import torch.nn.functional as F
from torch import nn


def clones(module, count):
    return [copy.deepcopy(module) for _ in range(count)]


def conv(channels, norm_layer=nn.BatchNorm2d, act=nn.LeakyReLU):
    return nn.Sequential(
        nn.Conv2d(channels, channels, 3),
        norm_layer(channels, 0.8),  # expect: ML509
        act(True),  # expect: ML509
    )


def named_arguments(width, kernel_size, stride, padding, dilation, dropout, momentum=0.9):
    return [
        nn.Conv2d(width, width, kernel_size, padding),  # expect: ML509
        nn.Conv2d(width, width, kernel_size, padding, stride),  # expect: ML509
        nn.Conv2d(width, width, stride, stride),
        nn.Conv2d(width, width, 3, 1, dilation, dilation),
        nn.Conv2d(width, width, 3, stride, dilation, dilation=dilation),
        nn.BatchNorm2d(width, momentum),  # expect: ML509
        nn.LSTM(width, width, 2, dropout),  # expect: ML509
    ]


class Residual(nn.Module):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def forward(self, x):
        return x + self.inner(x)


class BuiltByHelper(nn.Module):
    def __init__(self):
        super().__init__()
        self._build()

    def _build(self):
        self.fc = nn.Linear(2, 2)


class Hidden(nn.Module):
    def __init__(self, layer, depth, unseen, block=nn.Linear):
        super().__init__()
        self.copies = [copy.deepcopy(layer) for _ in range(depth)]  # expect: ML503
        self.clones = clones(nn.Linear(2, 2), depth)  # expect: ML503
        self.blocks = [block(4, 4) for _ in range(depth)]  # expect: ML503
        self.unseen = [unseen(4) for _ in range(depth)]  # expect: ML503
        self.not_layers = [unseen(n) for n in range(depth)]
        self.wrapped = [Residual(nn.Linear(2, 2)) for _ in range(depth)]  # expect: ML503
        self.built = [BuiltByHelper(), BuiltByHelper()]  # expect: ML503
        self.slots = [None] * depth  # expect: ML503
        self.by_task = {task: [] for task in range(depth)}  # expect: ML503
        for n in range(depth):
            self.slots[n] = conv(2)
            self.by_task[n].append(nn.Linear(2, 2))
        self.filled = [nn.Parameter(torch.empty(2)) for _ in range(depth)]  # expect: ML503
        for each in self.filled:
            nn.init.zeros_(each)
        norm = nn.utils.weight_norm if depth else nn.utils.spectral_norm
        self.normed = [norm(nn.Linear(2, 2)), norm(nn.Linear(2, 2))]  # expect: ML503
        self.shared = nn.Linear(2, 2)
        self.paths = [nn.Sequential(self.shared, nn.ReLU()), Residual(self.shared)]

    def forward(self, x):
        for layer in (*self.copies, *self.unseen):
            x = layer(x)
        return x


class Chain(nn.Module):
    def __init__(self, *stages):
        super().__init__()
        self.stages = stages  # expect: ML503


Chain(nn.Linear(2, 2), nn.Linear(2, 2))


class Committee(nn.Module):
    def __init__(self, members: list[nn.Module], teacher: nn.Module):
        super().__init__()
        self.members = list(members)  # expect: ML503
        self.teacher = [teacher]


def trunk(kind):
    if kind == "one":
        return nn.Linear(4, 2)
    return nn.Linear(4, 8), nn.Linear(8, 2)


class FromAFactory(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.trunk = trunk(kind)


class Repeats(nn.Module):
    def __init__(self, given, unseen, depth, block=nn.Linear):
        super().__init__()
        self.a = nn.Sequential(*[block(4, 4)] * depth)  # expect: ML507
        self.b = nn.ModuleList([unseen(4)] * depth)  # expect: ML507
        self.c = nn.ModuleList([copy.deepcopy(given)] * depth)  # expect: ML507
        self.d = nn.ModuleList([conv(2)] * depth)  # expect: ML507
        self.e = nn.ModuleList([Residual(self.a)] * depth)
        self.sizes = [unseen(4)] * depth


class Weights(nn.Module):
    def __init__(self, device):
        super().__init__()
        self.device = device
        self.form = self.moved(3)  # expect: ML504
        self.scaled = self.plain(3) * 0.1  # expect: ML504
        self.kept = self.plain(3)
        self.twice = self.kept * 2
        self.there = nn.Parameter(torch.ones(2, device=device)).to(device)
        self.latest = nn.Parameter(torch.zeros(2)).to(device)

    def moved(self, size):
        return nn.Parameter(torch.ones(size)).to(self.device)

    def plain(self, size):
        return nn.Parameter(torch.ones(size))

    def forward(self, x):
        self.latest = x @ self.form
        return self.latest


def freeze(model):
    for name, weight in model.state_dict().items():
        weight.requires_grad = False  # expect: ML505
    for weight in model.state_dict(keep_vars=True).values():
        weight.requires_grad = False
    for parameter in model.parameters():
        parameter.data.requires_grad = False  # expect: ML505
    table = torch.zeros(4).float()
    table.require_grad = False
    return F.relu(table)
