"""Observed: the best epoch had weight 2, but restoring the snapshot left the last epoch's 4."""

import torch
from torch import nn


def fit(model: nn.Linear, scores: list[float]) -> None:
    optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
    lowest, best = float("inf"), {}
    for score in scores:
        optimizer.zero_grad()
        (-model.weight.sum()).backward()
        optimizer.step()
        if score < lowest:
            lowest = score
            best = model.state_dict()  # expect: ML304
    model.load_state_dict(best)
