"""A rule's explanation as Markdown: the one source of --explain, the docs and SARIF help."""

from __future__ import annotations

from importlib.resources import files

from mlint.base.findings import NOT_CHECKED
from mlint.catalog.rule import Rule

_FIX_SENTENCES = {
    "none": "",
    "safe": "`--fix` repairs it.",
    "unsafe": "`--fix --unsafe-fixes` repairs it.",
    "mixed": "`--fix` repairs it where that is safe, and `--unsafe-fixes` adds other cases.",
}
_EXAMPLES = {"bug.py": "The bug:", "fixed.py": "Repaired:"}


def when_it_runs(rule: Rule) -> str:
    return "always" if rule.code in NOT_CHECKED else "opt-in" if rule.opt_in else "default"


def explanation(rule: Rule) -> str:
    status = {
        "always": "Always on: no selection or baseline hides it.",
        "opt-in": "Opt-in: it runs under `--strict`, or when selected by full code or name.",
        "default": "On by default.",
    }[when_it_runs(rule)]
    parts = [
        f"# {rule.code} {rule.name}",
        rule.summary,
        f"{status} Usual level: {rule.level}. {_FIX_SENTENCES[rule.fixes]}".strip(),
        rule.explanation,
    ]
    for name, caption in _EXAMPLES.items():
        example = files("mlint_examples") / rule.code / name
        if example.is_file():
            parts += [caption, f"```python\n{example.read_text('utf-8').strip()}\n```"]
    return "\n\n".join(filter(None, parts)) + "\n"
