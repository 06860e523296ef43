from .convert import as_view


def as_floats(values):
    return as_view(values).float()
