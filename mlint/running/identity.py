"""Recognise a finding again after its code has been moved or reformatted."""

from __future__ import annotations

import re

# Shorter than the statement that a finding carries, so that layout cannot move the cut.
_LENGTH = 200

# What formatters add, drop or respell.
_FORMATTING = re.compile(
    r"""
      [\s()'",\\]              # layout, optional brackets and commas, quotes
    | \bu(?=['"])              # u"text"
    | (?<![\w.])0(?=\.\d)      # 0.5 and .5
    | (?<=\d\.)0(?!\d)         # 1.0 and 1.
    | (?<=[\d.]e)\+            # 1e+5 and 1e5
    """,
    re.VERBOSE,
)


def essence(statement: str) -> str:
    """What is left of a statement whichever way it is formatted."""
    return _FORMATTING.sub("", statement.lower())[:_LENGTH]
