"""A dataset that keeps a zero-copy view but never writes to it yields 9.0 in every epoch."""
import numpy as np
import torch
from torch.utils.data import Dataset


class Spectra(Dataset):
    def __init__(self, table):
        self.data = torch.from_numpy(table)  # opt-in: ML305

    def __getitem__(self, at):
        return self.data[at] - 1.0
