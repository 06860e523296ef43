"""The oldest torch that a project allows, from what it requires. Extras do not count."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlint.base.documents import lookup
from mlint.base.paths import shortened
from mlint.settings.config_file import Table, read_text
from mlint.settings.options import TorchVersion

_LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
_ENVIRONMENT_FILES = ("environment.yml", "environment.yaml")
_OTHER_FILES = ("requirements.txt", *_LOCK_FILES, *_ENVIRONMENT_FILES)

# pip, Poetry and conda each have a syntax, and projects mix them up, so one reading serves all.
_TORCH = re.compile(
    r"\s*(?:\S+::)?(?:py)?torch(?:-[cg]pu)?(?![\w.-])\s*(?:\[.*?\])?(?P<constraint>.*)", re.I
)
_TORCH_WHEEL = re.compile(r"(?:^|[/\\])torch-(?P<constraint>\d[\d.]*)\S*\.whl", re.I)
_FLOOR = re.compile(r"[\s(]*(?:[>~=^]=*)?\s*v?(\d{1,4})(?:\.(\d{1,4}))?")
_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[\s=]*(?:file:)?(.+)")
# Parsing the whole of a lock file would take longer than checking a commit.
_LOCKED = re.compile(r"""\nname *= *["']torch["'].*\n(?:(?!\[).*\n)*?version *= *["'](.*?)["']""")
_UNBOUNDED = (0, 0)


class TorchBound(NamedTuple):
    version: TorchVersion
    origin: str
    """The file or the setting that says so, as the user would name it."""


class _Line(NamedTuple):
    path: str
    requirement: str


def required_torch(folder: str, pyproject: Table, notes: list[str]) -> TorchBound | None:
    """The lower bound in the first of this folder's files that has one."""
    if not pyproject and not any(os.access(folder + os.sep + n, os.F_OK) for n in _OTHER_FILES):
        return None  # As in nearly every folder of a large tree.
    return (
        _lower_bound(_declared(folder, pyproject))
        or _lower_bound(_listed(os.path.join(folder, "requirements.txt"), set()))
        or locked_torch(folder)
        or _lower_bound(_in_conda_environment(folder, notes))
    )


def locked_torch(folder: str) -> TorchBound | None:
    for name in _LOCK_FILES:
        path = os.path.join(folder, name)
        # There may be one version for each platform.
        if versions := _LOCKED.findall(_text_of(path)):
            return _lower_bound([_Line(path, "torch " + "|".join(versions))])
    return None


def _declared(folder: str, pyproject: Table) -> Iterator[_Line]:
    path = os.path.join(folder, "pyproject.toml")
    for keys in (("project", "dependencies"), ("tool", "uv", "constraint-dependencies")):
        yield from (_Line(path, each) for each in _strings(lookup(pyproject, *keys)))
    files = lookup(pyproject, "tool", "setuptools", "dynamic", "dependencies", "file")
    for name in _strings(files):
        yield from _listed(os.path.join(folder, name), set())
    entries = _items(lookup(pyproject, "tool", "poetry", "dependencies", "torch"))
    required = (entry for entry in entries if not lookup(entry, "optional"))
    if choices := [each for entry in required for each in _strings(_poetry_constraint(entry))]:
        yield _Line(path, "torch " + "|".join(choices))


def _poetry_constraint(entry: object) -> object:
    wheel = _TORCH_WHEEL.search(str(lookup(entry, "url")))
    return wheel["constraint"] if wheel else lookup(entry, "version") or entry


def _in_conda_environment(folder: str, notes: list[str]) -> Iterator[_Line]:
    for path in (os.path.join(folder, name) for name in _ENVIRONMENT_FILES):
        if "torch" in (text := _text_of(path)):
            import yaml  # type: ignore[import-untyped, unused-ignore]

            try:
                document = yaml.load(text, yaml.BaseLoader)
            except (yaml.YAMLError, RecursionError):
                notes.append(f"{shortened(path)}: not valid YAML, so its torch version is not used")
                continue
            for item in _items(lookup(document, "dependencies")):
                yield from _expanded(path, _strings(lookup(item, "pip") or item), set())


def _listed(path: str, seen: set[str]) -> Iterator[_Line]:
    """The lines of a requirements file."""
    if (text := _text_of(path)) and os.path.realpath(path) not in seen:
        seen.add(os.path.realpath(path))
        yield from _expanded(path, text.replace("\\\n", " ").split("\n"), seen)


def _expanded(path: str, lines: Iterable[str], seen: set[str]) -> Iterator[_Line]:
    """Without comments and options, and with the lines of the files that they include."""
    for line in lines:
        line = re.split(r"(?:^|\s)#", line)[0].strip()
        if include := _INCLUDE.match(line):
            included = os.path.join(os.path.dirname(path), include[1].strip("\"'"))
            yield from _listed(os.path.normpath(included), seen)
        else:
            yield _Line(path, re.split(r"(?:^|\s)--?[a-z]", line)[0])


def _lower_bound(lines: Iterable[_Line]) -> TorchBound | None:
    """Plain requirements all hold at once. Those under markers are alternatives."""
    plain: list[TorchBound] = []
    marked: list[TorchBound] = []
    for path, line in lines:
        requirement, _, marker = line.partition(";")
        torch = _TORCH_WHEEL.search(requirement) or _TORCH.match(requirement)
        if torch and not re.search(r"\bextra\b", marker):
            bound = TorchBound(_floor(torch["constraint"]), shortened(path))
            (marked if marker.strip() else plain).append(bound)
    candidates = (max(plain, default=None), min(marked, default=None))
    return next((each for each in candidates if each and each.version != _UNBOUNDED), None)


def _floor(constraint: str) -> TorchVersion:
    """The oldest version in a range such as `>=1.9,<3`, `^1.13 || ^2` or `=2.0.1=cuda_0`."""

    def floor_of_all(clauses: str) -> TorchVersion:
        floors = filter(None, map(_FLOOR.match, clauses.split(",")))
        return max(((int(each[1]), int(each[2] or 0)) for each in floors), default=_UNBOUNDED)

    return min(map(floor_of_all, re.split(r"\|+", constraint)))


def _text_of(path: str) -> str:
    try:
        return read_text(path) if os.path.isfile(path) else ""
    except OSError:
        return ""  # Without a bound mlint reports more, never less.


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _strings(value: object) -> list[str]:
    return [item for item in _items(value) if isinstance(item, str)]
