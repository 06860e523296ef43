"""Observed: four steps moved the weight by 4; the wrapper's step clears the gradients itself."""

import torch
from torch import nn


class Engine:
    def __init__(self, weight):
        self.optimizer = torch.optim.SGD([weight], lr=1.0)

    def backward(self, loss):
        loss.backward()

    def step(self):
        self.optimizer.step()
        self.optimizer.zero_grad()


def fit(engine, weight, steps):
    for _ in range(steps):
        engine.backward(weight.sum())
        engine.step()
