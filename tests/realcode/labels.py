"""The model-labelled findings, and how a run compares with them."""

import csv
from collections import Counter
from pathlib import Path
from typing import NamedTuple

LABELS = Path(__file__).with_name("labels.tsv")
OVERALL_BAR, RULE_BAR = 0.95, 0.90


class Place(NamedTuple):
    package: str
    path: str
    line: int
    column: int
    code: str

    def __str__(self):
        return f"{self.package} {self.path}:{self.line}:{self.column}: {self.code}"


def read_labels():
    """Whether the finding at each place is true."""
    with LABELS.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return {
        Place(row["package"], row["path"], int(row["line"]), int(row["column"]), row["code"]): (
            {"true": True, "false": False}[row["label"]]
        )
        for row in rows
    }


def compare(found, labels):
    """The lines of a report, and whether all is well. A finding with no label counts as false."""
    gained = sorted(found - labels.keys())
    lost = sorted(place for place, is_true in labels.items() if is_true and place not in found)
    lines = [f"gained, to be labelled: {place}" for place in gained]
    lines += [f"lost: {place}" for place in lost]
    lines += [f"false alarm: {place}" for place in sorted(found) if labels.get(place) is False]
    total = Counter(place.code for place in found)
    true = Counter(place.code for place in found if labels.get(place))
    lines += [f"{code}: {true[code]} of {total[code]} true" for code in sorted(total)]
    lines.append(f"all: {true.total()} of {total.total()} true")
    is_precise = true.total() >= OVERALL_BAR * total.total() and all(
        true[code] >= RULE_BAR * total[code] for code in total
    )
    return lines, is_precise and not gained and not lost
