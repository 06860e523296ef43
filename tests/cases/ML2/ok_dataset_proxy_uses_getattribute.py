"""Fetching the inner object with __getattribute__ lets the dataset survive a pickle round trip."""
import pickle

from torch.utils.data import Dataset


class Doubled(Dataset):
    def __init__(self, rows):
        self.rows = rows

    def __getitem__(self, at):
        return 2 * self.rows[at]

    def __getattr__(self, key):
        source = self.__getattribute__("rows")
        return getattr(source, key)
