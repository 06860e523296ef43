"""Looking at the child before calling super().__getattr__ raised RecursionError."""
import torch


class Block(torch.nn.Module):
    pass


class Adapter(Block):
    def __init__(self, width):
        super().__init__()
        self.backbone = torch.nn.Linear(width, width)

    def __getattr__(self, key):
        target = self.backbone  # expect: ML202
        if hasattr(target, key):
            return getattr(target, key)
        return super().__getattr__(key)
