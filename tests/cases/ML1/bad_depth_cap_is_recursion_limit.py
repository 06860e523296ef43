"""CPython 3.7 and 3.11: RecursionError; a cap equal to the interpreter limit leaves no frames for callers."""
import sys
from types import SimpleNamespace


class Freezer:
    def freeze(self, part, level=0):
        if level >= sys.getrecursionlimit() or not hasattr(part, "__dict__"):
            return
        part.trainable = False
        for member in vars(part).values():
            self.freeze(member, level + 1)  # expect: ML103
