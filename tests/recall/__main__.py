"""Plant each rule's bug in real, working code, and count how often mlint finds it."""

import difflib
import random
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import mlint
from mlint.base.findings import NOT_CHECKED
from tests.realcode.options import chosen_codes, chosen_projects, parser_for
from tests.realcode.tables import markdown, share
from tests.recall import files
from tests.recall.code import Code, parse
from tests.recall.registry import Mutation, all_mutations

# So that a project with many copies of one script does not decide a figure.
PER_PROJECT = 3


class Mutant(NamedTuple):
    mutation: Mutation
    path: Path
    line: int
    before: str
    after: str


def shuffled_files(arguments):
    found = []
    for project in chosen_projects(arguments):
        folder = project.unpacked(arguments.scratch, arguments.clones)
        paths = sorted([*folder.rglob("*.py"), *folder.rglob("*.ipynb")])
        found += [(project, path) for path in paths if ".ipynb_checkpoints" not in path.parts]
    random.Random(arguments.seed).shuffle(found)
    return found


def mutants(mutations, arguments):
    """At most one in a file for each mutation. Those of one do not depend on the others."""
    taken = Counter()
    for project, path in shuffled_files(arguments):
        wanted = [
            each
            for each in mutations
            if taken[each] < arguments.limit and taken[each, project] < PER_PROJECT
        ]
        try:
            text = files.read(path) if wanted else ""
            wanted = [each for each in wanted if each.word in text]
            code = Code(text) if wanted else None
        except (SyntaxError, ValueError, KeyError, RecursionError):
            continue  # Not working code, so no place to plant a bug.
        for each in wanted:
            if places := list(each.plant(code)):
                seed = f"{arguments.seed} {path.name} {each.name}"
                edits = random.Random(seed).choice(places)
                taken.update([each, (each, project)])
                yield Mutant(each, path, edits[0].line, text, code.edited(edits))


def level_found(mutant, known_codes):
    """The level of the finding that the mutation has added, or None."""
    codes = [code for code in mutant.mutation.codes if code in known_codes]

    def levels(text):
        saved = files.as_saved(mutant.path, text)
        findings = mlint.lint_text(saved, mutant.path, select=codes, isolated=True)
        return Counter(each.level for each in findings if each.code not in NOT_CHECKED)

    after = levels(mutant.after)
    before = levels(mutant.before) if after else after
    if after.total() <= before.total():
        return None
    return "error" if after["error"] > before["error"] else "warning"


def difference(mutant, margin):
    texts = (mutant.before.split("\n"), mutant.after.split("\n"))
    return "\n".join(list(difflib.unified_diff(*texts, n=margin, lineterm=""))[2:]) + "\n"


def table(mutations, outcomes):
    def cells(chosen):
        levels = [level for mutation, level in outcomes if mutation in chosen]
        return share(len(levels) - levels.count(None), len(levels)), levels.count("error")

    rows = [(each.codes[0], each.name.replace("_", " "), *cells([each])) for each in mutations]
    return markdown(
        ("Rule", "Mutation", "Found", "As errors"), [*rows, ("All", "", *cells(mutations))]
    )


def main(argv=None):
    parser = parser_for("measure-recall", __doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0, help="decides the places (default: %(default)s)")
    add("--limit", type=int, default=20, help="places for each mutation (default: %(default)s)")
    add("--context", type=int, metavar="LINES", help="show each miss as a diff")
    arguments = parser.parse_args(argv)
    codes, known_codes = chosen_codes(arguments.select), chosen_codes(None)
    mutations = [each for each in all_mutations() if each.codes[0] in codes]
    outcomes = []
    for mutant in mutants(mutations, arguments):
        line = files.position(mutant.path, mutant.before, mutant.line)
        place = f"{mutant.mutation.codes[0]} {mutant.mutation.name} {mutant.path}:{line}"
        try:
            parse(mutant.after)
        except SyntaxError:
            print(f"not counted, since the mutant does not parse: {place}")
            continue
        level = level_found(mutant, {*codes, *known_codes})
        outcomes.append((mutant.mutation, level))
        if not level:
            print(f"missed: {place}", flush=True)
            if arguments.context is not None:
                print(difference(mutant, arguments.context))
    print(f"\n{table(mutations, outcomes)}")
    if without := sorted(set(codes) - {each.codes[0] for each in mutations}):
        print(f"\nNo mutation: {', '.join(without)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
