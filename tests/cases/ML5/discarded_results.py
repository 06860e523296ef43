import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import Tensor, nn


def moves(batch: Tensor, model: nn.Module, unknown, device):
    batch.to(device)  # expect: ML501
    batch.detach().cpu()  # expect: ML501
    model.to(device)
    model.eval().half()
    unknown.to(device)
    unknown.cuda()
    return model(batch), unknown


def only_tensors_have_these(scores, mask):
    scores.masked_fill(mask, 0)  # expect: ML501
    scores.unsqueeze(0)  # expect: ML501
    scores.masked_fill_(mask, 0)
    return scores


def functions(x, out):
    torch.clamp(x, 0, 1)  # expect: ML501
    F.relu(x)  # expect: ML501
    F.relu(x, inplace=True)
    F.relu(x, True)
    torch.clamp(x, 0, 1, out=out)
    return x


def chains(weight: Tensor, change: Tensor):
    weight.mul_(0.9).add(change)  # expect: ML501
    weight.add_(change).to(weight.dtype)
    weight.data.clamp(-1, 1)  # expect: ML501


def probes(x: Tensor):
    try:
        x.view(-1)
    except RuntimeError:
        return False
    with pytest.raises(RuntimeError):
        x.reshape(7)
    return True


def lookalikes(names: set, frame):
    names.add("a")
    np.zeros(3).sort()
    frame.clip(0, 1, inplace=True)


def gradients(model):
    for parameter in model.parameters():
        parameter.grad.clamp(-1, 1)  # expect: ML501


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)
        self.register_buffer("mean", torch.zeros(2))
        self.table = torch.eye(2)

    def move(self, device):
        self.fc.to(device)
        self.table.to(device)  # expect: ML501
        self.mean.half()  # expect: ML501

    def forward(self, x):
        hidden = self.fc(x)
        hidden.view(-1, 2)  # expect: ML501
        return hidden


labels = torch.zeros(4)
labels.long()  # expect: ML501
print(labels)
