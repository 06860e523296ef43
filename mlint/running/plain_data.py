"""Findings as JSON data and back, for the cache.

A finding's own path is left out, since the same file has other names from other folders. Other
paths are stored under names that hold when the project moves.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from mlint.base.findings import Edit, Finding, Fix, Related, Span

Plain = dict[str, Any]


def to_plain(finding: Finding, name_of: Callable[[str], str]) -> Plain:
    plain = asdict(finding)
    for place in (plain, *plain["related"]):
        if place["path"] == finding.path:
            del place["path"]
        else:
            place["path"] = name_of(place["path"])
    return plain


def from_plain(plain: Plain, path: str, path_of: Callable[[str], str]) -> Finding:
    def placed(place: Plain) -> Plain:
        return {**_with_spans(place), "path": path_of(place["path"]) if "path" in place else path}

    fields = placed(plain)
    fields["related"] = tuple(Related(**placed(each)) for each in plain["related"])
    if fix := plain["fix"]:
        edits = tuple(Edit(**_with_spans(each)) for each in fix["edits"])
        fields["fix"] = Fix(**{**fix, "edits": edits})
    return Finding(**fields)


def _with_spans(plain: Plain) -> Plain:
    return {
        key: Span(**value) if key.endswith("span") and value else value
        for key, value in plain.items()
    }
