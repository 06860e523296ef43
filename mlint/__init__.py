"""A linter for the ML bugs that pass every other check."""

# No import here: under `python -m mlint` it could resolve to a file of the checked project.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from mlint.api import lint_paths, lint_text
    from mlint.base.errors import UsageError
    from mlint.base.findings import Finding

__version__ = "0.2.0"
__all__ = ["Finding", "UsageError", "lint_paths", "lint_text"]

if not TYPE_CHECKING:

    def __getattr__(name):
        # Every command imports this package, and most never need the API.
        if name in __all__:
            import mlint.api

            return getattr(mlint.api, name)
        raise AttributeError(f"module 'mlint' has no attribute {name!r}")
