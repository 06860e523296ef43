"""Observed: RecursionError for a list with a tag in it."""

class Wire:
    @staticmethod
    def pack(payload):
        if not hasattr(payload, "__iter__"):
            return payload
        packed = []
        for entry in payload:
            packed.append(Wire.pack(entry))  # expect: ML101
        return packed
