"""Training only the first ensemble member moved the second member's weights too."""
import numpy as np
import torch as th
from torch import nn


def build_ensemble(start, size):
    members = []
    for _ in range(size):
        layer = nn.Linear(start.shape[1], start.shape[0], bias=False)
        layer.weight = nn.Parameter(th.from_numpy(start))  # expect: ML301
        members.append(layer)
    return members
