"""Precision by label and by level, of a run and of the recorded first-sight rounds."""

from collections import Counter

from tests.realcode.labels import LABELS
from tests.realcode.tables import markdown, read_rows, share, write_rows

LEVELS = ("error", "warning")
# The least share of errors that are bugs, and the largest share of all findings that are false.
BUG_BAR, FALSE_BAR = 0.85, 0.03
COLUMNS = (
    "Errors: bug, moot, false",
    "Warnings: bug, moot, false",
    "Errors that are bugs",
    "Findings that are false",
)


def tally(verdicts):
    """The number of labelled findings for each code, level and label."""
    return Counter(
        (place.code, each.level, each.label)
        for place, each in verdicts.items()
        if each.label in LABELS
    )


def _count(counts, level=None, label=None):
    return sum(
        n for key, n in counts.items() if level in (None, key[1]) and label in (None, key[2])
    )


def _cells(counts):
    return (
        *(", ".join(str(_count(counts, level, label)) for label in LABELS) for level in LEVELS),
        share(_count(counts, "error", "bug"), _count(counts, "error")),
        share(_count(counts, label="false"), _count(counts)),
    )


def _of_rules(counts, codes):
    return {key: n for key, n in counts.items() if key[0] in codes}


def is_precise(counts):
    are_bugs = _count(counts, "error", "bug") >= BUG_BAR * _count(counts, "error")
    return are_bugs and _count(counts, label="false") <= FALSE_BAR * _count(counts)


def table_by_rule(counts):
    codes = sorted({code for code, _, _ in counts})
    rows = [(code, *_cells(_of_rules(counts, [code]))) for code in codes]
    return markdown(("Rule", *COLUMNS), [*rows, ("All", *_cells(counts))])


def record_round(folder, group, selection, codes, counts):
    """Keep the counts for good. A rule sees a group for the first time only once."""
    path = folder / f"{group}+{selection or 'all'}.tsv"
    for earlier in folder.glob(f"{group}+*.tsv"):
        if earlier == path or {row["code"] for row in read_rows(earlier)} & set(codes):
            raise SystemExit(f"{earlier} has recorded these rules already; take a new group")
    rows = [
        (code, level, *(counts[code, level, label] for label in LABELS))
        for code in codes
        for level in LEVELS
    ]
    write_rows(path, ("code", "level", *LABELS), rows)


def table_of_rounds(folder, groups, codes, selection):
    """A row for each recorded round that ran any of these rules."""
    rows = []
    for path in sorted(folder.glob("*.tsv")):
        group, _, recorded = path.stem.partition("+")
        counts = {
            (row["code"], row["level"], label): int(row[label])
            for row in read_rows(path)
            for label in LABELS
        }
        shown = _of_rules(counts, codes) if selection else counts
        if shown:
            rules = recorded if shown == counts else f"{selection} of {recorded}"
            rows.append((group, len(groups[group]), rules, *_cells(shown)))
    return markdown(("Round", "Projects", "Rules", *COLUMNS), rows)
