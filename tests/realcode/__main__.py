"""Lint real code, compare the findings with the model-labelled list, and print their precision.

Exits with 1 if a finding has no label, a bug is lost, a level has changed, or precision is too low.
"""

import random
import sys
from pathlib import Path

import mlint
from mlint.base.findings import NOT_CHECKED
from mlint.running.pool import available_cores
from tests.realcode import precision
from tests.realcode.excerpts import excerpt
from tests.realcode.labels import (
    UNLABELLED,
    Place,
    fields,
    judged,
    lost_bugs,
    read_labels,
    write_labels,
)
from tests.realcode.options import chosen_codes, chosen_projects, parser_for
from tests.realcode.projects import read_groups
from tests.realcode.tables import as_row


def parse(argv):
    parser = parser_for("check-real-code", __doc__)
    add = parser.add_argument
    add("-j", "--jobs", type=int, default=available_cores(), help="worker processes")
    add("--context", type=int, metavar="LINES", help="show the code around unlabelled findings")
    add("--sample", type=int, metavar="N", help="judge a seeded sample of N findings")
    add("--update", action="store_true", help="write new findings and levels to the label files")
    add("--record", action="store_true", help="keep this run's counts as a first-sight round")
    add("--rounds", action="store_true", help="only print the table of the recorded rounds")
    arguments = parser.parse_args(argv)
    if arguments.record and (not arguments.only or "," in arguments.only):
        parser.error("--record needs --only with one group")
    return arguments


def lint(projects, codes, arguments):
    """The findings by place. What mlint could not check is counted on stderr."""
    found = {}
    for project in projects:
        folder = project.unpacked(arguments.scratch, arguments.clones)
        # A repository says which torch it uses, as it does for its authors. A wheel does not.
        findings = mlint.lint_paths(
            folder, select=codes, jobs=arguments.jobs, isolated=project.is_wheel
        )
        for each in findings:
            if each.code not in NOT_CHECKED:
                path = Path(each.path).resolve().relative_to(folder.resolve()).as_posix()
                position = (each.cell or 0, each.line, each.column)
                found[Place(project.name, path, *position, each.code)] = each
        for code in sorted(NOT_CHECKED):
            if paths := {each.path for each in findings if each.code == code}:
                print(f"{project.name}: {code} in {len(paths)} of its files", file=sys.stderr)
    return found


def sampled(found, size):
    if size is None or size >= len(found):
        return found
    print(f"a sample of {size} from {len(found)} findings")
    return {place: found[place] for place in random.Random(0).sample(sorted(found), size)}


def check(arguments, codes):
    projects = chosen_projects(arguments)
    names = {project.name for project in projects}
    stored = read_labels(arguments.data / "labels")
    labels = {p: each for p, each in stored.items() if p.project in names and p.code in codes}
    found = lint(projects, codes, arguments)
    verdicts = judged(sampled(found, arguments.sample), labels)
    lost = lost_bugs(found, labels)
    unlabelled = [place for place, each in verdicts.items() if each.label == UNLABELLED]
    relevelled = [p for p, each in verdicts.items() if labels.get(p, each).level != each.level]

    for place in unlabelled:
        print(as_row(fields(place, verdicts[place])))
        if arguments.context is not None:
            print(excerpt(found[place], arguments.context))
    for place, each in verdicts.items():
        if each.label == "false" or (each.label, each.level) == ("moot", "error"):
            print(f"{each.label} {each.level}: {place}: {each.reason}")
    for place in lost:
        print(f"lost bug: {place}: {labels[place].reason}")
    for place in relevelled:
        print(f"new level, {verdicts[place].level}: {place} ({verdicts[place].label})")
    counts = precision.tally(verdicts)
    print(f"\n{precision.table_by_rule(counts)}\n")
    print(f"{len(unlabelled)} to label, {len(lost)} lost, {len(relevelled)} at a new level")

    if arguments.update:
        gone = labels.keys() - found.keys() - set(lost)
        kept = {place: each for place, each in stored.items() if place not in gone}
        write_labels(arguments.data / "labels", kept | verdicts, codes)
    if arguments.record:
        if unlabelled:
            raise SystemExit("not recorded: label every finding first")
        if lost:
            raise SystemExit("not recorded: this run lost findings that are labelled")
        rounds = arguments.data / "rounds"
        precision.record_round(rounds, arguments.only, arguments.select, codes, counts)
    return precision.is_precise(counts) and not (unlabelled or lost or relevelled)


def main(argv=None):
    arguments = parse(argv)
    codes = chosen_codes(arguments.select)
    if arguments.rounds:
        groups = read_groups(arguments.data)
        print(precision.table_of_rounds(arguments.data / "rounds", groups, codes, arguments.select))
        return 0
    return 0 if check(arguments, codes) else 1


if __name__ == "__main__":
    sys.exit(main())
