"""Fine-tune pretrained vectors, and keep the originals for comparison."""
import numpy as np
import torch
from torch import nn


class Lookup(nn.Module):
    def __init__(self, vectors):
        super().__init__()
        self.table = nn.Parameter(torch.from_numpy(vectors).clone())


pretrained = np.ones(3, dtype=np.float32)
model = Lookup(pretrained)
model.table.sum().backward()
torch.optim.SGD(model.parameters(), lr=0.5).step()
print("the originals:", pretrained)
