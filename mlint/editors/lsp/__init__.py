"""`mlint-lsp`, the language server."""

from __future__ import annotations

import gc
import sys
from importlib.util import find_spec
from typing import NoReturn

from mlint import __version__
from mlint.base.errors import UsageError
from mlint.cli.main import exit_with

_USAGE = """Usage: mlint-lsp [--stdio] [--version]

The mlint language server. An editor starts it, and talks to it over standard input and output.
Settings come from [tool.mlint] in the nearest pyproject.toml.
"""


def main() -> NoReturn:
    exit_with(_run)


def _run() -> int:
    for argument in sys.argv[1:]:
        if argument in ("-h", "--help", "--version"):
            print(f"mlint-lsp {__version__}" if argument == "--version" else _USAGE.strip())
            return 0
        # VS Code's client adds these two by itself.
        if argument != "--stdio" and not argument.startswith("--clientProcessId"):
            raise UsageError(f"No such option: {argument}. See 'mlint-lsp --help'.")
    if find_spec("pygls") is None:
        raise UsageError("the language server needs pygls: install mlint with its `lsp` extra")

    from mlint.editors.lsp.server import serve

    gc.enable()  # Unlike a command, this process lives long.
    serve()
    return 0
