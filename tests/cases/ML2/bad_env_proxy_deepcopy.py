"""Forwarding works, but copy.deepcopy of the proxy raises RecursionError."""
import copy
from types import SimpleNamespace


class FrameSkip:
    def __init__(self, world):
        self._world = world

    def __getattr__(self, key):
        return getattr(self._world, key)  # expect: ML203
