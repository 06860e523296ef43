"""The proxy worked until it was unpickled, which raised RecursionError."""
import pickle

import torch
from torch.utils.data import Dataset, TensorDataset


class Tagged(Dataset):
    def __init__(self, source):
        self.source = source

    def __getitem__(self, index):
        return index, self.source[index]

    def __getattr__(self, key):
        return getattr(self.source, key)  # expect: ML203
