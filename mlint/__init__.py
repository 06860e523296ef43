"""A linter for the ML bugs that pass every other check."""

__version__ = "0.1.0"
