"""Runs the engine directly, with every rule unless it is given some."""

from textwrap import dedent

from mlint.catalog.listing import loaded
from mlint.catalog.registry import registry
from mlint.checking.engine import analyse
from mlint.semantic.workspace import Workspace
from mlint.syntax.splicing import apply

RULES = [loaded(rule) for rule in registry() if not rule.code.startswith(("ML0", "E"))]


def lint(text, path="/nowhere/sample.py", rules=RULES, **options):
    return analyse(text, str(path), rules, Workspace(), **options).findings


def only(code, text, **options):
    """The one finding with this code."""
    [finding] = [f for f in lint(dedent(text), **options) if f.code in (code, "ML000", "E999")]
    assert finding.code == code, finding.message
    return finding


def fixed(code, text):
    return apply(dedent(text), only(code, text).fix.edits)
