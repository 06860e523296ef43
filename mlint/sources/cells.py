"""Read one cell as IPython or Databricks would."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mlint.sources.magics import Row, without_magics
from mlint.syntax.parsing import syntax_error

# Cell magics whose body is Python.
_WRAPPERS = frozenset(
    {"capture", "debug", "ipytest", "memit", "prun", "px", "pyinstrument", "pypy", "pyspark"}
    | {"python", "python3", "snakeviz", "time", "timeit"}
)
_CELL_MAGIC = re.compile(r"\s*%%(?!\w+\?)(\w*)")
# Databricks gives a whole cell to these. In Jupyter, `%sql SELECT 1` takes only its own line.
_LANGUAGE = r"fs|md|md-sandbox|r|scala|sh|skip|sql"
_DATABRICKS_CELL = re.compile(rf"\s*%(?:{_LANGUAGE}|pip|run)\s*$", re.IGNORECASE)
_DATABRICKS_OR_LINE_MAGIC = re.compile(rf"\s*%(?:{_LANGUAGE})\s", re.IGNORECASE)
_FIRST_PROMPT = r"\s*>>>(?:[ \t]|$|(?=\w))|(?:\[\w+\] | )?In \[\d+\]: "
_PROMPT = re.compile(rf"{_FIRST_PROMPT}|\s*\.{{3,}}: ?|\s*\.\.\.(?:[ \t]|$)")


@dataclass
class Cell:
    """The Python of a cell: one row for each line after the cell magics."""

    first_line: int
    rows: list[Row]
    margins: list[str]
    """The prompt or indentation that each row has lost."""
    error: SyntaxError | None = field(init=False)

    def __post_init__(self) -> None:
        self.error = syntax_error("".join(f"{row.text}\n" for row in self.rows))

    @property
    def has_code(self) -> bool:
        """More than comments and magics."""
        return any(row.own_from <= len(row.text) and _is_code(row.text) for row in self.rows)


def read_cell(lines: list[str]) -> Cell | None:
    """None if the cell is in another language."""
    start = _python_start(lines)
    if start is None:
        return None
    for cell in _readings(start + 1, lines[start:]):
        if not cell.error:
            return cell
    return None if _DATABRICKS_OR_LINE_MAGIC.match(_first_code(lines)) else cell


def _python_start(lines: list[str]) -> int | None:
    """How many lines of cell magics come first."""
    start = 0
    for index, line in enumerate(lines):
        if magic := _CELL_MAGIC.match(line):
            if magic[1] not in _WRAPPERS:
                return None
            start = index + 1
        elif _is_code(line):
            return None if _DATABRICKS_CELL.match(line) else start
    return start


def _readings(first_line: int, lines: list[str]) -> Iterator[Cell]:
    """The plainest first. If none is valid, the last has the error that the user would see."""

    def reading(trimmed: list[str]) -> Cell:
        margins = [line.removesuffix(rest) for line, rest in zip(lines, trimmed, strict=True)]
        return Cell(first_line, list(without_magics(trimmed)), margins)

    yield Cell(first_line, [*map(Row, lines)], [""] * len(lines))
    flush = _dedented(lines)
    yield (usual := reading(flush))
    if any(re.match(_FIRST_PROMPT, line) for line in flush):
        yield reading(_dedented([_without_prompt(line) for line in flush]))
        if not re.match(_FIRST_PROMPT, _first_code(flush)):
            yield usual  # The prompts may have been those of a docstring.


def _without_prompt(line: str) -> str:
    prompt = _PROMPT.match(line)
    return line[prompt.end() :] if prompt else line


def _dedented(lines: list[str]) -> list[str]:
    """IPython runs a cell that is indented as a whole."""
    first = _first_code(lines)
    margin = first[: len(first) - len(first.lstrip(" \t"))]
    return [line.removeprefix(margin) for line in lines]


def _first_code(lines: list[str]) -> str:
    return next(filter(_is_code, lines), "")


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")
