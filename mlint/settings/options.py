"""One layer of settings, validated. A config file, the flags and the API each give one."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from mlint.base.errors import UsageError, did_you_mean
from mlint.base.findings import Level
from mlint.catalog.registry import registry
from mlint.settings.patterns import Patterns

TorchVersion = tuple[int, int]

# What the selector `ALL` becomes: the prefix of every code.
EVERY_RULE = ""


@dataclass(frozen=True)
class Options:
    """None means that the layer does not say. Rule names have become codes."""

    base: str
    """The folder that the layer's paths start from."""
    file: str = ""
    """The config file, if the layer is one."""
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    strict: bool | None = None
    exclude: Patterns | None = None
    extend_exclude: Patterns | None = None
    per_file_ignores: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
    baseline: str | None = None
    """An absolute path, or "" for none."""
    torch_version: TorchVersion | None = None
    unfixable: tuple[str, ...] = ()
    fail_on: Level | None = None
    fail_on_stale: bool | None = None


def read_options(values: Mapping[str, object], base: str, label: str, file: str = "") -> Options:
    """Validate `values`, keyed as in pyproject.toml. In errors, `label` goes before the key."""
    fields: dict[str, Any] = {}
    for key, value in values.items():
        if key not in _READERS:
            raise UsageError(f"{label}{key}: unknown key; {did_you_mean(key, _READERS)}")
        try:
            if value is not None:
                fields[key.replace("-", "_")] = _READERS[key](value, base)
        except ValueError as error:
            raise UsageError(f"{label}{key}: {error}") from None
    return Options(base, file, **fields)


def split_list(text: str) -> list[str]:
    """The items of a list that is separated by commas or spaces."""
    return text.replace(",", " ").split()


def _wrong_type(value: object, wanted: str) -> ValueError:
    shown = str(value).lower() if isinstance(value, bool) else repr(value)
    return ValueError(f"expected {wanted}, not {shown}")


def _strings(value: object, example: str) -> list[str]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise _wrong_type(value, f'a list of strings such as ["{example}"]')
    return [item.strip() for item in value if item.strip()]


def _selectors(value: object, base: str) -> tuple[str, ...]:
    selectors = []
    for selector in split_list(",".join(_strings(value, "ML101"))):
        if rule := registry().find(selector):
            selectors.append(rule.code)
        elif registry().matching(selector):
            selectors.append(selector)
        elif selector == "ALL":
            selectors.append(EVERY_RULE)
        else:
            raise ValueError(registry().unknown(selector, also=["ALL"]))
    return tuple(selectors)


def _boolean(value: object, base: str) -> bool:
    if not isinstance(value, bool):
        raise _wrong_type(value, "true or false")
    return value


def _level(value: object, base: str) -> object:
    if value not in get_args(Level):
        raise _wrong_type(value, '"error" or "warning"')
    return value


def _patterns(value: object, base: str) -> Patterns:
    return Patterns(_strings(value, "vendor"), base)


def _per_file_ignores(value: object, base: str) -> tuple[tuple[Patterns, tuple[str, ...]], ...]:
    if not isinstance(value, Mapping):
        raise _wrong_type(value, 'a table such as { "tests/*" = ["ML201"] }')
    entries = []
    for pattern, selectors in value.items():
        try:
            entries.append((Patterns([pattern], base), _selectors(selectors, base)))
        except ValueError as error:
            raise ValueError(f"'{pattern}': {error}") from None
    return tuple(entries)


def _path(value: object, base: str) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise _wrong_type(value, "a path")
    return value and os.path.abspath(os.path.join(base, value))


def _torch_version(value: object, base: str) -> TorchVersion:
    # A TOML number will not do: 1.10 and 1.1 are the same float.
    pattern = r"([0-9]{1,4})(?:\.([0-9]{1,4})(?:[.+a-z][\w.+]*)?)?"
    match = re.fullmatch(pattern, value.strip()) if isinstance(value, str) else None
    if not match:
        raise _wrong_type(value, 'a version string such as "1.10"')
    return int(match[1]), int(match[2] or 0)


_READERS: dict[str, Callable[[object, str], object]] = {
    "select": _selectors,
    "extend-select": _selectors,
    "ignore": _selectors,
    "strict": _boolean,
    "exclude": _patterns,
    "extend-exclude": _patterns,
    "per-file-ignores": _per_file_ignores,
    "baseline": _path,
    "torch-version": _torch_version,
    "unfixable": _selectors,
    "fail-on": _level,
    "fail-on-stale": _boolean,
}
