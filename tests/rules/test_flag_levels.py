from pathlib import Path

from tests.rules.support import lint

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
