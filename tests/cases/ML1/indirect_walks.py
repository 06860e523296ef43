"""Walks whose descent, tests or cap are not spelled in the usual way."""

import inspect
import sys
from itertools import zip_longest
from types import SimpleNamespace


def reopen_handles(owner, level, deepest):
    if level >= deepest:
        return
    if hasattr(owner, "reopen"):
        owner.reopen()
    elif hasattr(owner, "__dict__"):
        for member in vars(owner).values():
            reopen_handles(member, level + 1, deepest)  # expect: ML102


def start_worker(source):
    reopen_handles(source, 0, max(25, sys.getrecursionlimit() // 4))


def close_files(owner):
    for name, member in inspect.getmembers(owner):
        if name.startswith("_") or callable(member):
            continue
        if hasattr(member, "close"):
            member.close()
        elif hasattr(member, "__dict__"):
            close_files(member)  # expect: ML102


class Record:
    def export(self):
        fields = {}
        for name, value in vars(self).items():
            fields[name] = value.export() if hasattr(value, "export") else value  # expect: ML102
        return fields


def differences(old, new, where="root"):
    if type(old) != type(new):
        return [where]
    if isinstance(old, (int, float, str)):
        return [] if old == new else [where]
    found = []
    for name, value in vars(old).items():
        found += differences(value, getattr(new, name), f"{where}.{name}")  # expect: ML102
    return found


def trainer():
    made = SimpleNamespace(rate=0.1)
    made.callback = SimpleNamespace(trainer=made)
    return made


def select(rows, conditions, **extra):
    if extra:
        conditions += [extra]
    if hasattr(conditions, "items"):
        return [row for row in rows if all(row[k] == v for k, v in conditions.items())]
    for condition in conditions:
        rows = select(rows, condition)  # expect: ML101
    return rows


def batches_match(left, right):
    absent = object()
    try:
        pairs = zip_longest(iter(left), iter(right), fillvalue=absent)
    except TypeError:
        return left == right
    for one, other in pairs:
        if one is absent or other is absent:
            return False
        if not batches_match(one, other):  # expect: ML101
            return False
    return True


class Settings:
    def as_dict(self):
        return {k: v.as_dict() if isinstance(v, Settings) else v for k, v in vars(self).items()}


class Saver:
    def state(self):
        return {**self.__dict__, "model": self.model.state()}


def members_of(owner):
    yield from vars(owner).values()


def through_a_generator(owner):
    if hasattr(owner, "__dict__"):
        for member in members_of(owner):
            through_a_generator(member)  # expect: ML102


def judged_alone(batch, deep=True):
    if deep and hasattr(batch, "__iter__"):
        return [judged_alone(each) for each in batch]  # expect: ML101
    return batch


judged_alone([1], deep=False)


class Resettable:
    def reset(self):
        for name in dir(self):
            value = getattr(self, name)
            if callable(getattr(value, "reset", None)):
                value.reset()  # expect: ML102


def public_members(owner, level=0):
    if level > int(sys.getrecursionlimit() * 0.5):
        return {}
    members = dict(inspect.getmembers(owner))
    return [public_members(value, level + 1) for value in members.values()]  # expect: ML102
