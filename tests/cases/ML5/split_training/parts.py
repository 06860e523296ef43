"""Nothing is wrong here by itself: `main.py` puts these together in the wrong ways."""

import torch
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, DistributedSampler


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(4, 4), nn.Dropout(0.2))

    def forward(self, x):
        return self.body(x)


def distributed_net():
    return DistributedDataParallel(Net())


def shards(data):
    return DataLoader(data, sampler=DistributedSampler(data))


def optimizer_and_cycle(model, loader, epochs):
    optimizer = torch.optim.SGD(model.parameters())
    cycle = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.1, epochs * len(loader))
    return optimizer, cycle


def accumulate(model, x):
    model(x).sum().backward()


def limit(model):
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)


def apply(optimizer):
    optimizer.step()


def reset(optimizer):
    optimizer.zero_grad()


def train_one_epoch(model, loader, optimizer):
    for x in loader:
        reset(optimizer)
        accumulate(model, x)
        apply(optimizer)


@torch.no_grad()
def score(model, val_loader):
    return sum(model(x).square().mean().item() for x in val_loader)


def evaluate(model, val_loader):
    model.eval()
    return score(model, val_loader)


def bare_loss(model, x):
    return model.module(x).sum()
