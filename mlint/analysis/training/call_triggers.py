"""Triggers for the rules about a single call or statement.

Nearly every file mentions torch, so each narrows down in stages: a regular expression that allows
for any layout, then the definition's sketch, and last whatever needs other files.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from mlint.analysis.classes import project_classes
from mlint.analysis.facts import torch_api
from mlint.analysis.facts.layers import DROPOUT_FUNCTIONS, SLOTS, Slot, is_misfit
from mlint.analysis.training.sketch import last_word, may_be_in_module, path_of, sketch_of
from mlint.analysis.triggers import Candidate

_DISCARDABLE = torch_api.TRANSFORMS | torch_api.ACTIVATIONS
# A statement that starts with a call, or with an item of something.
_BARE_CALL = re.compile(
    r"[\n:;][ \t]*(?=[\w(])[(\s]*(?=([\w.]+(?:[\s\\]+\.\w+)*))\1(?=[ \t]*[\[(]|\)\.)(.*)"
)
_LATER_CALL = re.compile(rf"\.({'|'.join(torch_api.TENSOR_METHODS)})_?\s*\(|\\$")
_ASSIGNS = re.compile(r"\[[^()]*\]\s*[-+*/]?=[^=]")
_DROPOUTS = {name.rpartition(".")[2]: facts for name, facts in DROPOUT_FUNCTIONS.items()}
_UNTOLD_DROPOUT = re.compile(
    r"dropout(?<!\wdropout)(?<!self\.dropout)(\dd)?\s*\((?![^()]*\btraining\s*=)"
    r"|dropout(?:(?<=F\.dropout)|(?<=functional\.dropout))(\dd)?\b(?!\s*\()"
)
_SLOTS = {name.rpartition(".")[2]: slot for name, slot in SLOTS.items()}
_JOINED_CONTEXTS = re.compile(
    r"\n[ \t]*(?:async\s+)?with\b(?:(?!:[ \t]*(?:#.*)?\n)[\s\S]){0,2000}?\band\b"
)


def last_words(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.rpartition(".")[2] for name in names)


def may_discard_result(where: Candidate) -> bool:
    if not any(map(_starts_discardable, _BARE_CALL.findall(f"\n{where.text}"))):
        return False
    sketch = sketch_of(where)
    calls = (node.value for node in sketch.statements if isinstance(node, ast.Expr))
    return any(isinstance(call, ast.Call) and _may_be_discarded(call, where) for call in calls)


def _starts_discardable(line: tuple[str, str]) -> bool:
    start, rest = line
    if rest.endswith(",") and "#" not in rest:
        return False
    name = start.rpartition(".")[2]
    if name in _DISCARDABLE or name[:-1] in torch_api.TENSOR_METHODS:
        return True
    return rest.endswith("[") or bool(_LATER_CALL.search(rest) and not _ASSIGNS.match(rest))


def _may_be_discarded(call: ast.Call, where: Candidate) -> bool:
    name = last_word(call.func)
    if name not in _DISCARDABLE or any(given.arg in ("out", "copy") for given in call.keywords):
        return False
    if name in torch_api.ONLY_ON_TENSORS or not isinstance(call.func, ast.Attribute):
        return True
    path = path_of(call.func.value)
    return len(path) < 2 or _may_be_tensor_attribute(path, where)


def _may_be_tensor_attribute(path: tuple[str, ...], where: Candidate) -> bool:
    """False for the usual `self.vae.to(device)`, of a part that nothing in sight describes."""
    if not where.function or path[0] != where.function.receiver or not where.owner or len(path) > 2:
        return True
    name, telling = re.escape(path[1]), "|".join(torch_api.TELLING_METHODS)
    if where.matches(rf"\.{name}\s*\.\s*({telling})\b|[(=]\s*{path[0]}\.{name}\s*[,)]"):
        return True
    described = re.compile(rf"\.{name}\s*[:=,][^=]|def {name}\b|buffer\(\s*.{name}\b")
    return any(described.search(cls.text) for cls in project_classes(where.owner))


def may_drop_in_eval(where: Candidate) -> bool:
    is_attention = where.mentions(*(name for name in _DROPOUTS if not name.startswith("dropout")))
    if not is_attention and not _UNTOLD_DROPOUT.search(where.text):
        return False
    if not where.owner and "class" not in where.words:
        return False
    sketch = sketch_of(where)
    is_untold = any(name in _DROPOUTS and _is_untold(name, c) for name, c in sketch.calls())
    return is_untold and may_be_in_module(where)


def _is_untold(name: str, call: ast.Call) -> bool:
    facts = _DROPOUTS[name]
    if _argument(call, facts.training_position, "training"):
        return False
    rate = _argument(call, facts.rate_position, facts.rate_keyword)
    if not rate or isinstance(rate, ast.Constant):
        return bool(rate.value if isinstance(rate, ast.Constant) else facts.default_rate)
    return not any(last_word(node) == "training" for node in ast.walk(rate))


def may_misplace_argument(where: Candidate) -> bool:
    if not any(_PATTERNS[name].search(where.text) for name in where.words.intersection(_SLOTS)):
        return False
    sketch = sketch_of(where)
    return any(name in _SLOTS and _may_misfit(_SLOTS[name], c, where) for name, c in sketch.calls())


def _has_positional(name: str, position: int) -> re.Pattern[str]:
    """Matches unless `name` is plainly called with fewer arguments, or is no call to follow."""
    plain = r"[^(),=#]+"
    too_few = rf"(?:{plain},){{0,{position}}}\s*(?:\w+\s*=|\*|\))"
    if position:
        too_few += rf"|(?:{plain},){{0,{position - 1}}}{plain}\)"
    own_layer = rf"(?<!self\.{name})(?<!\w{name})"
    uncalled = r"[ \t]*(?:$|#|if\b|else\b)" if name[0].isupper() else rf"(?<=F\.{name})$"
    return re.compile(rf"{name}{own_layer}(?:\s*\((?!{too_few})|{uncalled})", re.MULTILINE)


_PATTERNS = {name: _has_positional(name, slot.position) for name, slot in _SLOTS.items()}


def _may_misfit(slot: Slot, call: ast.Call, where: Candidate) -> bool:
    given = _argument(call, slot.position, "")
    if not given or isinstance(given, ast.Constant):
        return isinstance(given, ast.Constant) and is_misfit(slot, given.value)
    path = path_of(given)
    if len(path) < 2 or path[-1] == "training":
        return True
    if slot.position and slot.misfit == "large" and path == path_of(call.args[0]):
        return True
    # An attribute has a known value only as a constant of a class or of a module.
    owners = project_classes(where.owner) if where.owner else ()
    return path[0] in where.outline.members or any(path[-1] in cls.members for cls in owners)


def may_join_contexts(where: Candidate) -> bool:
    if "and" not in where.words or not _JOINED_CONTEXTS.search(f"\n{where.text}"):
        return False
    return any(
        isinstance(item.context_expr, ast.BoolOp)
        for node in sketch_of(where).statements
        if isinstance(node, ast.With | ast.AsyncWith)
        for item in node.items
    )


def _argument(call: ast.Call, position: int | None, keyword: str) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((given.value for given in call.keywords if given.arg == keyword), None)
