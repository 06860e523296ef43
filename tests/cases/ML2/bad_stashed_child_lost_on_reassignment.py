"""Forwarding works until the child is replaced by plain assignment; then it raises RecursionError."""
from torch import nn


class Shard(nn.Module):
    def __init__(self, piece):
        super().__init__()
        self.__dict__["piece"] = piece

    def __getattr__(self, key):
        return getattr(self.piece, key)  # expect: ML202
