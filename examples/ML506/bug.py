"""Clip gradients to a norm of 1 while training with a loss scaler."""
import torch
from torch import nn

model = nn.Linear(1, 1, bias=False)
nn.init.zeros_(model.weight)
optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
scaler = torch.amp.GradScaler("cpu")

for batch in [torch.tensor([5.0])]:
    optimizer.zero_grad()
    scaler.scale(model(batch).sum()).backward()
    nn.utils.clip_grad_norm_(model.parameters(), max_norm=1.0)
    scaler.step(optimizer)
    scaler.update()
print(f"size of the step: {model.weight.abs().item():.5f}")
