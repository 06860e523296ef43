"""Runs the engine directly, with every rule."""

from textwrap import dedent

from mlint.analysis.edits import apply
from mlint.analysis.workspace import Workspace
from mlint.engine import analyse
from mlint.listing import loaded
from mlint.registry import registry

RULES = [loaded(rule) for rule in registry() if not rule.code.startswith(("ML0", "E"))]


def lint(text, path="/nowhere/sample.py", **options):
    return analyse(text, str(path), RULES, Workspace(), **options).findings


def only(code, text, **options):
    """The one finding with this code."""
    [finding] = [f for f in lint(dedent(text), **options) if f.code in (code, "ML000", "E999")]
    assert finding.code == code, finding.message
    return finding


def fixed(code, text):
    return apply(dedent(text), only(code, text).fix.edits)
