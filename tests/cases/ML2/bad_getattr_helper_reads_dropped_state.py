"""The copy is made without error, but its first forwarded lookup raises RecursionError inside a helper."""
import copy


class Scaler:
    def __init__(self):
        self.live = {"episodes": 7}
        self.factor = 2

    def __getstate__(self):
        return {"factor": self.factor}

    def __setstate__(self, state):
        self.factor = state["factor"]

    def _find(self, key):
        return self.live.get(key)  # expect: ML203

    def __getattr__(self, key):
        found = self._find(key)
        if found is None:
            raise AttributeError(key)
        return found
