"""The oldest torch that a project allows, from what it requires. Extras do not count."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from mlint.settings.config_file import Table, lookup, read_text
from mlint.settings.options import TorchVersion

_TORCH = re.compile(r"\s*torch(?![\w.-])", re.IGNORECASE)
_INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(.+)")
_UNBOUNDED = (0, 0)


def required_torch(folder: str, pyproject: Table) -> TorchVersion | None:
    """The lower bound in this folder's pyproject.toml, or else in its requirements.txt."""
    declared = _lower_bound(_declared(folder, pyproject))
    return declared or _lower_bound(_listed([os.path.join(folder, "requirements.txt")]))


def _declared(folder: str, pyproject: Table) -> Iterator[str]:
    yield from _strings(lookup(pyproject, "project", "dependencies"))
    files = _strings(lookup(pyproject, "tool", "setuptools", "dynamic", "dependencies", "file"))
    yield from _listed([os.path.join(folder, name) for name in files])
    poetry = lookup(pyproject, "tool", "poetry", "dependencies", "torch")
    for entry in poetry if isinstance(poetry, list) else [poetry]:
        if not lookup(entry, "optional"):
            for constraint in _strings(lookup(entry, "version") or entry):
                # Poetry writes ^1.13, ~1.13 or a bare 1.13 where a range starts at 1.13.
                for choice in constraint.split("||"):
                    yield "torch" + re.sub(r"^[\^~]?(?=\d)([\d.]*\d).*", r">=\1", choice.strip())


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]


def _listed(paths: list[str]) -> Iterator[str]:
    """The lines of requirements files and of those that they include."""
    seen = set()
    while paths:
        path = paths.pop()
        if not os.path.isfile(path) or os.path.realpath(path) in seen:
            continue
        seen.add(os.path.realpath(path))
        try:
            text = read_text(path)
        except OSError:
            continue  # Without a bound mlint reports more, never less.
        for line in text.replace("\\\n", " ").split("\n"):
            line = re.split(r"(?:^|\s)#", line)[0].strip()
            if include := _INCLUDE.match(line):
                paths.append(os.path.join(os.path.dirname(path), include[1]))
            else:
                yield line.partition(" --")[0]


def _lower_bound(requirements: Iterable[str]) -> TorchVersion | None:
    bounds = []
    for line in filter(_TORCH.match, requirements):
        from packaging.requirements import InvalidRequirement, Requirement

        try:
            requirement = Requirement(line.strip())
        except InvalidRequirement:
            continue
        if re.search(r"\bextra\b", str(requirement.marker)):
            continue
        floors = (each for each in requirement.specifier if each.operator not in ("<", "<=", "!="))
        bound = max((_major_minor(each.version) for each in floors), default=_UNBOUNDED)
        # A bare `torch` beside a bounded one adds nothing; under a marker it is an alternative.
        if requirement.marker or bound != _UNBOUNDED:
            bounds.append(bound)
    lowest = min(bounds, default=_UNBOUNDED)
    return None if lowest == _UNBOUNDED else lowest


def _major_minor(version: str) -> TorchVersion:
    match = re.match(r"v?(\d{1,4})(?:\.(\d{1,4}))?", version)
    return (int(match[1]), int(match[2] or 0)) if match else _UNBOUNDED
