"""With normalise=False the buffer followed edits to the array; with True it did not."""
import numpy as np
import torch
from torch import nn


class ClassPrior(nn.Module):
    def __init__(self, counts, normalise):
        super().__init__()
        prior = torch.from_numpy(counts)
        if normalise:
            prior = prior / prior.sum()
        self.register_buffer("prior", prior)  # expect: ML301
