import kinds
from kinds import NESTED, is_batch


def by_constant(value):
    if isinstance(value, NESTED):
        return [by_constant(part) for part in value]  # expect: ML101


def by_predicate(value):
    if kinds.is_nested(value):
        return [by_predicate(part) for part in value]  # expect: ML101


def guarded_by_constant(value):
    if isinstance(value, NESTED) and not isinstance(value, kinds.TEXT):
        return [guarded_by_constant(part) for part in value]  # opt-in: ML105


def guarded_by_predicate(value):
    if is_batch(value):
        return [guarded_by_predicate(part) for part in value]
