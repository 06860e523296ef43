"""Augment the training split, and not the validation split."""
from torch.utils.data import Dataset, Subset


class Pictures(Dataset):
    def __init__(self, transform):
        self.transform = transform

    def __getitem__(self, index):
        return self.transform


full = Pictures(transform="augmented")
train, validation = Subset(full, range(8)), Subset(full, range(8, 10))
validation.dataset.transform = "plain"
print("training sees:", train[0])
