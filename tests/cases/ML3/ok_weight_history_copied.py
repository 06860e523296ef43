"""Copied snapshots keep their own values: 0.0, -1.0, -2.0."""
import torch


def record_training(steps):
    net = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(net.weight)
    sgd = torch.optim.SGD(net.parameters(), lr=1.0)
    league = []
    for _ in range(steps):
        league.append([p.detach().cpu().numpy().copy() for p in net.parameters()])
        sgd.zero_grad()
        net(torch.ones(1)).backward()
        sgd.step()
    return league
