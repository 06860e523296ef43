"""Add a heavy L1 penalty to a loss that is already 0."""
import torch
import torch.nn.functional as F
from torch import nn

model = nn.Linear(1, 1, bias=False)
penalty = sum(weight.abs().sum() for weight in model.parameters())
loss = F.mse_loss(model(torch.zeros(1)), torch.zeros(1)) + 1000 * penalty
loss.backward()
print("gradient:", abs(model.weight.grad.item()))
