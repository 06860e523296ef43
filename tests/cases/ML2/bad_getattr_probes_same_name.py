"""hasattr(self, key) inside __getattr__ raised RecursionError on the first missing name."""
import torch.nn as nn


class Optional(nn.Module):
    def __getattr__(self, key):
        if not hasattr(self, key):  # expect: ML202
            return None
        return super().__getattr__(key)
