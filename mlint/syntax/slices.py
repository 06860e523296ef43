"""Which part of a method each attribute rests on.

A constructor names all that its class is made of. With slices, a method that reads one attribute
reaches only what went into that one. They pay no heed to the order of the statements.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from mlint.facts.passing import ADDS_MANY, ADDS_ONE, REGISTERS
from mlint.syntax.digests import GIVEN, Construct, Digest
from mlint.syntax.spellings import DEFINITIONS, Dotted, word_of

FOR_THE_BASE = "()"  # the key of what is given to the constructor of a base

_FILLS = ADDS_ONE | ADDS_MANY
_SETS_BY_NAME = REGISTERS | {"setattr"}
_TESTS = (ast.If, ast.While, ast.Assert, ast.Raise, ast.Return)


def slices_of(
    digest: Digest, statements: list[Any], ends: list[int], paths: list[Dotted], named: list[Any]
) -> dict[str, tuple[Dotted, ...]]:
    """For each attribute that a function sets or fills, the paths that its value may come from.

    The first statement is the function. Each has the `paths` up to its entry in `ends`.
    `named` has its `:=` expressions.
    """
    function = statements[0]
    if not (receiver := _setting_receiver(function, digest)):
        return {}
    feeding: dict[str, list[Dotted]] = {}  # by variable, or by attribute after a dot
    for statement, start, end in zip(statements[1:], ends, ends[1:], strict=False):
        share = paths if type(statement) in DEFINITIONS else paths[start:end]
        for key in _fed_by(statement, share, receiver, digest.stored):
            feeding.setdefault(key, []).extend(share)
    signature, header = function.args, [GIVEN, *paths[: ends[0]]]
    for each in (*signature.args, *signature.kwonlyargs, signature.vararg, signature.kwarg):
        if each:
            feeding.setdefault(each.arg, []).extend(header)
    for each in named:
        feeding.setdefault(each.target.id, []).extend(paths)
    feeding[receiver] = []
    return {key[1:]: _behind(key, feeding, receiver) for key in feeding if key[0] == "."}


def _setting_receiver(function: ast.FunctionDef, digest: Digest) -> str:
    first = next(iter(function.args.posonlyargs or function.args.args), None)
    receiver = first.arg if first else ""
    if digest.stored or function.name == "__init__" or not _SETS_BY_NAME.isdisjoint(digest.called):
        return receiver
    is_filling = Construct.IN_PLACE_WRITE in digest.constructs or _FILLS & digest.discarded
    return receiver if is_filling and receiver == "self" else ""


def _fed_by(
    statement: Any, paths: list[Dotted], receiver: str, stored: frozenset[str]
) -> Iterator[str]:
    kind = type(statement)
    if kind is ast.Assign or kind is ast.AnnAssign or kind is ast.AugAssign:
        for target in statement.targets if kind is ast.Assign else [statement.target]:
            yield from _holders(target, receiver)
    elif kind is ast.For:
        yield from _holders(statement.target, receiver)
    elif kind in DEFINITIONS:
        yield statement.name
    elif kind is ast.Expr and type(call := statement.value) is ast.Call:
        yield from _fed_by_call(call, receiver, stored)
    elif kind not in _TESTS:
        yield from (path[0] for path in paths if path[0])


def _fed_by_call(call: ast.Call, receiver: str, stored: frozenset[str]) -> Iterator[str]:
    word = word_of(call.func)
    holders = list(_holders(getattr(call.func, "value", None), receiver))
    is_helper = holders in ([], [receiver])
    if word in _SETS_BY_NAME and is_helper:
        names = (getattr(each, "value", None) for each in call.args[:2])
        yield from (f".{name}" for name in names if isinstance(name, str))
    elif word == "__init__":
        yield f".{FOR_THE_BASE}"
    elif is_helper:  # It may fill what it is given.
        for given in (*call.args, *(each.value for each in call.keywords)):
            if type(given) is ast.Name or word_of(given) in stored:
                yield from _holders(given, receiver)
    yield from (key for key in holders if key[0] != "." or word in _FILLS)


def _holders(node: Any, receiver: str) -> Iterator[str]:
    """The variables, or attributes of the receiver, that change when `node` is assigned."""
    attributes = []
    while type(node) in (ast.Attribute, ast.Subscript, ast.Starred):
        attributes += [node.attr] if type(node) is ast.Attribute else []
        node = node.value
    if type(node) is ast.Name and (node.id != receiver or not attributes):
        yield node.id
    elif type(node) is ast.Name and len(attributes) == 1:  # Only its own method sees `self.a.b`.
        yield f".{attributes[0]}"
    for each in getattr(node, "elts", ()):
        yield from _holders(each, receiver)


def _behind(key: str, feeding: dict[str, list[Dotted]], receiver: str) -> tuple[Dotted, ...]:
    found, keys, seen = set(), [key], {key}
    for each in keys:
        for path in feeding[each]:
            is_variable = path[0] in feeding
            if is_variable and path[0] not in seen:
                seen.add(path[0])
                keys.append(path[0])
            if len(path) > 1 or not is_variable:
                found.add(path)
    name = key[1:].replace(FOR_THE_BASE, "__init__")
    return tuple(found - {(receiver, name), ("super", name)})
