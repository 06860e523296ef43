"""Observed: text is handled by the partner method before the loop is entered."""

from collections.abc import Sequence


class Printer:
    def show(self, value):
        if isinstance(value, (str, int, float)):
            return str(value)
        return self._show_all(value)

    def _show_all(self, values):
        if isinstance(values, Sequence):
            return "(" + " ".join(self.show(v) for v in values) + ")"  # opt-in: ML105
        return "?"
