"""What a rule in another package may rely on. See docs/writing-rules.md."""

from mlint.analysis.names import qualified_name
from mlint.analysis.scopes import Scope
from mlint.rule import Report, rule

__all__ = ["Report", "Scope", "qualified_name", "rule"]
