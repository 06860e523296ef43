"""Send a wrapped dataset to a worker process, as a spawning DataLoader does."""
import pickle

import torch
from torch.utils.data import TensorDataset


class Augmented:
    def __init__(self, dataset):
        self.dataset = dataset

    def __getattr__(self, name):
        return getattr(self.dataset, name)


digits = Augmented(TensorDataset(torch.arange(3)))
print(pickle.loads(pickle.dumps(digits)).tensors)
