"""Each client starts where the previous one stopped: the shared vector goes 0.0, -1.0, -2.0."""
import numpy as np
import torch
from torch.nn.utils import vector_to_parameters


def client_round(net, consensus):
    vector_to_parameters(torch.as_tensor(consensus), net.parameters())  # expect: ML301
    net.zero_grad()
    net(torch.ones(1)).backward()
    torch.optim.SGD(net.parameters(), lr=1.0).step()
