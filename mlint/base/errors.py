"""The one error that mlint raises on purpose."""

from __future__ import annotations

from collections.abc import Iterable


class UsageError(Exception):
    """A setting, a baseline or a plugin is wrong, so the run cannot start."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of an error message, naming the choice nearest to `word`."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word.lower(), by_lower, n=1, cutoff=0)
    return f"did you mean '{by_lower[nearest[0]]}'?"


def reason(error: BaseException) -> str:
    """An exception in a few words, without the file name that OSError repeats."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
