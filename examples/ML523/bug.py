"""Weigh the five steps of a sequence."""
import torch
from torch import nn

score = nn.Linear(4, 1)
weights = torch.softmax(score(torch.randn(1, 5, 4)), dim=-1)
print(f"the weights sum to {weights.sum():.1f}")
