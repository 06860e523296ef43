"""The arguments that the real-code check and the recall command share."""

import argparse
import tempfile
from pathlib import Path

from mlint.base.findings import NOT_CHECKED
from mlint.catalog.registry import registry
from tests.realcode.projects import DATA, read_groups


def parser_for(command, description):
    parser = argparse.ArgumentParser(prog=f"scripts/{command}", description=description)
    add = parser.add_argument
    add("--only", metavar="GROUP,...", help="groups of packages.txt or repositories.txt")
    add("--select", metavar="RULES", help="codes, prefixes and ranges: ML1-ML4,ML501-ML511")
    add("--clones", type=absolute, help="the folder with a clone in each OWNER+NAME/repo")
    add(
        "--scratch",
        "--wheels",
        type=absolute,
        default=Path(tempfile.gettempdir(), "mlint-real-code"),
        help="where to unpack the code (default: %(default)s)",
    )
    add("--data", type=absolute, default=DATA, help="the folder of pins, labels and rounds")
    return parser


def absolute(path):
    return Path(path).resolve()


def chosen_projects(arguments):
    """Those of the named groups, or else the wheels, which need no clones."""
    groups = read_groups(arguments.data)
    if not arguments.only:
        return [each for group in groups.values() for each in group if each.is_wheel]
    names = dict.fromkeys(arguments.only.split(","))
    if unknown := [name for name in names if name not in groups]:
        raise SystemExit(f"no group {unknown[0]}; there are {', '.join(groups)}")
    return [each for name in names for each in groups[name]]


def chosen_codes(selection):
    """The default rules that are selected. An opt-in rule has to be named by its code."""
    rules = [rule for rule in registry() if rule.code not in NOT_CHECKED]
    codes = set()
    for selector in (selection or "ML").split(","):
        first, _, last = selector.partition("-")
        last = last or first
        matched = {
            rule.code
            for rule in rules
            if rule.code == selector
            or (not rule.opt_in and first <= rule.code and rule.code[: len(last)] <= last)
        }
        if not matched:
            raise SystemExit(f"no rule matches '{selector}'")
        codes |= matched
    return sorted(codes)
