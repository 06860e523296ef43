"""Normalize a batch to unit spread, with a momentum of 0.8."""
import torch
from torch import nn

norm = nn.BatchNorm2d(1, 0.8)
batch = torch.tensor([-0.1, 0.1]).reshape(2, 1, 1, 1)
print("momentum:", norm.momentum)
print(f"spread: {norm(batch).std(correction=0):.2f}")
