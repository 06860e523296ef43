"""Class attributes and methods are found without __getattr__, so using them inside it was safe."""
import copy

from torch import nn


class Renamed(nn.Module):
    OLD_NAMES = {"classifier": "head"}

    def __init__(self):
        super().__init__()
        self.head = nn.Linear(1, 1)

    def current_name(self, key):
        return self.OLD_NAMES.get(key, key)

    def __getattr__(self, key):
        return super().__getattr__(self.current_name(key))
