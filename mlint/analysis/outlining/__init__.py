"""Makes a file's outline: by a quick scan of its text, or else from CPython's tree."""

from mlint.analysis import syntax
from mlint.analysis.outline import Outline
from mlint.analysis.outlining.scan import scanned
from mlint.analysis.outlining.tree import from_tree


def outline_of(path: str, text: str) -> Outline:
    """This need not notice a syntax error."""
    return scanned(path, text) or from_tree(path, text)


def checked_outline_of(path: str, text: str) -> Outline:
    """Raises the file's syntax error. Call it on a deep stack."""
    return outline_of(path, text) if syntax.is_plainly_valid(text) else from_tree(path, text)
