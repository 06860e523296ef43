"""Observed: the snapshot taken in the first epoch ended up holding the last epoch's weight."""
import torch

net = torch.nn.Linear(1, 1, bias=False)
sgd = torch.optim.SGD(net.parameters(), lr=1.0)
lowest = float("inf")
for error in (0.1, 0.5, 0.9):
    sgd.zero_grad()
    net.weight.sum().backward()
    sgd.step()
    if error < lowest:
        lowest = error
        best_weights = net.state_dict()  # expect: ML304
