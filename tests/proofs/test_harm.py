"""Run every example on its framework: the harm shows in bug.py, and is gone in fixed.py."""

import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


class Raises(NamedTuple):
    last_line: str
    printed: str = ""


OVERFLOW = Raises("RecursionError: maximum recursion depth exceeded")

# What bug.py does, then what fixed.py does. A string is all that the program prints.
OUTCOMES = {
    "ML101": (OVERFLOW, "['2-d tensor', 'train']"),
    "ML102": (OVERFLOW, "[tensor(0.5000)]"),
    "ML103": (OVERFLOW, "reopened"),
    "ML104": (OVERFLOW, "[0.9, 0.4]"),
    "ML105": (OVERFLOW, "['lr']"),
    "ML201": (OVERFLOW, "torch.Size([1, 2])"),
    "ML202": (OVERFLOW, "4"),
    "ML203": (OVERFLOW, "(tensor([0, 1, 2]),)"),
    "ML204": ("calls of the student: 2", "calls of the student: 1"),
    "ML205": (OVERFLOW, "sharded: False"),
    "ML301": ("the originals: [0.5 0.5 0.5]", "the originals: [1. 1. 1.]"),
    "ML302": ("torch owns the memory: False", "torch owns the memory: True"),
    "ML303": (
        "epoch 0: brightest 1.000\nepoch 1: brightest 0.004",
        "epoch 0: brightest 1.000\nepoch 1: brightest 1.000",
    ),
    "ML304": ("best loss: 1.0 restored: 64.0", "best loss: 1.0 restored: 1.0"),
    "ML305": ("first row: -10.0", "first row: 10.0"),
    "ML401": (Raises("control dep not found in graph"), "(1, 2, 4, 4)"),
    "ML402": ("(1, 16)\nuses of the input: 8", "(1, 16)\nuses of the input: 1"),
    "ML403": (
        Raises("'Symbol' object has no attribute 'shape'", printed="eager: (2, 12)"),
        "eager: (2, 12)\nhybridized: (2, 12)",
    ),
    "ML501": ("-inf", "-13.8"),
    "ML502": ("same answer twice: False", "same answer twice: True"),
    "ML503": ("parameters: 0", "parameters: 6"),
    "ML504": ("trained and saved: []", "trained and saved: ['scale']"),
    "ML505": ("trained: ['backbone.weight', 'head.weight']", "trained: ['head.weight']"),
    "ML506": ("size of the step: 0.00002", "size of the step: 1.00000"),
    "ML507": ("weight matrices: 1", "weight matrices: 3"),
    "ML508": (
        "same answer twice: False\nparameters: 0",
        "same answer twice: True\nparameters: 2",
    ),
    "ML509": ("momentum: 0.1\nspread: 0.11", "momentum: 0.8\nspread: 1.00"),
    "ML510": ("tracks gradients: True", "tracks gradients: False"),
    "ML511": ("converged: False", "converged: True"),
}


def test_every_example_has_a_proof():
    assert {path.parent.name for path in EXAMPLES.glob("*/bug.py")} == set(OUTCOMES)


@pytest.mark.parametrize("twin", ["bug", "fixed"])
@pytest.mark.parametrize("code", OUTCOMES)
def test_outcome(code, twin, request):
    python = request.getfixturevalue("mxnet_python" if code.startswith("ML4") else "torch_python")
    expected = OUTCOMES[code][twin == "fixed"]
    done = subprocess.run([python, EXAMPLES / code / f"{twin}.py"], capture_output=True, text=True)
    if isinstance(expected, Raises):
        assert (done.returncode, done.stdout.strip()) == (1, expected.printed)
        assert expected.last_line in done.stderr.strip().splitlines()[-1]
    else:
        assert (done.returncode, done.stdout.strip()) == (0, expected), done.stderr
