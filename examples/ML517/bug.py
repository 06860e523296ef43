"""Accumulate the gradients of four batches into one step."""
import torch

weight = torch.zeros(1, requires_grad=True)
optimizer = torch.optim.SGD([weight], lr=1.0)
accumulation = 4
for index, x in enumerate([1.0, 2.0, 3.0, 4.0]):
    optimizer.zero_grad()
    (weight * x / accumulation).sum().backward()
    if (index + 1) % accumulation == 0:
        optimizer.step()
print("size of the step:", -weight.item())
