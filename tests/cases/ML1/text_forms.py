"""Ways to let a string into a recursion."""

import collections
import functools
import typing
from collections import abc
from collections.abc import Iterable, Mapping, Sequence
from functools import partial, singledispatchmethod

import numpy as np
import torch
from somewhere import Boxes


def collate(batch):
    first = batch[0]
    if isinstance(first, torch.Tensor):
        return torch.stack(batch)
    if isinstance(first, Mapping):
        return {key: collate([item[key] for item in batch]) for key in first}  # opt-in: ML105
    if isinstance(first, collections.Sequence):
        return [collate(column) for column in zip(*batch)]  # expect: ML101
    return batch


def pasted(data):
    if data is None:
        return None
    if isinstance(data, torch.Tensor):
        return data.shape
    if isinstance(data, abc.Sequence):
        data = list(data)
        for index in range(len(data)):
            data[index] = pasted(data[index])  # expect: ML101
    elif isinstance(data, abc.Mapping):
        for key in sorted(data):
            data[key] = pasted(data[key])  # opt-in: ML105
    else:
        raise TypeError(type(data))
    return data


def numbered(value, prefix=""):
    if isinstance(value, (np.ndarray, Boxes)):
        return {prefix: value}
    is_nested = isinstance(value, typing.Sequence)
    if is_nested:
        return [numbered(part, f"{prefix}{n}") for n, part in enumerate(value, 1)]  # expect: ML101


def by_pattern(value):
    match value:
        case Mapping():
            return {}
        case Sequence() as parts:
            return [by_pattern(part) for part in parts]  # expect: ML101


def by_lambda(value, device):
    if isinstance(value, Iterable):
        return list(map(lambda part: by_lambda(part, device), value))  # expect: ML101


def by_named_lambda(value, device):
    again = lambda part: by_named_lambda(part, device)
    if isinstance(value, Iterable):
        return [again(part) for part in value]  # expect: ML101


def by_named_partial(value, device):
    again = partial(by_named_partial, device=device)
    if isinstance(value, Iterable):
        return [again(part) for part in value]  # expect: ML101


def rebuilt(value):
    if isinstance(value, Sequence):
        return type(value)(rebuilt(part) for part in value)  # expect: ML101


def has_parts(candidate):
    try:
        iter(candidate)
    except TypeError:
        return False
    return True


def through_predicate(value):
    return [through_predicate(part) for part in value] if has_parts(value) else value  # expect: ML101


def duck_typed(value, device):
    try:
        return value.to(device)
    except AttributeError:
        pass
    try:
        parts = list(value)
    except TypeError:
        return value
    return [duck_typed(part, device) for part in parts]  # expect: ML101


def by_identity(value, seen):
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, Iterable):
        for part in value:
            by_identity(part, seen)  # expect: ML101


def only_logs_text(value):
    if isinstance(value, str):
        print("text")
    if isinstance(value, Sequence) and len(value) > 0:
        return only_logs_text(value[0])  # expect: ML101


def under_useless_cap(value, depth=0):
    if depth > 5000:
        return
    if isinstance(value, Sequence):
        return [under_useless_cap(part, depth + 1) for part in value]  # expect: ML101


def head_and_rest(value):
    if isinstance(value, Sequence) and value:
        head, *_ = value
        return head_and_rest(head)  # expect: ML101


def unrelated_doubt(value, hook):
    if hook.wants(value):
        print(value)
    if hasattr(value, "__len__"):
        return [unrelated_doubt(value[i], hook) for i in range(len(value))]  # expect: ML101


def visit(value):
    if isinstance(value, Iterable):
        return visit_all(value)
    return value


def visit_all(values):
    return [visit_one(value) for value in values]  # expect: ML101


def visit_one(value):
    return visit(value)


class Mover:
    NESTED = (Sequence, set)

    @classmethod
    def move(cls, value):
        if isinstance(value, cls.NESTED):
            return [cls.move(part) for part in value]  # expect: ML101

    @singledispatchmethod
    def cast(self, value):
        return value

    @cast.register
    def _(self, value: Sequence):
        return [self.cast(part) for part in value]  # expect: ML101

    def __call__(this, value):
        if isinstance(value, Sequence):
            return [this(part) for part in value]  # expect: ML101


@functools.wraps(print)
async def awaited(value):
    if not isinstance(value, Sequence):
        return value
    return [await awaited(value=part) for part in value]  # expect: ML101
