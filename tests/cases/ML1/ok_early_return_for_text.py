"""Observed: text and bytes come back untouched."""

from collections.abc import Mapping, Sequence


def halve(record):
    if record is None or isinstance(record, (str, bytes)):
        return record
    if isinstance(record, Mapping):
        return {name: halve(part) for name, part in record.items()}  # opt-in: ML105
    if isinstance(record, Sequence):
        return [halve(part) for part in record]  # opt-in: ML105
    return record / 2
