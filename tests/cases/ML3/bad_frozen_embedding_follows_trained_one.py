"""One step on the trainable table also moves the frozen table and the source array, from 1.0 to 0.5."""
import numpy as np
import torch
from torch import nn


class TwoTables(nn.Module):
    def __init__(self, vectors):
        super().__init__()
        shared = torch.from_numpy(vectors)
        self.tuned = nn.Embedding.from_pretrained(shared, freeze=False)  # expect: ML301
        self.anchor = nn.Embedding.from_pretrained(shared, freeze=True)  # expect: ML301
