"""Keep the best weights of a run that diverges, and go back to them."""
import copy

import torch
from torch import nn

model = nn.Linear(1, 1, bias=False)
nn.init.ones_(model.weight)
optimizer = torch.optim.SGD(model.parameters(), lr=1.5)
best_loss = float("inf")
for epoch in range(3):
    loss = model(torch.ones(1)).square().sum()
    if loss.item() < best_loss:
        best_loss = loss.item()
        best_state = copy.deepcopy(model.state_dict())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

model.load_state_dict(best_state)
print("best loss:", best_loss, "restored:", model(torch.ones(1)).square().item())
