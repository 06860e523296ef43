"""Declares mutations, and finds those in `mutations/`."""

import importlib
import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Mutation(NamedTuple):
    codes: tuple
    word: str
    example: str
    plant: Callable

    @property
    def name(self):
        return self.plant.__name__


def mutation(*codes, word, example):
    """Declare a function that takes a `Code`, and yields a list of edits for each place.

    The first code is the rule whose bug it plants; any others are rules that may speak for it.
    Files without `word` are not parsed. `example` is a correct program that it can spoil.
    """
    return lambda plant: Mutation(codes, word, example, plant)


def all_mutations():
    found = []
    for each in pkgutil.iter_modules([str(Path(__file__).with_name("mutations"))]):
        module = importlib.import_module(f"tests.recall.mutations.{each.name}")
        found += [value for value in vars(module).values() if isinstance(value, Mutation)]
    return sorted(found, key=lambda each: (each.codes, each.name))
