"""Observed: text is parsed once and the converted value ends the recursion."""

def as_shape(spec):
    if isinstance(spec, str):
        spec = [int(side) for side in spec.split("x")]
        return as_shape(spec)
    return tuple(spec)
