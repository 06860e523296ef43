"""Observed: RecursionError for a batch with a label in it."""


def doubled(batch):
    if isinstance(batch, float):
        return 2 * batch
    return [doubled(part) for part in batch]  # expect: ML101
