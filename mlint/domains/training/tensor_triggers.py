"""Decides from a sketch whether anything could show that a discarded result is a tensor's.

Most bare calls of a method that tensors have are a set's `add` or a Module's `to`.
"""

from __future__ import annotations

import ast
import re

from mlint.facts import torch_api
from mlint.semantic.memo import query
from mlint.semantic.triggers import Candidate, candidate
from mlint.semantic.words import calls_in
from mlint.syntax.shapes import bare_calls
from mlint.syntax.sketch import last_word, nodes_in, parts_of, path_of
from mlint.values.classes import assignment_pattern, method, project_classes

_DISCARDABLE = torch_api.TRANSFORMS | torch_api.ACTIVATIONS
_TELLING = frozenset(
    name for name, told in torch_api.TELLING_METHODS.items() if told == torch_api.TENSOR
)
_HELD = torch_api.TENSOR_ATTRIBUTES | torch_api.LAYER_PARAMETERS
_TENSOR_CLASS = re.compile(r"Tensor|Parameter|Buffer|Variable")
_KEEPING_TYPE = torch_api.TENSOR_METHODS | torch_api.RETURNS_SELF
# An assignment or a `return` with all its lines, a test, or the line of a call that takes a value.
_USING_STATEMENT = re.compile(
    r"""\n([ \t]*)(?=\S)(?:
        (?:if|elif|for|while|def|with)\b(?:.*:(?=\n))?
        |(?:return\b|raise\b|[^=(\n#:]*=[ ]|[\w.]+\.append\()[^;\n]*(?:\n\1[ \t)\]].*)*)""",
    re.VERBOSE,
)
_NEVER_TENSORS = (
    "set",
    "dict",
    "setdefault",
    "getattr",
    "from_pretrained",
    "from_config",
    "create_model",
)


def may_discard_result(code: Candidate) -> bool:
    others = calls_in(_USING_STATEMENT.sub("", code.body))
    if _DISCARDABLE.isdisjoint([path.rpartition(".")[2] for path in others]):
        return False
    names = (path.rpartition(".")[2].strip() for path in bare_calls(code.shapes))
    if not any(code.real_name(name) in _DISCARDABLE or not name for name in names):
        return False
    return any(_may_be_discarded(call, code) for call in code.sketch.bare_calls)


def _may_be_discarded(call: ast.Call, code: Candidate) -> bool:
    name = code.word(call.func)
    if name not in _DISCARDABLE or any(given.arg in ("out", "copy") for given in call.keywords):
        return False
    if name in torch_api.ONLY_ON_TENSORS or not isinstance(call.func, ast.Attribute):
        return True
    return _is_torch(code, call.func) or _may_be_tensor(code, call.func.value)


@query(on_cycle=False)
def _may_be_tensor(code: Candidate, value: ast.expr) -> bool:
    """Or a container of tensors."""
    sketch, pending, seen = code.sketch, [value], set()
    for node in pending:
        path = path_of(node)
        if path and path in seen:
            continue
        seen.add(path)
        if path and path in _paths_with_clues(code):
            return True
        if isinstance(node, ast.Name):
            if code.function and node.id in code.outline.members:
                return True
            pending += [*sketch.values.get(node.id, ()), *sketch.loops.get(node.id, ())]
        elif isinstance(node, ast.Attribute):
            if node.attr in _HELD or _may_be_tensor_attribute(code, node):
                return True
        elif isinstance(node, ast.Call):
            if _may_return_tensor(code, node):
                return True
            name = last_word(node.func)
            if isinstance(node.func, ast.Attribute) and (name in _KEEPING_TYPE or name[-1] == "_"):
                pending.append(node.func.value)
            pending += node.args if name[:1].islower() and name not in _NEVER_TENSORS else ()
        elif isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare):
            pending += [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        else:
            pending += parts_of(node)
    return False


@query()
def _paths_with_clues(code: Candidate) -> set[tuple[str, ...]]:
    """What is annotated, tested or used as only a tensor is."""
    found: set[tuple[str, ...]] = set()
    for node in (*code.sketch.nodes, *code.sketch.statements):
        if isinstance(node, ast.Call):
            name = last_word(node.func)
            if isinstance(node.func, ast.Attribute) and name in _TELLING:
                found.add(path_of(node.func.value))
            elif node.args and (
                _names_tensor(code, node.args[-1])
                if name == "isinstance"
                else _is_torch(code, node.func)
            ):
                found.add(path_of(node.args[0]))
        elif isinstance(node, ast.arg | ast.AnnAssign) and _names_tensor(code, node.annotation):
            found.add((node.arg,) if isinstance(node, ast.arg) else path_of(node.target))
    return found


def _names_tensor(code: Candidate, annotation: ast.expr | None) -> bool:
    parts = nodes_in([annotation]) if annotation else []
    return any(_TENSOR_CLASS.search(code.word(p) or str(getattr(p, "value", ""))) for p in parts)


def _is_torch(code: Candidate, function: ast.expr) -> bool:
    """Whether it is a function of torch itself or of torch.nn.functional."""
    return code.outside_name(function).rpartition(".")[0] in ("torch", "torch.nn.functional")


def _may_return_tensor(code: Candidate, call: ast.Call) -> bool:
    name = code.word(call.func)
    if name[:1].isupper():
        return bool(_TENSOR_CLASS.search(name))
    if name in _NEVER_TENSORS or (name in torch_api.MOVES and not _is_torch(code, call.func)):
        return False
    if name in _TELLING or name.endswith(("parameters", "buffers")) or _is_torch(code, call.func):
        return True
    if helpers := code.functions(call.func):
        return any(map(_returns_tensor, map(candidate, helpers)))
    # What is left may be a layer: `self.conv(x)`, or `model(x)`.
    path = path_of(call.func)
    return not path or path[0] == code.receiver or len(path) == 1


def _returns_tensor(helper: Candidate) -> bool:
    if _names_tensor(helper, helper.sketch.compound[0].returns):
        return True
    return any(_may_be_tensor(helper, value) for value in helper.sketch.returned)


def _may_be_tensor_attribute(code: Candidate, node: ast.Attribute) -> bool:
    if last_word(node.value) != code.receiver or not code.owner:
        return code.has_local_class or any(code.meanings(node.value))
    getter = method(code.owner, node.attr)
    if getter and getter.is_property:
        return _returns_tensor(candidate(getter))
    classes = [cls for cls in project_classes(code.owner) if node.attr in cls.text]
    quoted = re.compile(rf"['\"]{node.attr}['\"]")
    if any("register_buffer" in cls.text and quoted.search(cls.text) for cls in classes):
        return True
    assigning = re.compile(assignment_pattern(node.attr))
    return any(
        last_word(target) == node.attr and _may_be_tensor(setter, value)
        for cls in classes
        for setter in (candidate(each) for each in cls.methods if assigning.search(each.text))
        for target, value in setter.sketch.assignments
    )
