"""With dunder names refused, both deepcopy and a pickle round trip keep forwarding."""
import copy
import pickle
from types import SimpleNamespace


class FrameSkip:
    def __init__(self, world):
        self._world = world

    def __getattr__(self, key):
        if key[:2] == "__":
            raise AttributeError(key)
        return getattr(self._world, key)
