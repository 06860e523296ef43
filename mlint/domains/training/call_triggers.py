"""Triggers for the rules about a single call or statement."""

from __future__ import annotations

import ast
import re
from functools import cache

from mlint.domains.training.layer_triggers import may_be_in_module
from mlint.facts.layers import DROPOUT_FUNCTIONS, SLOTS, Slot, is_misfit
from mlint.semantic.triggers import Candidate
from mlint.syntax.sketch import last_word, nodes_in, path_of
from mlint.values.classes import project_classes

_DROPOUTS = {name.rpartition(".")[2]: facts for name, facts in DROPOUT_FUNCTIONS.items()}
_ATTENTIONS = [name for name in _DROPOUTS if not name.startswith("dropout")]
# Not `self.dropout(x)`, nor a call that plainly has `training=`.
_UNTOLD_DROPOUT = re.compile(
    r"dropout(?<!\wdropout)(?<!self\.dropout)(\dd)?\s*\((?![^()]*\btraining\s*=)"
    r"|dropout(?:(?<=F\.dropout)|(?<=functional\.dropout))(\dd)?\b(?!\s*\()"
)
# On the same line, unless the statement has more lines.
_WITH_AND = r"with(?:(?<=\s\swith)|(?<=^with)|(?<=async with))[ (](?:(?!.*:$)|.*\band\b)"
_ONLY_ARGUMENT = r"(?:(?P<only>[a-z]\w*\.\w+)\))?"
_SLOTS = {name.rpartition(".")[2]: slot for name, slot in SLOTS.items()}


def may_drop_in_eval(where: Candidate) -> bool:
    if not where.owner and not where.has_local_class:
        return False
    if not where.mentions(*_ATTENTIONS) and not _UNTOLD_DROPOUT.search(where.text):
        return False
    calls = ((name, call) for call in where.sketch.calls() for name in where.callees(call))
    is_untold = any(name in _DROPOUTS and _is_untold(name, call) for name, call in calls)
    return is_untold and may_be_in_module(where)


def _is_untold(name: str, call: ast.Call) -> bool:
    facts = _DROPOUTS[name]
    if _argument(call, facts.training_position, "training"):
        return False
    rate = _argument(call, facts.rate_position, facts.rate_keyword)
    if not rate or isinstance(rate, ast.Constant):
        return bool(rate.value if isinstance(rate, ast.Constant) else facts.default_rate)
    return not any(last_word(node) == "training" for node in nodes_in([rate]))


def may_misplace_argument(where: Candidate) -> bool:
    names = where.words.intersection(_SLOTS)
    uses = (use for name in names for use in _has_positional(name).finditer(where.text))
    if all(_is_foreign_attribute(use["only"], where) for use in uses):
        return False
    calls = ((name, call) for call in where.sketch.calls() for name in where.callees(call))
    return any(name in _SLOTS and _may_misfit(_SLOTS[name], call, where) for name, call in calls)


@cache
def _has_positional(name: str) -> re.Pattern[str]:
    """Matches unless `name` is plainly called with fewer arguments, or is no call to follow."""
    plain, position = r"[^(),=#]+", _SLOTS[name].position
    too_few = rf"(?:{plain},){{0,{position}}}\s*(?:\w+\s*=|\*|\))"
    if position:
        too_few += rf"|(?:{plain},){{0,{position - 1}}}{plain}\)"
    own_layer = rf"(?<!self\.{name})(?<!\w{name})"
    uncalled = r"[ \t]*(?:$|#|if\b|else\b)" if name[0].isupper() else rf"(?<=F\.{name})$"
    return re.compile(
        rf"{name}{own_layer}(?:\s*\((?!{too_few}){_ONLY_ARGUMENT}|{uncalled})", re.MULTILINE
    )


def _is_foreign_attribute(spelled: str | None, where: Candidate) -> bool:
    """As in `Dropout(config.rate)`, whose value is never known."""
    holder, _, name = (spelled or "").partition(".")
    if holder in ("", where.receiver) or holder in where.outline.members or name == "training":
        return False
    return not any(
        name in cls.members for cls in (project_classes(where.owner) if where.owner else ())
    )


def _may_misfit(slot: Slot, call: ast.Call, where: Candidate) -> bool:
    given = _argument(call, slot.position, "")
    if not given or isinstance(given, ast.Constant):
        return isinstance(given, ast.Constant) and is_misfit(slot, given.value)
    if slot.position and slot.misfit == "large" and ast.dump(given) == ast.dump(call.args[0]):
        return True
    return any(_may_have_misfit(slot, option, where) for option in where.sketch.options(given))


def _may_have_misfit(slot: Slot, node: ast.expr, where: Candidate) -> bool:
    if isinstance(node, ast.Constant):
        return is_misfit(slot, node.value)
    path = path_of(node)
    if not path or path[-1] == "training" or path[0] in where.outline.members:
        return True
    if len(path) == 1:
        # A parameter counts only if its default is a flag.
        return where.matches(rf"\b{path[0]}\s*(:[^=\n]+)?=\s*(True|False|[A-Z_]+\b)")
    # An attribute has a known value only as a constant of a class.
    owners = project_classes(where.owner) if where.owner else ()
    return any(path[-1] in cls.members for cls in owners)


def may_join_contexts(where: Candidate) -> bool:
    is_likely = "and" in where.words and where.matches(_WITH_AND)
    return is_likely and any(
        isinstance(item.context_expr, ast.BoolOp)
        for node in where.sketch.compound
        if isinstance(node, ast.With | ast.AsyncWith)
        for item in node.items
    )


def _argument(call: ast.Call, position: int | None, keyword: str) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((given.value for given in call.keywords if given.arg == keyword), None)
