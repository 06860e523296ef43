"""Build a dataset, then standardize the features for another model."""
import numpy as np
import torch
from torch.utils.data import Dataset


class Rows(Dataset):
    def __init__(self, features):
        self.features = torch.from_numpy(features)

    def __getitem__(self, index):
        return self.features[index]


table = np.array([10.0, 30.0])
rows = Rows(table)
table -= table.mean()
print("first row:", rows[0].item())
