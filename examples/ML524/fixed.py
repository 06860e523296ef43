"""Augment the training split, and not the validation split."""
from torch.utils.data import Dataset, Subset


class Pictures(Dataset):
    def __init__(self, transform):
        self.transform = transform

    def __getitem__(self, index):
        return self.transform


train = Subset(Pictures(transform="augmented"), range(8))
validation = Subset(Pictures(transform="plain"), range(8, 10))
print("training sees:", train[0])
