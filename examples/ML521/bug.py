"""Forecast one series alone, and then in a batch."""
import torch
from torch import nn


class Forecaster(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(1, 8)

    def forward(self, series):
        out, _ = self.lstm(series)
        return out[:, -1]


torch.manual_seed(0)
model, batch = Forecaster(), torch.randn(2, 5, 1)
print("same forecast:", torch.allclose(model(batch)[1], model(batch[1:])[0], atol=1e-6))
