"""Observed: text is kept because the imported type is an alias of str."""

from collections.abc import Sequence
from typing import Text as string_types


def listify(item):
    if isinstance(item, string_types) or not isinstance(item, Sequence):
        return item
    return [listify(sub) for sub in item]  # opt-in: ML105
