"""Fit a weight to the value 3."""
import torch
from torch import nn

model = nn.Linear(1, 1, bias=False)
nn.init.zeros_(model.weight)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for step in range(100):
    optimizer.zero_grad()
    loss = (model(torch.ones(1)) - 3).square().sum()
    loss.backward()
    optimizer.step()
print("converged:", abs(model.weight.item() - 3) < 0.01)
