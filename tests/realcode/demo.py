"""The files of a small repository, with a bug in a module and one in a notebook."""

import json

NET = """\
import torch.nn.functional as F
from torch import nn

class Net(nn.Module):
    def forward(self, x):
        return F.dropout(x, 0.5)
"""
TRAIN = """\
%time x = 1
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for x in loader:
    optimizer.zero_grad()
    model(x).sum().backward()
    optimizer.step()
"""
CELLS = [
    {"cell_type": "markdown", "source": "# Training"},
    {"cell_type": "code", "source": ["import torch\n", "act = torch.nn.LeakyReLU(True)"]},
    {"cell_type": "code", "source": TRAIN},
]
FILES = {
    "net.py": NET,
    "train.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": CELLS}),
    "requirements.txt": "torch\n",
    "weights.bin": "",
}
