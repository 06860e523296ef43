"""Observed: repeated calls agreed; the loss has no state and the table is grown once and stored."""

import torch
from torch import nn


class Lookup(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = nn.Embedding(4, 3)
        self.needs_growing = True

    def forward(self, ids, labels):
        if self.needs_growing:
            larger = nn.Embedding(6, 3)
            larger.weight.data[:4] = self.table.weight.data
            self.table = larger
            self.needs_growing = False
        return nn.CrossEntropyLoss()(self.table(ids), labels)
