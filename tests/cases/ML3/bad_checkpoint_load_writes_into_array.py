"""load_state_dict replaced the contents of the caller's array with the checkpoint's sevens."""
import numpy
import torch
import torch.nn as nn


class Centering(nn.Module):
    def __init__(self, column_means):
        super().__init__()
        self.register_buffer("means", torch.from_numpy(column_means))  # expect: ML301

    def forward(self, x):
        return x - self.means
