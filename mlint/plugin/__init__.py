"""What a rule in another package may rely on. See docs/plugins.md."""

from mlint.catalog.rule import Report, rule
from mlint.plugin.questions import (
    bases,
    enclosing_class,
    enclosing_loops,
    is_module,
    is_tensor,
    made_by,
    methods,
    replacing,
)
from mlint.plugin.testing import assert_expected
from mlint.semantic.scopes import Scope
from mlint.syntax.sites import Calls, DefinesClass, Uses
from mlint.values.names import qualified_name

__all__ = [
    "Calls",
    "DefinesClass",
    "Report",
    "Scope",
    "Uses",
    "assert_expected",
    "bases",
    "enclosing_class",
    "enclosing_loops",
    "is_module",
    "is_tensor",
    "made_by",
    "methods",
    "qualified_name",
    "replacing",
    "rule",
]
