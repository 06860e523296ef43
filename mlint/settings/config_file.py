"""Read TOML files, and the [tool.mlint] table in them."""

from __future__ import annotations

import codecs
import os
import re
import sys
from contextlib import suppress
from typing import Any

from mlint.base.documents import lookup
from mlint.base.errors import UsageError, reason
from mlint.base.paths import shortened
from mlint.settings.options import Options, read_options

Table = dict[str, Any]

# `[tool.mlint]` and its like, or `mlint.key = ...` under `[tool]`, in a file that does not parse.
_OUR_TABLE = r"""(?mx)
    ^[\ \t\[]* ["']?tool["']? \ *\.\ * ["']?mlint(?![\w-])
  | ^[\ \t]* \[\ *tool\ *\] .*\n (?:(?!\[).*\n)*? [\ \t]* ["']?mlint(?![\w-])
"""


class _InvalidToml(UsageError):
    pass


def read_text(path: str) -> str:
    """A settings file as Windows tools may save it: with a BOM, or in UTF-16."""
    with open(path, "rb") as file:
        data = file.read()
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # What mlint reads is nearly all ASCII, so an accent in another encoding should not stop it.
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: str) -> Table:
    try:
        return _parsed(read_text(path))
    except OSError as error:
        raise UsageError(f"{shortened(path)}: cannot be read: {reason(error)}") from None
    except (ValueError, RecursionError) as error:
        raise _InvalidToml(f"{shortened(path)}: not valid TOML: {error}") from None


def _parsed(text: str) -> Table:
    if sys.version_info >= (3, 11):
        import tomllib

        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text)
    # TOML 1.1, which uv reads, and tomllib only from Python 3.15.
    import tomli  # type: ignore[import-not-found, unused-ignore]

    return dict(tomli.loads(text))


def read_pyproject(path: str, notes: list[str]) -> Table:
    """A template or a test fixture is no reason to stop, unless mlint's settings are in it."""
    try:
        return read_toml(path) if os.path.isfile(path) else {}
    except _InvalidToml as error:
        if re.search(_OUR_TABLE, read_text(path)):
            raise
        notes.append(f"{error}; it has no [tool.mlint] table, so mlint goes on without it")
        return {}


def options_in(document: Table, path: str) -> Options | None:
    table = lookup(document, "tool", "mlint")
    if table is None:
        return None
    if not isinstance(table, dict):
        raise UsageError(f"{shortened(path)}: tool.mlint: expected a table, not {table!r}")
    return read_options(table, os.path.dirname(path), f"{shortened(path)}: tool.mlint.", path)


def read_named_config(path: str) -> Options:
    """The file of --config. Unless it is a pyproject.toml, its keys may stand at the top."""
    path = os.path.abspath(path)
    document = read_toml(path)
    if options := options_in(document, path):
        return options
    is_shared = os.path.basename(path) == "pyproject.toml" or "tool" in document
    return read_options(
        {} if is_shared else document, os.path.dirname(path), f"{shortened(path)}: ", path
    )
