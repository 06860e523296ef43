import lightning as L
import torch.nn.functional as F
from torch.utils.data import random_split


def train(model, loader, criterion):
    for x, y in loader:
        criterion(model(x), y).backward()


class Trainer:
    def __init__(self, model, criterion):
        self.model, self.criterion = model, criterion

    def step(self, x, y):
        return self.criterion(self.model(x), y)

    def fit(self, loader):
        for x, y in loader:
            self.step(x, y).backward()


class Task(L.LightningModule):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def training_step(self, batch):
        return F.cross_entropy(self.model(batch[0]), batch[1])


def split(dataset):
    return random_split(dataset, [0.8, 0.2])
