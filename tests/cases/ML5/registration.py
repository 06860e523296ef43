import copy
from collections import OrderedDict

import torch
from torch import nn


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)


class Hidden(nn.Module):
    def __init__(self, sizes, tasks):
        super().__init__()
        self.layers = [nn.Linear(n, n) for n in sizes]  # expect: ML503
        self.heads = {task: nn.Linear(2, 1) for task in tasks}  # expect: ML503
        self.stray_comma = (nn.Embedding(9, 2),)  # expect: ML503
        self.gains = [nn.Parameter(torch.ones(1)) for _ in sizes]  # expect: ML503
        self.by_name = OrderedDict()  # expect: ML503
        for task in tasks:
            self.by_name[task] = Block()
        blocks = []
        blocks += [Block()]
        self.blocks = blocks  # expect: ML503


class Registered(nn.Module):
    def __init__(self, sizes, given):
        super().__init__()
        self.layers = [nn.Linear(n, n) for n in sizes]
        self.layers = nn.ModuleList(self.layers)
        self.parts = [Block(), Block()]
        self.body = nn.Sequential(*self.parts)
        self.by_hand = [Block() for _ in sizes]
        for number, block in enumerate(self.by_hand):
            self.add_module(f"block{number}", block)
        self.first = Block()
        self.in_order = [self.first]
        self.stateless = [nn.ReLU(), nn.MaxPool2d(2)]
        self.teacher = [copy.deepcopy(given)]
        self.frozen = [Block()]

    def forward(self, x):
        self.frozen[0] = self.frozen[0].to(x.device)
        return self.frozen[0](x)


class NotAModule:
    def __init__(self):
        self.layers = [nn.Linear(2, 2)]


class Parameters(nn.Module):
    def __init__(self, device):
        super().__init__()
        self.moved = nn.Parameter(torch.ones(2)).to(device)  # expect: ML504
        self.on_gpu = nn.Parameter(torch.ones(2)).cuda()  # expect: ML504
        self.scaled = 0.1 * nn.Parameter(torch.ones(2))  # expect: ML504
        row = nn.Parameter(torch.ones(2))
        self.row = row.unsqueeze(0)  # expect: ML504
        self.inside = nn.Parameter(0.1 * torch.ones(2).to(device))
        self.filled = nn.Parameter(torch.ones(2)).requires_grad_(False)
        self.same = nn.Parameter(torch.ones(2)).float()


class Repeats(nn.Module):
    def __init__(self, depth):
        super().__init__()
        self.a = nn.ModuleList([Block()] * depth)  # expect: ML507
        self.b = nn.Sequential(*depth * [nn.Linear(2, 2), nn.ReLU()])  # expect: ML507
        self.c = nn.ModuleList([nn.ReLU()] * depth)
        tied = Block()
        self.d = nn.ModuleList([tied] * depth)


class BuildsLate(nn.Module):
    def forward(self, x):
        x = nn.Dropout(0.5)(x)  # expect: ML508
        x = Block().to(x.device)(x)  # expect: ML508
        if self.head is None:
            self.head = nn.Linear(x.shape[-1], 2)
        x = nn.Softmax(dim=1)(self.head(x))
        return nn.MSELoss()(self._normalized(x), x)

    def _normalized(self, x):
        norm = nn.BatchNorm1d(2)  # expect: ML508
        return norm(x)

    def grow(self):
        self.extra = nn.Linear(2, 2)


class ReplacesItsList(nn.Module):
    def __init__(self):
        super().__init__()
        self.inputs = []  # expect: ML503
        self.inputs.append(nn.Parameter(torch.ones(1)))

    def forward(self, x):
        self.inputs = [x]


class Watched(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)

    def watch(self, in_parallel):
        self.views = {"whole": nn.DataParallel(self) if in_parallel else self}

    def predict(self, x):
        return self.views["whole"](x)


class WeightsListedByHand(nn.Module):
    def __init__(self):
        super().__init__()
        self.stages = []
        weights = []
        for _ in range(3):
            stage = nn.Linear(2, 2)
            weights += list(stage.parameters())
            self.stages.append(stage)
        self.weights = nn.ParameterList(weights)

    def forward(self, x):
        return self.stages[0](x)
