"""Registered children resolve, but any missing attribute raises RecursionError, not AttributeError."""
from torch import nn


class Tagged(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Identity()

    def __getattr__(self, key):
        try:
            return super().__getattr__(key)
        except AttributeError:
            if not hasattr(self, "tags"):  # expect: ML202
                raise
            return self.__dict__["tags"][key]
