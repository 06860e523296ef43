"""What `forward` reaches: free functions, stored callables, hooks; and its data."""

from functools import partial

import torch
import torch.nn.functional as F
from torch import nn


def attend(states, rate):
    return F.dropout(states, rate)  # expect: ML502


def attend_as_told(states, rate):
    return F.dropout(states, rate)


def attend_in_training(states, rate, training):
    return F.dropout(states, rate) if training else states


def choose_kernel():
    def kernel(states, dropout_p):
        return F.scaled_dot_product_attention(states, states, states, dropout_p=dropout_p)

    return kernel


def gate(maps):
    return nn.Conv2d(3, 3, 1)(maps).sigmoid()  # expect: ML508


def new_head():
    return nn.Linear(2, 2)


class Attention(nn.Module):
    def __init__(self, rate):
        super().__init__()
        self.rate = rate
        self.kernel = choose_kernel()
        self.drop = partial(F.dropout, p=0.1)

    def forward(self, x):
        x = attend(x, self.rate)
        x = attend_as_told(x, self.rate if self.training else 0.0)
        x = attend_in_training(x, self.rate, self.training)
        x = self.drop(x)  # expect: ML502
        x = self.kernel(x, dropout_p=self.rate * self.training)
        return self.kernel(x, dropout_p=self.rate)  # expect: ML502

    def training_loss(self, x):
        return F.mse_loss(self(x), F.dropout(x, 0.3))


class Base(nn.Module):
    norm_layer = nn.LayerNorm

    def __init__(self):
        super().__init__()
        self.fc = nn.Linear(2, 2)

    def forward(self, x):
        query = nn.Parameter(torch.randn(2))  # expect: ML508
        start = nn.Parameter(torch.zeros(2))
        x = self.norm_layer(2)(x * query + start)  # expect: ML508
        x = nn.Sequential(self.fc, nn.ReLU())(x)
        x = new_head()(x)  # expect: ML508
        x = nn.Dropout(0.1).train(self.training)(x)
        return self.head(gate(x))


class Hooked(Base):
    def head(self, x):
        return nn.Linear(2, 2)(x)  # expect: ML508


class Drops(nn.Module):
    def __init__(self):
        super().__init__()
        self.dropout = nn.Dropout(0.5)
        self.relu = nn.ReLU(True)
        self.statistics = nn.BatchNorm1d(2)
        self.layers = nn.ModuleList(nn.Linear(2, 2) for _ in range(2))

    def forward(self, images, graph, seen):
        images.view(images.size(0), -1)  # expect: ML501
        self.dropout(images)  # expect: ML501
        self.relu(images)
        self.statistics(images)
        for layer in self.layers:
            layer(images)  # expect: ML501
        graph.to(images.device)
        seen.add(images)
        with torch.no_grad():
            anchor = images.clone()
            anchor.detach()
        return images, graph.edge_index, anchor


def make_gate():
    def gated(x):
        return nn.Linear(2, 2)(x)  # expect: ML508

    return gated


class Remembers(nn.Module):
    def forward(self, x):
        self.latest = x
        return x.relu()


class Blocks(nn.Module):
    def __init__(self):
        super().__init__()
        self.block, self.memory = Hooked(), Remembers()
        self.stem = nn.Sequential(nn.Linear(2, 2), nn.ReLU())
        self.gate = make_gate()
        self.project = lambda x: nn.Linear(2, 2)(x)  # expect: ML508

    def forward(self, x):
        out = self.gate(self.project(x))
        self.block(out)  # expect: ML501
        self.stem(out)  # expect: ML501
        self.memory(out)
        self.block(x)
        return out


def evaluate(model, loader, graph_loader, device):
    model.eval()
    for step, (features, labels) in enumerate(loader):
        features.to(device)  # expect: ML501
        labels = labels.to(device)
        labels.to(device)
        labels.view(-1)  # expect: ML501
        scores = model(features)
        scores.detach().cpu()  # expect: ML501
        yield scores, labels
    for graphs in graph_loader:
        graphs.to(device)
    for batch in loader:
        batch["image"].cuda()  # expect: ML501
        inputs, _ = batch
        inputs.cuda()  # expect: ML501
