"""Checkpoint each of three layers."""
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

layers = [nn.Linear(3, 3) for _ in range(3)]
x = torch.ones(1, 3, requires_grad=True)
for layer in layers:
    x = checkpoint(lambda h, *, layer=layer: layer(h).tanh(), x, use_reentrant=True)
x.sum().backward()
print("layers with a gradient:", sum(each.weight.grad is not None for each in layers))
