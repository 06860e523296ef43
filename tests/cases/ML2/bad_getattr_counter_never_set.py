"""Incrementing a counter that nothing initialises raised RecursionError."""
from torch.nn import Linear, Module


class Counted(Module):
    def __init__(self):
        super().__init__()
        self.head = Linear(1, 1)

    def __getattr__(self, key):
        self.hits += 1  # expect: ML202
        return super().__getattr__(key)
