import torch
from torch import nn


class Masked(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc, self.gate = nn.Linear(4, 4), nn.Linear(4, 4)

    def forward(self, x, with_mask=False):
        scores = self.fc(x)
        return (scores, self.gate(x) > 0) if with_mask else scores.square().mean()


def step(x, options):
    model = Masked()
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    optimizer.zero_grad()
    model(x, options.with_mask).backward()
    optimizer.step()
