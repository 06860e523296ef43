"""load_state_dict copies out of from_numpy tensors, so the source is still 0.0 after the weight reaches -1.0."""
import numpy as np
import torch


def client_round(net, arrays):
    net.load_state_dict({key: torch.from_numpy(item) for key, item in arrays.items()})
    net(torch.ones(1)).backward()
    torch.optim.SGD(net.parameters(), lr=1.0).step()
    return net.weight.item()
