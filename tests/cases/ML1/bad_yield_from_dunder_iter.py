"""Observed: RecursionError for a row with a text column."""

def cells(row):
    for cell in row:
        if hasattr(cell, "__iter__"):
            yield from cells(cell)  # expect: ML101
            continue
        yield cell
