"""Makes a file's outline: by a quick scan of its text, or else from CPython's tree."""

from mlint.syntax import parsing
from mlint.syntax.outline import Outline
from mlint.syntax.outlining.scan import scanned
from mlint.syntax.outlining.tree import from_tree


def outline_of(path: str, text: str) -> Outline:
    """This need not notice a syntax error."""
    return scanned(path, text) or from_tree(path, text)


def checked_outline_of(path: str, text: str) -> Outline:
    """Raises the file's syntax error. Call it on a deep stack."""
    return outline_of(path, text) if parsing.is_plainly_valid(text) else from_tree(path, text)
