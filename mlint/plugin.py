"""What a rule in another package may rely on. See docs/writing-rules.md."""

from mlint.catalog.rule import Report, rule
from mlint.semantic.scopes import Scope
from mlint.values.names import qualified_name

__all__ = ["Report", "Scope", "qualified_name", "rule"]
