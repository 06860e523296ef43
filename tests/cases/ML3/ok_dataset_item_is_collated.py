"""The loader's batch was a copy, so zeroing it left the dataset's array alone."""
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset


class Rows(Dataset):
    def __init__(self, matrix):
        self.matrix = matrix

    def __len__(self):
        return len(self.matrix)

    def __getitem__(self, index):
        return torch.from_numpy(self.matrix[index])
