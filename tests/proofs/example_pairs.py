"""Run examples on their framework: the harm shows in bug.py, and is gone in fixed.py."""

from pathlib import Path
from typing import NamedTuple

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


class Raises(NamedTuple):
    last_line: str
    printed: str = ""


OVERFLOW = Raises("RecursionError: maximum recursion depth exceeded")


def prove_examples(framework_name, outcomes):
    """Make a test from a table of code: (what bug.py does, what fixed.py does).

    An outcome is all that the program prints, a function that judges that text, or a `Raises`.
    """

    @pytest.mark.parametrize("twin", ["bug", "fixed"])
    @pytest.mark.parametrize("code", outcomes)
    def test(code, twin, framework):
        expected, other = outcomes[code] if twin == "bug" else outcomes[code][::-1]
        ran = framework(framework_name).run(EXAMPLES / code / f"{twin}.py")
        assert shows(ran, expected), f"printed:\n{ran.printed}\n\nstderr:\n{ran.stderr}"
        assert not shows(ran, other), "the two outcomes do not tell the twins apart"

    test.proven_codes = set(outcomes)
    return test


def shows(ran, outcome):
    if isinstance(outcome, Raises):
        return outcome.last_line in ran.error and ran[:2] == (1, outcome.printed)
    return ran.ok and (outcome(ran.printed) if callable(outcome) else ran.printed == outcome)
