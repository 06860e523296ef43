"""hasattr before __init__ raises RecursionError, because dir(self) reads self._parameters."""
from torch import nn


class Runner(nn.Module):
    def __getattr__(self, key):
        if key not in dir(self):  # opt-in: ML205
            raise AttributeError(f"runner has no {key}")
        return super().__getattr__(key)
