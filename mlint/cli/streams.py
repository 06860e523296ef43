"""Standard input and output, whatever they are connected to."""

from __future__ import annotations

import codecs
import os
import sys
from typing import TextIO

from mlint.base import limits
from mlint.base.errors import UsageError, reason
from mlint.formats.common import printable, wrapped


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def wants_color(choice: str, on_terminal: bool) -> bool:
    if choice != "auto":
        return choice == "always"
    return on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def terminal_width(stream: TextIO) -> int:
    try:
        return int(os.environ.get("COLUMNS") or os.get_terminal_size(stream.fileno())[0]) or 100
    except (AttributeError, OSError, ValueError):
        return 100


def read_stdin() -> bytes:
    if sys.stdin is None:
        raise UsageError("standard input is closed")
    pieces: list[bytes] = []
    # One piece past the largest limit is enough to refuse an endless stream.
    while len(pieces) * limits.MIB <= limits.NOTEBOOK_BYTES:
        if not (piece := sys.stdin.buffer.read(limits.MIB)):
            break
        pieces.append(piece)
        if len(piece) < limits.MIB:
            break
    return b"".join(pieces)


def write(stream: TextIO | None, output: str | bytes) -> None:
    """Editors expect UTF-8 from a pipe, as from flake8. What a stream cannot show is escaped."""
    if stream is None or not output:
        return
    if isinstance(output, str):
        keeps_its_own = stream.isatty() or codecs.lookup(stream.encoding).name == "ascii"
        output = output.encode(stream.encoding if keeps_its_own else "utf-8", "backslashreplace")
    try:
        stream.flush()
        stream.buffer.write(output)
        stream.buffer.flush()
    except OSError as error:
        # Python would try again, and complain, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise UsageError(f"cannot write the output: {reason(error)}") from None


def tell(message: str) -> None:
    lines = [f"mlint: {printable(message)}"]
    if is_terminal(sys.stderr):
        lines = wrapped(lines[0], terminal_width(sys.stderr), rest="  ")
    write(sys.stderr, "".join(f"{line}\n" for line in lines))
