"""What is put into a list, tuple or dict: where it is written, and by later calls."""

from __future__ import annotations

from mlint.domains.training.journeys import ADDING_METHODS, PLAIN_CONTAINERS
from mlint.facts.torch_api import CONTAINERS, MODULE_DICT_ATTRIBUTES
from mlint.semantic.bindings import bindings_of, is_target, uses_of
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import body_of
from mlint.syntax import cst
from mlint.syntax.outline import Class
from mlint.values.calls import method_name, receiver, referenced_function
from mlint.values.classes import attribute_reads
from mlint.values.constants import string
from mlint.values.names import alternatives, called

_MAX_VISITS = 500


@query(start=False)
def is_plain_container(node: cst.BaseExpression) -> bool:
    """Whether it can be a list, tuple or dict that the project's code builds."""
    if isinstance(node, cst.List | cst.Tuple | cst.Dict | cst.ListComp | cst.DictComp):
        return True
    if isinstance(node, cst.BinaryOperation):
        return is_plain_container(node.left) or is_plain_container(node.right)
    if called(node) in PLAIN_CONTAINERS:
        return True
    return any(map(is_plain_container, _sources(node)))


@query(start=())
def contents(start: cst.BaseExpression) -> tuple[cst.BaseExpression, ...]:
    """The values in `start` at any depth of plain containers; itself if it is not one."""
    found: list[cst.BaseExpression] = []
    pending, seen = [start], {start}
    while pending and len(seen) < _MAX_VISITS:
        node = pending.pop()
        parts = _parts(node)
        if parts is None:
            found.append(node)
        fresh = [part for part in parts or () if part not in seen]
        seen.update(fresh)
        pending += reversed(fresh)
    return tuple(found)


def is_mapping(node: cst.BaseExpression) -> bool:
    if isinstance(node, cst.Dict | cst.DictComp) or called(node).lower().endswith("dict"):
        return True
    return any(isinstance(source, cst.Dict | cst.DictComp) for source in _sources(node))


def members_of(
    shell: cst.BaseExpression, added: list[cst.BaseExpression]
) -> list[cst.BaseExpression] | None:
    """The direct members of a display or comprehension, with those that are appended or assigned.

    None if there may be others, or if a key may not be a name that a Module accepts.
    """
    keys: list[cst.BaseExpression | None] = []
    if isinstance(shell, cst.List | cst.Tuple | cst.Dict):
        members = [element.value for element in shell.elements]
        keys += [getattr(each, "key", None) for each in shell.elements if is_mapping(shell)]
    elif isinstance(shell, cst.ListComp):
        members = [shell.elt]
    elif isinstance(shell, cst.DictComp):
        members, keys = [shell.value], [shell.key]
    else:
        return None
    keys += map(_key_of, added) if is_mapping(shell) else ()
    return members + added if all(map(_is_child_name, keys)) else None


def added_through(use: cst.BaseExpression) -> list[cst.BaseExpression]:
    """What `use.append(x)`, `use[key] = x`, `use += xs` and the like put into it."""
    outer = parent(use)
    while isinstance(outer, cst.Subscript) and not is_target(outer):
        use, outer = outer, parent(outer)
    if isinstance(outer, cst.AugAssign) and outer.target is use:
        return [outer.value]
    holder = parent(outer) if outer else None
    if isinstance(outer, cst.Subscript) and isinstance(holder, cst.AssignTarget):
        statement = parent(holder)
        return [statement.value] if isinstance(statement, cst.Assign) else []
    if not isinstance(holder, cst.Call) or receiver(holder) is not use:
        return []
    adds = method_name(holder) in ADDING_METHODS or method_name(holder) == "add_module"
    return [given.value for given in holder.args] if adds else []


def added_to_attribute(cls: Class, name: str) -> list[cst.BaseExpression]:
    """What any method puts into the container `self.name`."""
    return [value for read in attribute_reads(cls, name) for value in added_through(read)]


def held_by(container: cst.Call) -> list[cst.BaseExpression]:
    """The values that an `nn.Sequential(...)` or its kin is built from."""
    given = container.args if called(container) in CONTAINERS else ()
    return [value for each in given for value in contents(each.value)]


def returned_by(call: cst.Call) -> list[cst.BaseExpression]:
    """What a function of the project returns. Nothing for a constructor."""
    function = referenced_function(call.func)
    body = body_of(function) if function and function.name != "__init__" else None
    return body.returned if body else []


def _key_of(value: cst.BaseExpression) -> cst.BaseExpression | None:
    """The `k` of `mapping[k] = value`."""
    statement = parent(value)
    target = statement.targets[0].target if isinstance(statement, cst.Assign) else None
    index = target.slice[0].slice if isinstance(target, cst.Subscript) else None
    return index.value if isinstance(index, cst.Index) else None


def _is_child_name(key: cst.BaseExpression | None) -> bool:
    if isinstance(key, cst.FormattedString) or called(key) == "str":
        return True
    name = string(key)
    return bool(name and "." not in name and name not in MODULE_DICT_ATTRIBUTES)


def _parts(node: cst.BaseExpression) -> list[cst.BaseExpression] | None:
    if isinstance(node, cst.List | cst.Tuple | cst.Dict):
        return [element.value for element in node.elements]
    if isinstance(node, cst.ListComp | cst.GeneratorExp):
        return [node.elt]
    if isinstance(node, cst.DictComp):
        return [node.value]
    if isinstance(node, cst.BinaryOperation) and is_plain_container(node):
        return [node.left, node.right]
    if isinstance(node, cst.Call):
        if called(node) in PLAIN_CONTAINERS or called(node) == "zip":
            return [given.value for given in node.args]
        return _sources(node) if is_plain_container(node) else None
    if isinstance(node, cst.Name):
        uses = (use for binding in bindings_of(node) for use in uses_of(binding))
        return _sources(node) + [value for use in uses for value in added_through(use)] or None
    return alternatives(node) or None


def _sources(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """The expressions that give `node` its value: one step back through a variable or a helper."""
    if isinstance(node, cst.Call):
        return returned_by(node)
    if not isinstance(node, cst.Name):
        return alternatives(node)
    found: list[cst.BaseExpression] = []
    for binding in bindings_of(node):
        if binding.kind == "assignment" and binding.value and not binding.path:
            found.append(binding.value)
        elif binding.kind == "augmented" and isinstance(binding.target, cst.Name):
            found.append(binding.target)
    return found
