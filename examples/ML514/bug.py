"""Train for three epochs of two batches, and validate after each."""
import torch
from torch import nn

model = nn.Sequential(nn.BatchNorm1d(2), nn.Linear(2, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
model.train()
for epoch in range(3):
    for x in torch.randn(2, 8, 2):
        optimizer.zero_grad()
        model(x).square().mean().backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        score = model(torch.randn(8, 2)).square().mean()
print("batches that BatchNorm saw:", int(model[0].num_batches_tracked))
