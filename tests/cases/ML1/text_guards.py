"""Ways to keep a string out of a recursion. Only the advisory rule has anything to say."""

import numbers
from collections.abc import Iterable, Sequence

import numpy as np
import six
import torch
from somewhere import ATOMS, is_leaf, string_classes


def exact_type(value):
    if type(value) is str:
        return value
    if isinstance(value, Sequence):
        return [exact_type(part) for part in value]  # opt-in: ML105


def type_in_tuple(value):
    if type(value) not in (str, bytes) and isinstance(value, Sequence):
        return [type_in_tuple(part) for part in value]  # opt-in: ML105


def nested_test(value):
    if isinstance(value, Sequence):
        if isinstance(value, six.string_types):
            return value
        return [nested_test(part) for part in value]  # opt-in: ML105


def compatibility_name(value):
    if not isinstance(value, string_classes) and isinstance(value, Sequence):
        return [compatibility_name(part) for part in value]  # opt-in: ML105


def unresolved_constant(value):
    if not isinstance(value, ATOMS) and isinstance(value, Sequence):
        return [unresolved_constant(part) for part in value]  # opt-in: ML105


def unresolved_predicate(value):
    if is_leaf(value):
        return value
    if isinstance(value, Sequence):
        return [unresolved_predicate(part) for part in value]  # opt-in: ML105


def compared_with_parent(value):
    if isinstance(value, Iterable):
        for part in value:
            if part is not value and part != value:
                compared_with_parent(part)  # opt-in: ML105


def single_characters_stop(value):
    if isinstance(value, Sequence) and len(value) > 1:
        return [single_characters_stop(part) for part in value]  # opt-in: ML105


def small_cap(value, depth=0):
    if depth < 4 and isinstance(value, Sequence):
        return [small_cap(part, depth + 1) for part in value]


def optional_cap(value, levels):
    if levels == 0 or not isinstance(value, Sequence):
        return value
    levels -= 1
    return [optional_cap(part, levels) for part in value]


def one_level(value, nested=True):
    if nested and isinstance(value, Sequence):
        return [one_level(part, nested=False) for part in value]  # opt-in: ML105


def parsed_first(value):
    if isinstance(value, str):
        value = int(value)
    if isinstance(value, Sequence):
        return [parsed_first(part) for part in value]  # opt-in: ML105


def refuses_text(value):
    assert not isinstance(value, str)
    if isinstance(value, Sequence):
        return [refuses_text(part) for part in value]  # opt-in: ML105


def scalar_test(value):
    if np.isscalar(value):
        return value
    return [scalar_test(part) for part in value]


def duck_typed_text(value):
    if hasattr(value, "strip") or not hasattr(value, "__iter__"):
        return value
    return [duck_typed_text(part) for part in value]


def needs_a_mapping(value):
    if isinstance(value, torch.Tensor):
        return value
    return {key: needs_a_mapping(part) for key, part in value.items()}  # opt-in: ML105


def indexed_by_key(value):
    if isinstance(value, numbers.Number):
        return value
    return {key: indexed_by_key(value[key]) for key in value}


def pairs(value):
    if isinstance(value, Iterable):
        return [pairs(second) for first, second in value]  # opt-in: ML105


def bounded_by_shape(value, shape):
    if not shape:
        return value
    if isinstance(value, Sequence):
        return [bounded_by_shape(part, shape[1:]) for part in value]  # opt-in: ML105


def untested_tree(node):
    return 1 + sum(untested_tree(child) for child in node)


def splits_on_request(value, split_text=False):
    if isinstance(value, str) and not split_text:
        return value
    if isinstance(value, Sequence):
        return [splits_on_request(part, split_text) for part in value]  # opt-in: ML105


def shadowed(value):
    class Sequence(list):
        pass

    if isinstance(value, Sequence):
        return [shadowed(part) for part in value]


def collate(batch):
    if isinstance(batch[0], str):
        return batch
    if isinstance(batch[0], Sequence):
        return [collate(column) for column in zip(*batch)]  # opt-in: ML105


def flatten(value):
    return list(value)


class Namesake:
    def flatten(self, value):
        if isinstance(value, Sequence):
            return [flatten(part) for part in value]


def inner_function_with_vetted_input(state):
    def holds_tensors(value):
        return isinstance(value, list) and all(isinstance(each, Tensor) for each in value)

    def cloned(value):
        if isinstance(value, Tensor):
            return value.clone()
        return [cloned(each) for each in value]

    def moved(value):
        if isinstance(value, Tensor):
            return value.cpu()
        return [moved(each) for each in value]  # expect: ML101

    if holds_tensors(state["moments"]):
        state["moments"] = cloned(moved(state["moments"]))
    return moved(state["extra"])
