"""Observed: every bare call here took effect; none of them is an out-of-place tensor method."""

import numpy as np
import torch


class Region:
    def __init__(self):
        self.corners = torch.tensor([-3.0, 9.0])
        self.listeners = ["logger"]

    def clamp(self, low, high, inplace=False):
        target = self.corners if inplace else self.corners.clone()
        return target.clamp_(low, high)

    def detach(self, listener):
        self.listeners.remove(listener)


def tidy(region, values):
    region.clamp(0, 5, inplace=True)
    region.detach("logger")
    np.nan_to_num(values, copy=False)
