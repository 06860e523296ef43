"""Observed: with a clip norm of 1 the weight moved by 1/65536 instead of 1."""

import torch
from torch import nn


def update(weight: nn.Parameter) -> None:
    optimizer = torch.optim.SGD([weight], lr=1.0)
    scaler = torch.amp.GradScaler("cpu")
    scaler.scale(5 * weight.sum()).backward()
    nn.utils.clip_grad_norm_([weight], 1.0)  # expect: ML506
    scaler.step(optimizer)
    scaler.update()
