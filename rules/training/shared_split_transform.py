"""A transform is set for one split of a dataset, but the splits share it.

`random_split` and `Subset` copy nothing: each split is a list of indices into the one dataset. So
`val.dataset.transform = plain` takes the augmentation away from training too, and the reverse
augments validation. `val.transform = plain` does nothing at all, since a `Subset` never reads it.

Quiet: a split that has a copy or a dataset of its own; one value for all; a switch before each
pass.

Build one dataset for each split, and take the same indices from each.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlint.domains.splits import (
    SPLITTERS,
    Setting,
    dataset_view,
    is_read_on,
    settings,
    views_mentioned,
)
from mlint.toolkit import Calls, Reaches, Report, Scope, Sets, can_follow, quote, rule, trail

TRANSFORM = re.compile(r"transform|aug(?!ht)|^tfms?$", re.IGNORECASE)
FLAG = re.compile(r"(is_?)?train(ing)?(_mode)?|mode|phase")
FOR_ONE_SPLIT = re.compile(r"train|val|test|aug|plain|random|true|false", re.IGNORECASE)


@rule("ML524", "shared-split-transform", on=Sets() & Reaches(Calls(SPLITTERS)))
def check(scope: Scope) -> Iterator[Report]:
    for name, stores in scope.stores_by_attribute.items():
        if TRANSFORM.search(name):
            for store in stores:
                view = dataset_view(store.target.value)
                if view and not is_read_on(store.target.value, name):
                    yield Report(
                        store.target,
                        f"{quote(store.target.value)} is a `Subset`, which never reads `{name}`, "
                        "so this has no effect",
                        "build one dataset for each split",
                        trail(view.value, "the split is made here"),
                    )
        if TRANSFORM.search(name) or FLAG.fullmatch(name):
            yield from _overriding(settings(stores), scope)


def _overriding(made: list[Setting], scope: Scope) -> Iterator[Report]:
    reported: list[Setting] = []
    for setting in made:
        if any(setting.view.shares_with(each.view) for each in reported):
            continue
        for node, other in views_mentioned(scope, setting):
            own = [each for each in made if each.view.is_same_as(other)]
            if any(each.comes_between(setting, node) for each in own):
                continue
            earlier = [each for each in own if can_follow(setting.target, each.target)]
            if _differs(setting, earlier):
                reported.append(setting)
                yield Report(
                    setting.target,
                    f"the splits share one dataset, so {quote(setting.target)} is set for "
                    f"{quote(node)} too",
                    "build one dataset for each split",
                    (*trail(other.value, "the split is made here"), (node, "this is affected")),
                )
                break


def _differs(setting: Setting, others: list[Setting]) -> bool:
    """Where the other split has no value of its own, this one may be meant for both."""
    if others:
        return not setting.has_value(others[-1].given)
    if (initial := setting.initial) is not None:
        return not setting.has_value(initial)
    return any(map(FOR_ONE_SPLIT.search, setting.words)) or setting.may_have_initial
