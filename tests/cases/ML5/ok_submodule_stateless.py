"""Observed: the listed modules held no parameters or buffers, so nothing was lost."""

from torch import nn


class Smooth(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.pool = nn.AvgPool1d(width, stride=1, padding=width // 2)

    def forward(self, x):
        return self.pool(x)


class Trends(nn.Module):
    def __init__(self):
        super().__init__()
        self.filters = [Smooth(width) for width in (3, 5)]

    def forward(self, x):
        return sum(smooth(x) for smooth in self.filters)
