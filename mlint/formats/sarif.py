"""SARIF 2.1.0, as GitHub code scanning reads it."""

from __future__ import annotations

import json
import os
import re
from urllib.parse import quote

from mlint import __version__
from mlint.base.findings import Finding, Related
from mlint.catalog.explanations import explanation
from mlint.catalog.registry import registry
from mlint.catalog.rule import Rule
from mlint.formats.common import fingerprinted, message_with_cell, repository_path, span_in_file
from mlint.running.run import Results

_LONGEST_DESCRIPTION = 1024


def render(results: Results) -> str:
    rules = list(registry())
    indexes = {rule.code: index for index, rule in enumerate(rules)}
    driver = {"name": "mlint", "version": __version__, "rules": [_rule(rule) for rule in rules]}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(finding, fingerprint, indexes[finding.code])
            for finding, fingerprint in fingerprinted(results.findings)
        ],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: Rule) -> dict[str, object]:
    summary = rule.summary or rule.name
    opening = " ".join(rule.explanation.partition("\n\n")[0].split()) or summary
    help_text = explanation(rule)
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": summary[:_LONGEST_DESCRIPTION]},
        "fullDescription": {"text": opening[:_LONGEST_DESCRIPTION]},
        "help": {"text": help_text, "markdown": help_text},
        "defaultConfiguration": {"level": rule.level},
        "properties": {"precision": "medium" if rule.opt_in else "high"},
    }


def _result(finding: Finding, fingerprint: str, rule_index: int) -> dict[str, object]:
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.level,
        "message": _message(message_with_cell(finding)),
        "locations": [_location(finding)],
        "relatedLocations": [
            {"id": number, **_location(related), "message": _message(related.message)}
            for number, related in enumerate(finding.related, 1)
        ],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        **({"codeFlows": [_trail(finding)]} if finding.related else {}),
    }


def _trail(finding: Finding) -> dict[str, object]:
    """Unlike related locations, a flow has an order, and GitHub shows it without a link."""
    places: list[Finding | Related] = [finding, *finding.related]
    steps = [
        {"location": {**_location(place), "message": _message(message_with_cell(place))}}
        for place in places
    ]
    return {"threadFlows": [{"locations": steps}]}


def _message(text: str) -> dict[str, str]:
    # SARIF would read `[a](b)` as a link and `{0}` as a placeholder.
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": re.sub(r"\{\d+\}", r"{\g<0>}", text)}


def _location(place: Finding | Related) -> dict[str, object]:
    span = span_in_file(place)
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(os.fsencode(repository_path(place.path)))},
            "region": {
                "startLine": span.line,
                "startColumn": span.column,
                "endLine": span.end_line,
                "endColumn": span.end_column,
            },
        }
    }
