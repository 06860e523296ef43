"""Both branches rebound the local to a copy before it was stored."""
import numpy as np
import torch
from torch import nn


class Prior(nn.Module):
    def __init__(self, counts, use_log):
        super().__init__()
        prior = torch.from_numpy(counts)
        if use_log:
            prior = prior.log1p()
        else:
            prior = prior.clone()
        self.register_buffer("prior", prior)
