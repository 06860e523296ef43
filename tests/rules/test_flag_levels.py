from pathlib import Path

import pytest

from tests.rules.support import lint, only

SCRIPT = """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--epochs", type=int)
parser.add_argument("--use-amp", type=bool, default=True)
parser.add_argument("--unused", type=bool, default=True)
options = parser.parse_args()
print(options.epochs, options.use_amp)
"""


def test_a_flag_that_its_file_passes_over_is_a_warning():
    findings = lint(SCRIPT, Path("/nowhere/train.py"))
    assert [(each.span.line, each.level) for each in findings] == [(5, "error"), (6, "warning")]


OVERWRITTEN = """
import argparse, os
def detect(options):
    {}
parser = argparse.ArgumentParser()
parser.add_argument("--sharded", type=bool, default=True)
options = parser.parse_args()
detect(options)
print(options.sharded)
"""
ON_AND_OFF = "if os.getenv('RANK'): options.sharded = True\n    else: options.sharded = False"


@pytest.mark.parametrize(
    ("helper", "level"),
    [(ON_AND_OFF, "warning"), ("if not os.getenv('RANK'): options.sharded = False", "error")],
)
def test_a_flag_that_a_helper_overwrites_is_a_warning(helper, level):
    assert only("ML525", OVERWRITTEN.format(helper)).level == level
