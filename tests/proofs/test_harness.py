"""The proofs are complete, and the harness fails when it should."""

import importlib
import sys
from pathlib import Path

import pytest

from tests.proofs.example_pairs import EXAMPLES
from tests.proofs.frameworks import Framework, Ran
from tests.proofs.generated_fixes import Trial, broken_promise, prove_fixes


def test_every_example_has_a_proof():
    proven = set()
    for path in Path(__file__).parent.glob("test_*.py"):
        for name, test in vars(importlib.import_module(f"tests.proofs.{path.stem}")).items():
            if name.startswith("test_"):
                proven |= getattr(test, "proven_codes", set())
    assert {path.parent.name for path in EXAMPLES.glob("*/bug.py")} == proven


@pytest.fixture
def plain_python():
    python = Framework(sys.executable, ["json"])
    yield python
    python.close()


def test_a_program_runs_as_a_script_and_leaves_no_trace(plain_python):
    first = """
        import json, os, sys
        json.loads = None
        open("file", "w").close()
        print(__name__, sys.argv[1:], input(), os.environ["RANK"])
        raise KeyError("lr")
    """
    ran = plain_python.run(first, "-v", stdin="typed", env={"RANK": "1"})
    assert (ran.exit_code, ran.printed, ran.error) == (
        1,
        "__main__ ['-v'] typed 1",
        "KeyError: 'lr'",
    )
    second = "import json, os; print(json.loads('1'), os.listdir())"
    assert plain_python.output(second) == "1 []"


def test_a_program_that_hangs_fails_its_proof(plain_python):
    with pytest.raises(AssertionError, match="no end after 1 s"):
        plain_python.run("import time; time.sleep(60)", seconds=1)


GOOD = Trial(0, True, "a  # why\n", "b  # why\n", Ran(0, "1", ""), Ran(0, "1", ""), 0, 0)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({}, None),
        ({"after": Ran(0, "2", "")}, "a safe fix changed the output"),
        ({"after": Ran(0, "2", ""), "safe": False}, None),
        ({"after": Ran(1, "", ""), "safe": False}, "the fixed program fails"),
        ({"before": Ran(1, "", "")}, None),
        ({"before": Ran(1, "", ""), "after": Ran(1, "", "")}, "the fixed program fails"),
        ({"fixed": "b\n"}, "a comment was lost"),
        ({"findings_left": 1}, "the finding is still there"),
        ({"after": Ran(0, "harm", ""), "safe": False}, "the finding is gone, but the harm is not"),
    ],
)
def test_each_broken_promise_is_named(changes, fault):
    assert broken_promise(GOOD._replace(**changes), lambda printed: printed != "harm") == fault


def joined_contexts(rng):
    contexts = rng.sample(["torch.no_grad()", "torch.autocast('cpu')"], 2)
    return (
        "import torch\n"
        f"weight = torch.ones({rng.randint(1, 9)}, requires_grad=True)\n"
        f"with {' and '.join(contexts)}:  # Both are meant.\n"
        "    print((weight * 2).requires_grad, torch.is_autocast_enabled('cpu'))\n"
    )


def test_fixes_are_proven_from_a_generator(framework):
    torch = framework("torch")
    trials = prove_fixes(torch, "ML510", joined_contexts, programs=6, cured="False True".__eq__)
    assert {trial.before.printed for trial in trials} == {"True True", "False False"}
    with pytest.raises(AssertionError, match="too few got a fix"):
        prove_fixes(torch, "ML510", lambda rng: "import torch\n", programs=2)
