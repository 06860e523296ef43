"""The dataset shared the array, which saved a copy, and an epoch of reading left it unchanged."""
import numpy as np
import torch
from torch.utils import data


class Table(data.Dataset):
    def __init__(self, features):
        self.features = torch.from_numpy(features)  # opt-in: ML305

    def __len__(self):
        return len(self.features)

    def __getitem__(self, index):
        return self.features[index]
