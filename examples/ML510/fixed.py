"""Predict in reduced precision, with no gradients."""
import torch
from torch import nn

model = nn.Linear(2, 1)
with torch.no_grad(), torch.autocast("cpu"):
    prediction = model(torch.ones(1, 2))
print("tracks gradients:", prediction.requires_grad)
