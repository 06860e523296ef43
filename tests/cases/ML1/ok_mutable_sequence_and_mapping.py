"""Observed: text is a leaf because it is neither a MutableSequence nor a Mapping."""

from collections.abc import Mapping, MutableSequence


def without_none(config):
    if isinstance(config, Mapping):
        return {k: without_none(v) for k, v in config.items() if v is not None}  # opt-in: ML105
    if isinstance(config, MutableSequence):
        return [without_none(v) for v in config]  # opt-in: ML105
    return config
