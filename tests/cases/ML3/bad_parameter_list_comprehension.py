"""Every entry of the ParameterList followed edits to its source array."""
import numpy as np
from torch import from_numpy as wrap, nn


class Factors(nn.Module):
    def __init__(self, blocks):
        super().__init__()
        self.blocks = nn.ParameterList([nn.Parameter(wrap(b)) for b in blocks])  # expect: ML301
