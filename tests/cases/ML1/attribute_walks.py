"""Walks over the attributes of objects."""

import dataclasses
import inspect
from argparse import Namespace


def slots(obj):
    for name in getattr(obj, "__slots__", ()):
        slots(getattr(obj, name))  # expect: ML102


def slots_of_type(obj):
    if hasattr(type(obj), "__slots__"):
        return [slots_of_type(getattr(obj, name)) for name in type(obj).__slots__]  # expect: ML102


def through_the_dict(obj):
    if isinstance(obj, dict):
        return {key: through_the_dict(value) for key, value in obj.items()}  # opt-in: ML105
    if hasattr(obj, "__dict__"):
        return through_the_dict(obj.__dict__)  # expect: ML102


def public_only(obj):
    members = {k: v for k, v in vars(obj).items() if not k.startswith("_") and not callable(v)}
    for value in members.values():
        if hasattr(value, "__dict__"):
            public_only(value)  # expect: ML102


def gathered_first(obj):
    members = []
    if isinstance(obj, list):
        members.extend(obj)
    elif hasattr(obj, "__dict__"):
        members.extend(vars(obj).values())
    for member in members:
        gathered_first(member)  # expect: ML102


def members_of(obj):
    yield from vars(obj).values()


def through_a_helper(obj):
    for member in members_of(obj):
        through_a_helper(member)  # expect: ML102


def checked_for_lists_only(obj, seen):
    if isinstance(obj, list):
        if id(obj) in seen:
            return
        seen.add(id(obj))
        for item in obj:
            checked_for_lists_only(item, seen)
    elif hasattr(obj, "__dict__"):
        for value in vars(obj).values():
            checked_for_lists_only(value, seen)  # expect: ML102


def dropped_for_lists(obj, seen=None):
    if seen is None:
        seen = set()
    if id(obj) in seen:
        return
    seen.add(id(obj))
    if isinstance(obj, list):
        for item in obj:
            dropped_for_lists(item)  # expect: ML102
    elif hasattr(obj, "__dict__"):
        for value in vars(obj).values():
            dropped_for_lists(value, seen)


def never_filled(obj, seen):
    if id(obj) not in seen:
        for value in vars(obj).values():
            never_filled(value, seen)  # expect: ML102


def local_set(obj):
    seen = set()
    for value in vars(obj).values():
        if id(value) not in seen:
            seen.add(id(value))
            local_set(value)  # expect: ML102


def skips_only_its_parent(obj, parent=None):
    for value in vars(obj).values():
        if value is not parent:
            skips_only_its_parent(value, obj)  # expect: ML102


def skips_only_itself(obj):
    for value in vars(obj).values():
        if value is not obj:
            skips_only_itself(value)  # expect: ML102


def filled_on_the_way_down(obj, seen):
    for value in vars(obj).values():
        if id(value) not in seen:
            seen.add(id(value))
            filled_on_the_way_down(value, seen)


def immutable_path(obj, path=frozenset()):
    if id(obj) in path:
        return
    for value in vars(obj).values():
        immutable_path(value, path | {id(obj)})


def list_of_objects(obj, seen):
    if any(obj is other for other in seen):
        return
    seen.append(obj)
    for value in vars(obj).values():
        list_of_objects(value, seen)


def memo_by_exception(obj, memo):
    try:
        return memo[id(obj)]
    except KeyError:
        memo[id(obj)] = copy = {}
    for name, value in vars(obj).items():
        copy[name] = memo_by_exception(value, memo)


def marks(obj):
    if getattr(obj, "_walked", False):
        return
    obj._walked = True
    for value in vars(obj).values():
        marks(value)


def first_visit(obj, seen):
    if id(obj) in seen:
        return False
    seen.add(id(obj))
    return True


def remembers_in_a_helper(obj, seen):
    if first_visit(obj, seen):
        for value in vars(obj).values():
            remembers_in_a_helper(value, seen)


def small_cap(obj, depth=3):
    if depth and hasattr(obj, "__dict__"):
        for value in vars(obj).values():
            small_cap(value, depth - 1)


def known_class(obj):
    if isinstance(obj, Namespace) or dataclasses.is_dataclass(obj):
        return {name: known_class(value) for name, value in vars(obj).items()}


def classes(cls):
    for member in vars(cls).values():
        if inspect.isclass(member):
            classes(member)


def outer(obj, seen):
    if id(obj) not in seen:
        seen.add(id(obj))
        inner(obj, seen)


def inner(obj, visited):
    for value in vars(obj).values():
        outer(value, visited)
