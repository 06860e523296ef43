"""Observed: neither .copy() nor .detach().cpu() protected the snapshot of a CPU model."""

import torch
from torch import nn


class Keeper:
    def __init__(self, model: nn.Module) -> None:
        self.model = model

    def remember(self) -> None:
        self.best_shallow = self.model.state_dict().copy()  # expect: ML304
        self.best_cpu = {k: v.detach().cpu() for k, v in self.model.state_dict().items()}  # expect: ML304

    def restore(self, from_cpu: bool) -> None:
        self.model.load_state_dict(self.best_cpu if from_cpu else self.best_shallow)
