"""Trace a model for serving."""
import torch
from torch import nn

model = nn.Sequential(nn.Linear(4, 64), nn.Dropout(0.5))
x = torch.ones(1, 4)
model.eval()
served = torch.jit.trace(model, x, check_trace=False)
served.eval()
print("the same answer twice:", torch.equal(served(x), served(x)))
