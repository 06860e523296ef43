"""The model-labelled findings, in one file for each rule, and how a run compares with them."""

from typing import NamedTuple

from tests.realcode.tables import read_rows, write_rows

LABELS = ("bug", "moot", "false")
UNLABELLED = "?"


class Place(NamedTuple):
    project: str
    path: str
    cell: int
    """0 outside a notebook."""
    line: int
    column: int
    code: str

    def __str__(self):
        cell = f"cell {self.cell}:" if self.cell else ""
        return f"{self.project} {self.path}:{cell}{self.line}:{self.column}: {self.code}"


class Verdict(NamedTuple):
    level: str
    label: str
    reason: str


def read_labels(folder):
    labels = {}
    for path in sorted(folder.glob("*.tsv")):
        for row in read_rows(path):
            numbers = (int(row[name] or 0) for name in ("cell", "line", "column"))
            place = Place(row["project"], row["path"], *numbers, row["code"])
            if row["label"] not in (*LABELS, UNLABELLED):
                raise SystemExit(f"{path}: the label of {place} is none of {', '.join(LABELS)}")
            labels[place] = Verdict(row["level"], row["label"], row.get("reason", ""))
    return labels


def fields(place, verdict):
    return (*place._replace(cell=place.cell or ""), *verdict)


def write_labels(folder, labels, codes):
    for code in codes:
        rows = [fields(place, labels[place]) for place in sorted(labels) if place.code == code]
        if rows:
            write_rows(folder / f"{code}.tsv", (*Place._fields, *Verdict._fields), rows)
        else:
            (folder / f"{code}.tsv").unlink(missing_ok=True)


def judged(found, labels):
    """The verdict on each finding, at its present level. A new one has its message as reason."""
    verdicts = {}
    for place, finding in sorted(found.items()):
        new = Verdict(finding.level, UNLABELLED, " ".join(finding.problem.split()))
        verdicts[place] = labels.get(place, new)._replace(level=finding.level)
    return verdicts


def lost_bugs(found, labels):
    """A moot or false finding that has gone is no loss."""
    return sorted(place for place in labels.keys() - found.keys() if labels[place].label == "bug")
