"""The errors that mlint raises on purpose."""

from __future__ import annotations

from collections.abc import Iterable


class UsageError(Exception):
    """A setting, a baseline or a plugin is wrong, so the run cannot start."""


class Unanalysable(Exception):
    """Valid Python that mlint cannot analyse. The message says why."""


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The end of an error message: the choice close to `word`, or `otherwise`, or all choices."""
    from difflib import SequenceMatcher, get_close_matches

    def likeness(choice: str) -> tuple[float, list[bool]]:
        ratio = SequenceMatcher(None, choice, word.lower()).ratio()
        return ratio, [a == b for a, b in zip(choice, word.lower(), strict=False)]

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower, n=len(by_lower) or 1, cutoff=0.75)
    # Rule codes are so alike that they tie, and then the one that starts the same way wins.
    close.sort(key=likeness, reverse=True)
    holding = [choice for choice in by_lower if word.lower() in choice.split("-")]
    if close or len(holding) == 1:
        return f"did you mean '{by_lower[(close or holding)[0]]}'?"
    return otherwise or f"expected one of {', '.join(by_lower.values())}"


def reason(error: BaseException) -> str:
    """An exception in a few words, without the file name that OSError repeats."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
