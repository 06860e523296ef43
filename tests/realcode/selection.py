"""Lint folders with selection on and off, and print the findings that differ. It is slow.

Exits with 1 if there are any: then a site is too narrow, or a draft misleads.
"""

import argparse
import gc
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from mlint.catalog.listing import loaded
from mlint.catalog.registry import registry
from mlint.checking.engine import analyse
from mlint.semantic.workspace import Workspace
from mlint.sources.reading import open_source
from mlint.sources.source import Refused
from mlint.syntax import cst
from tests.realcode.options import chosen_codes

_FILES_AT_A_TIME = 40


def differences(paths, codes):
    """How many findings there are with selection off, and a line for each that differs."""
    rules = [loaded(rule) for rule in registry() if rule.code in codes and rule.module]
    workspace, count, lines = Workspace(), 0, []
    for path in paths:
        try:
            source = open_source(path)
        except Refused:
            continue
        on, off = (
            {
                f"{path}:{each.line}:{each.column}: {each.code} {each.level}: {each.problem}"
                for each in analyse(
                    source.text, path, rules, workspace, exhaustive=is_off, cells=source.cells
                ).findings
            }
            for is_off in (False, True)
        )
        count += len(off)
        lines += [f"only with selection off: {each}" for each in sorted(off - on)]
        lines += [f"only with selection on: {each}" for each in sorted(on - off)]
    gc.collect()
    return count, lines


def _start_worker():
    cst.quicken()
    gc.disable()


def main(argv=None):
    parser = argparse.ArgumentParser(prog="scripts/compare-selection", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--select", metavar="RULES", help="codes, prefixes and ranges")
    parser.add_argument("-j", "--jobs", type=int, help="worker processes")
    arguments = parser.parse_args(argv)
    codes = chosen_codes(arguments.select)
    found = (path for folder in arguments.folders for path in sorted(folder.rglob("*.*py*")))
    paths = [str(path) for path in found if path.suffix in (".py", ".ipynb") and path.is_file()]
    shares = [paths[n : n + _FILES_AT_A_TIME] for n in range(0, len(paths), _FILES_AT_A_TIME)]
    findings = differing = 0
    with ProcessPoolExecutor(arguments.jobs, initializer=_start_worker) as pool:
        for count, lines in pool.map(differences, shares, [codes] * len(shares)):
            findings, differing = findings + count, differing + len(lines)
            sys.stdout.writelines(f"{line}\n" for line in lines)
            sys.stdout.flush()
    print(f"{len(paths)} files, {findings} findings with selection off, {differing} differences")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main())
