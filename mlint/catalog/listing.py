"""Lists mlint's own rules from their source, so that a run from the cache imports no analysis."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module

from mlint.catalog.rule import Rule

_DECLARATION = re.compile(r"^@rule\(.*?\)(?=\ndef )", re.DOTALL | re.MULTILINE)


def listed_rules(package: str) -> Iterator[Rule]:
    """One for each module. It can do nothing until it is `loaded`."""
    [root] = import_module(package).__path__
    for family in sorted(name for name in os.listdir(root) if name.isalpha()):
        for name in sorted(os.listdir(os.path.join(root, family))):
            if name.endswith(".py") and not name.startswith("_"):
                with open(os.path.join(root, family, name), encoding="utf-8") as file:
                    yield _listed(file.read(), f"{package}.{family}.{name[:-3]}")


@cache
def loaded(rule: Rule) -> Rule:
    found: Rule = import_module(rule.module).check if rule.module else rule
    return found


@cache
def ready(rule: Rule) -> Rule:
    """As `loaded`. One whose site is written out is imported only once something matches that."""
    from mlint.syntax import sites

    written = rule.written_site
    names = {node.id for node in ast.walk(written) if isinstance(node, ast.Name)} if written else ()
    if not written or not all(isinstance(getattr(sites, name, None), type) for name in names):
        return loaded(rule)
    site = eval(compile(ast.Expression(written), rule.module, "eval"), dict(vars(sites)))
    return replace(rule, site=site, check=lambda scope: loaded(rule).check(scope))


def _listed(source: str, module: str) -> Rule:
    [declaration] = _DECLARATION.findall(source)
    call = ast.parse(declaration[1:], mode="eval").body
    assert isinstance(call, ast.Call)
    code, name = map(ast.literal_eval, call.args)
    options = {each.arg: each.value for each in call.keywords}
    docstring = ast.literal_eval(source[: source.index('"""', 3) + 3])
    summary, _, explanation = docstring.partition("\n")
    return Rule(
        code,
        name,
        summary,
        explanation.strip(),
        opt_in="opt_in" in options and ast.literal_eval(options["opt_in"]),
        fixes=ast.literal_eval(options["fixes"]) if "fixes" in options else "none",
        module=module,
        written_site=options.get("on"),
        level="warning"
        if "opt_in" in options
        else ast.literal_eval(options.get("level", "'error'")),
    )
