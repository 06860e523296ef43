"""Lint real packages, and show the findings gained and lost against the model-labelled list.

Exits with 1 if there is a difference, or if too many findings are false.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import mlint
from mlint.running.pool import available_cores
from tests.realcode.labels import Place, compare, read_labels
from tests.realcode.wheels import pins_by_group, unpacked


def findings_in(pin, home):
    folder = unpacked(pin, home)
    for each in mlint.lint_paths(folder, jobs=available_cores(), isolated=True):
        path = Path(each.path).relative_to(folder).as_posix()
        yield Place(pin, path, each.line, each.column, each.code)


def main():
    groups = pins_by_group()
    parser = argparse.ArgumentParser(prog="scripts/check-real-code", description=__doc__)
    parser.add_argument("--only", choices=groups, help="one group of packages")
    parser.add_argument(
        "--wheels",
        type=Path,
        default=Path(tempfile.gettempdir(), "mlint-real-code"),
        help="where to keep the packages (default: %(default)s)",
    )
    arguments = parser.parse_args()
    pins = groups.get(arguments.only) or [pin for group in groups.values() for pin in group]
    found = {place for pin in pins for place in findings_in(pin, arguments.wheels.resolve())}
    labels = {place: label for place, label in read_labels().items() if place.package in pins}
    lines, is_well = compare(found, labels)
    print(*lines, sep="\n")
    return 0 if is_well else 1


if __name__ == "__main__":
    sys.exit(main())
