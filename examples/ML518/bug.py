"""Run one cycle of the learning rate, which should peak at 1."""
import torch
from torch import nn
from torch.optim.lr_scheduler import OneCycleLR

model, loader = nn.Linear(1, 1), torch.ones(50, 1)
optimizer = torch.optim.SGD(model.parameters())
scheduler = OneCycleLR(optimizer, max_lr=1.0, epochs=4, steps_per_epoch=len(loader))
peak = 0
for epoch in range(4):
    for x in loader:
        peak = max(peak, optimizer.param_groups[0]["lr"])
        optimizer.zero_grad()
        model(x).sum().backward()
        optimizer.step()
    scheduler.step()
print(f"highest rate: {peak:.2f}")
