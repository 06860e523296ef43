"""The settings that hold for a file, in words, each with where it came from."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mlint.base.findings import NOT_CHECKED
from mlint.base.paths import shortened
from mlint.catalog.registry import registry
from mlint.settings.options import EVERY_RULE, Options
from mlint.settings.patterns import Patterns
from mlint.settings.resolver import Resolver, Settings


class ShownSetting(NamedTuple):
    key: str
    value: str
    origin: str = ""
    """A file or a flag. A default has none."""


def describe(resolver: Resolver, path: str) -> tuple[ShownSetting, ...]:
    path = os.path.abspath(path)
    settings, codes = resolver.settings_for(path), resolver.checks_for(path).codes
    off = (rule.code for rule in registry() if rule.code not in codes | NOT_CHECKED)
    torch = resolver.torch_in(os.path.dirname(path))
    return (
        ShownSetting("config", shortened(settings.config.file) or "none"),
        ShownSetting("rules on", _listed(sorted(codes))),
        ShownSetting("rules off", _listed(off)),
        *_given(settings, "select", "extend-select", "ignore", "strict", "unfixable"),
        *_per_file_ignores(settings, path),
        ShownSetting("torch-version", "{}.{}".format(*torch.version), torch.origin)
        if torch
        else ShownSetting(
            "torch-version", "any, since no setting or requirement gives a lower bound"
        ),
        _in_force(settings, "fail-on", settings.fail_on),
        _in_force(settings, "baseline", shortened(resolver.baseline_for(path) or "") or "none"),
        _in_force(settings, "fail-on-stale", settings.fail_on_stale),
        _in_force(settings, "exclude", settings.exclude),
        *_given(settings, "extend-exclude"),
    )


def _given(settings: Settings, *keys: str) -> Iterator[ShownSetting]:
    """What the config says and then what the flags say, which overrules it or adds to it."""
    for layer in (settings.config, settings.flags):
        for key in keys:
            value = getattr(layer, key.replace("-", "_"))
            if value is not None and (key == "select" or _shown(value) != "none"):
                yield ShownSetting(key, _shown(value), _origin(layer, key))


def _in_force(settings: Settings, key: str, value: object) -> ShownSetting:
    layers = (settings.flags, settings.config)
    saying = (layer for layer in layers if getattr(layer, key.replace("-", "_")) is not None)
    return ShownSetting(key, _shown(value), next((_origin(layer, key) for layer in saying), ""))


def _per_file_ignores(settings: Settings, path: str) -> Iterator[ShownSetting]:
    for layer in (settings.config, settings.flags):
        for patterns, ignored in layer.per_file_ignores:
            if patterns.cover(path):
                value = f"{_shown(patterns)}: {_shown(ignored)}"
                yield ShownSetting("per-file-ignores", value, _origin(layer, "per-file-ignores"))


def _origin(layer: Options, key: str) -> str:
    is_negated = getattr(layer, key.replace("-", "_")) in (False, "")
    return shortened(layer.file) or f"--{'no-' if is_negated else ''}{key}"


def _shown(value: object) -> str:
    if isinstance(value, Patterns):
        return _listed(value.written)
    if isinstance(value, tuple):
        return _listed("ALL" if selector == EVERY_RULE else selector for selector in value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _listed(items: Iterable[str]) -> str:
    return ", ".join(items) or "none"
