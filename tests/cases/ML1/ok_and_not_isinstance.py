"""Observed: text is yielded whole, and bytes end as integers."""

def atoms(row):
    for cell in row:
        if hasattr(cell, "__iter__") and not isinstance(cell, str):
            yield from atoms(cell)
        else:
            yield cell
