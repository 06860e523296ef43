"""Observed: all four layers were in parameters() although each starts in a plain container."""

from torch import nn


class Holder(nn.Module):
    def __init__(self, parts):
        super().__init__()
        self.parts = nn.ModuleDict(parts)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.rebound = []
        self.rebound.append(nn.Linear(2, 2, bias=False))
        self.rebound = nn.ModuleList(self.rebound)

        self.stage_list = [nn.Linear(2, 2, bias=False)]
        self.stages = nn.Sequential(*self.stage_list)

        self.by_hand = [nn.Linear(2, 2, bias=False)]
        for index, layer in enumerate(self.by_hand):
            self.add_module(str(index), layer)

        self.handed_over = {"price": nn.Linear(2, 2, bias=False)}
        self.holder = Holder(self.handed_over)
