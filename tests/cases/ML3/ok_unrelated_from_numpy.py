"""This from_numpy is the project's own copying constructor and the stored value stayed put."""
import numpy as np
from torch import nn


class Histogram:
    def __init__(self, bins):
        self.bins = bins

    @classmethod
    def from_numpy(cls, counts):
        return cls(counts.tolist())


class Calibrator(nn.Module):
    def __init__(self, counts):
        super().__init__()
        self.histogram = Histogram.from_numpy(counts)
