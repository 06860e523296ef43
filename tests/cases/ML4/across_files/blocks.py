"""A failure in a helper of another file is reported at the call."""
from parts import _Bank, mix, rows


class SixInherited(_Bank):
    def __init__(self):
        super().__init__(6)

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # opt-in: ML402
        return acc


class SevenInherited(_Bank):
    def __init__(self):
        super().__init__(7)

    def hybrid_forward(self, F, x):
        acc = x
        for layer in self.layers:
            acc = acc + layer(x)  # expect: ML401
        return acc


class SummedNextDoor(_Bank):
    def __init__(self):
        super().__init__(7)

    def hybrid_forward(self, F, x):
        return mix(self.layers, x)  # expect: ML401


class MeasuredNextDoor(_Bank):
    def __init__(self):
        super().__init__(1)

    def hybrid_forward(self, F, x):
        return x / rows(x)  # expect: ML403
