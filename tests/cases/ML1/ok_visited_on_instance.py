"""Observed: a cycle holding text ends at a marker."""

class Encoder:
    def __init__(self):
        self._on_path = set()

    def encode(self, item):
        if not hasattr(item, "__dict__"):
            return item
        key = id(item)
        if key in self._on_path:
            return "cycle"
        self._on_path.add(key)
        try:
            return {k: self.encode(v) for k, v in vars(item).items()}
        finally:
            self._on_path.discard(key)
