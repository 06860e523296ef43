"""Makes a digest from CPython's tree. Every node of every checked file comes here."""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

from mlint.syntax import makers, sizes
from mlint.syntax.digests import NO_WORDS, Construct, Digest
from mlint.syntax.slices import slices_of
from mlint.syntax.spellings import (
    DEFINITIONS,
    FUNCTIONS,
    Dotted,
    bound_imports,
    path_of,
    statements_in,
    word_of,
)

_Nodes = dict[type, list[Any]]  # by their kinds, less the commonest

_CONSTRUCTS: dict[type, Construct] = {
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.While, ast.comprehension), Construct.LOOP),
    **dict.fromkeys((ast.Return, ast.Yield, ast.YieldFrom), Construct.RESULT),
    ast.AugAssign: Construct.IN_PLACE_WRITE,
    ast.Lambda: Construct.INNER_FUNCTION,
    ast.ClassDef: Construct.CLASS,
}
_TYPE_TESTS = frozenset({"isinstance", "issubclass"})
_PLAIN_TYPES = {(name,) for name in ("bool", "dict", "float", "int", "list", "str", "tuple")}
_LOOKUPS = (ast.In, ast.NotIn)
_BLOCKS = {"body", "orelse", "finalbody", "handlers", "cases"}
# Fields that hold no code that runs.
_SKIPPED = {"ctx", "op", "ops", "annotation", "returns", "names", "name", "type_comment", "simple"}
_SKIPPED |= {"posonlyargs", "args", "vararg", "kwonlyargs", "kwarg", "kwd_attrs", "conversion"}


def digest_of(
    roots: Sequence[ast.AST], aliases: Mapping[str, str], with_blocks: bool = True
) -> Digest:
    """`aliases` are the file's. Without `with_blocks`, the statements inside these are left out."""
    paths: list[Dotted] = []
    loose: list[str] = []
    targets: list[Dotted] = []
    called: dict[str, int] = {}
    nodes: _Nodes = defaultdict(list)
    calls = nodes[ast.Call]
    statements: list[Any] = list(roots)
    ends = []  # of each statement's share of `paths`
    name_kind, attribute_kind, call_kind = ast.Name, ast.Attribute, ast.Call
    for statement in statements:
        pending = [statement]
        for node in pending:
            kind: Any = type(node)
            if kind is name_kind:
                paths.append((node.id,))
            elif kind is attribute_kind:
                is_stored = type(node.ctx) is ast.Store
                parts: Dotted = (node.attr,)
                while type(node := node.value) is attribute_kind:
                    parts = (node.attr, *parts)
                if type(node) is name_kind:
                    parts = (node.id, *parts)
                else:
                    pending.append(node)
                    is_named = type(node) is call_kind and type(node.func) is name_kind
                    parts = (node.func.id if is_named else "", *parts)
                (targets if is_stored else paths).append(parts)
            elif kind is call_kind:
                calls.append(node)
                word = word_of(node.func)
                if called.get(word, -1) < len(node.args):
                    called[word] = len(node.args)
                if word == "getattr":
                    paths += _read_by_name(node)
                pending += node.args
                pending.append(node.func)
                for keyword in node.keywords:
                    loose.append(keyword.arg or "")
                    pending.append(keyword.value)
            elif kind is ast.Constant:
                if node.value == 1:  # No other literal is of interest.
                    nodes[kind].append(node)
            else:
                nodes[kind].append(node)
                parts_of, blocks = _fields(kind)
                for name in parts_of:
                    value = getattr(node, name)
                    if type(value) is list:
                        pending += value
                    elif value is not None:
                        pending.append(value)
                for name in blocks if with_blocks else ():
                    statements += getattr(node, name)
        ends.append(len(paths))
    unique = set(paths)
    unread: list[Dotted] = [path for path in set(targets) if len(path) == 2 and path not in unique]
    unique.update(targets)
    digest = Digest(frozenset(chain(loose, *unique)), tuple(unique), called)
    digest.loose = tuple(set(loose))
    if targets:
        digest.stored = frozenset([path[-1] for path in targets])
    constructs = {_CONSTRUCTS[kind] for kind in _CONSTRUCTS.keys() & nodes.keys()}
    _note_statements(digest, nodes)
    if ast.Compare in nodes or not _TYPE_TESTS.isdisjoint(called):
        unread += _only_tested(nodes, paths)
    digest.unread = _words(unread)
    constructs.update(_constructs_in(digest, nodes, {**aliases, **digest.aliases}))
    is_function = len(roots) == 1 and type(roots[0]) in FUNCTIONS
    if is_function:
        constructs.update(_note_function(digest, statements[0], nodes))
    digest.constructs = _words(constructs)
    if is_function:
        digest.slices = slices_of(digest, statements, ends, paths, nodes[ast.NamedExpr])
    return digest


def _read_by_name(call: ast.Call) -> list[Dotted]:
    """`getattr(a, "b")` counts as `a.b`."""
    name = getattr(call.args[1], "value", None) if call.args[1:] else None
    return [(*(path_of(call.args[0]) or ("",)), name)] if isinstance(name, str) else []


def _words(found: Iterable[Any]) -> frozenset[Any]:
    return frozenset(found) or NO_WORDS


@cache
def _fields(kind: type) -> tuple[list[str], list[str]]:
    """Its parts and its blocks. Nothing for the strings, numbers and gaps that some fields hold."""
    names = [name for name in getattr(kind, "_fields", ()) if name not in _SKIPPED]
    if kind is ast.Lambda or kind in FUNCTIONS:
        names.append("args")
    blocks = [] if issubclass(kind, ast.expr) else [name for name in names if name in _BLOCKS]
    return [name for name in names if name not in blocks], blocks


def _note_statements(digest: Digest, nodes: _Nodes) -> None:
    if ast.Expr in nodes:
        values = [each.value for each in nodes[ast.Expr]]
        digest.discarded = _words([word_of(v.func) for v in values if type(v) is ast.Call])
    if ast.Global in nodes:
        digest.shared = _words(name for each in nodes[ast.Global] for name in each.names)
    if functions := nodes[ast.FunctionDef] + nodes[ast.AsyncFunctionDef]:
        digest.defined = _words([each.name for each in functions])
    aliases = {
        each.targets[0].id: word
        for each in nodes[ast.Assign]
        if type(each.targets[0]) is ast.Name and (word := word_of(each.value))
    }
    if imports := nodes[ast.Import] + nodes[ast.ImportFrom]:
        digest.imports = [pair for each in imports for pair in bound_imports(each)]
        aliases.update((name, each.parts[-1]) for name, each in digest.imports if each.parts)
    digest.aliases = aliases


def _only_tested(nodes: _Nodes, paths: list[Dotted]) -> list[Dotted]:
    """What `isinstance` tests against, or `in` looks into, is neither run nor handed on."""
    given = [c.args[1] for c in nodes[ast.Call] if c.args[1:] and word_of(c.func) in _TYPE_TESTS]
    given += [each.comparators[0] for each in nodes[ast.Compare] if type(each.ops[0]) in _LOOKUPS]
    tested = [path_of(each) for node in given for each in getattr(node, "elts", [node])]
    if not tested:
        return []
    counts = Counter(paths)
    return [path for path, count in Counter(tested).items() if count == counts[path]]


def _constructs_in(
    digest: Digest, nodes: _Nodes, aliases: Mapping[str, str]
) -> Iterator[Construct]:
    is_stored = any(type(each.ctx) is ast.Store for each in nodes[ast.Subscript])
    if is_stored or "out" in digest.loose:
        yield Construct.IN_PLACE_WRITE
    for node in nodes[ast.BinOp]:
        if type(node.op) is ast.Mult and (_lists_a_call(node.left) or _lists_a_call(node.right)):
            yield Construct.REPETITION
    for node in nodes[ast.withitem]:
        if type(node.context_expr) is ast.BoolOp:
            yield Construct.JOINED_CONTEXTS
    if ast.Constant in nodes and sizes.has_single_output(nodes, aliases):
        yield Construct.SINGLE_OUTPUT
    reshapes = (
        "view" in digest.called or "reshape" in digest.called or "reshape" in aliases.values()
    )
    if reshapes and sizes.displaces_a_size(nodes, digest.names, aliases):
        yield Construct.DISPLACED_SIZE


def _lists_a_call(node: ast.expr) -> bool:
    is_display = type(node) is ast.List or type(node) is ast.Tuple
    return is_display and any(type(each) is ast.Call for each in ast.walk(node))


def _note_function(digest: Digest, node: ast.FunctionDef, nodes: _Nodes) -> Iterator[Construct]:
    made = makers.Makers(nodes)
    digest.kept = _words(made.of(made.kept, True)) if made.kept else NO_WORDS
    digest.returned = _words(made.of(made.returned, True))
    if made.of(made.callees) or not digest.stored.isdisjoint(digest.called):
        yield Construct.CALLED_RESULT
    if any(map(made.is_variable, made.gives_literal)):
        yield Construct.LITERAL_FOR_VARIABLE
    if any(map(made.is_variable, made.discarded)):
        yield Construct.DISCARDED_APPLICATION
    parameters = node.args.args + node.args.kwonlyargs
    if notes := [each.annotation for each in parameters if each.annotation]:
        digest.declared = tuple(set(_named_by(notes)) - _PLAIN_TYPES)
    if len(nodes[ast.FunctionDef] + nodes[ast.AsyncFunctionDef]) > 1:
        yield Construct.INNER_FUNCTION
        inner = [each for each in statements_in(node.body) if type(each) in DEFINITIONS]
        inside = digest_of(inner, {})
        if not inside.defined.isdisjoint(inside.names):
            yield Construct.INNER_RECURSION


def _named_by(annotations: list[Any]) -> Iterator[Dotted]:
    """Through unions, which is as far as the value model takes an annotation."""
    for node in annotations:
        kind = type(node)
        if kind is ast.Name or kind is ast.Attribute:
            yield path_of(node) or ("",)
        elif kind is ast.BinOp:
            annotations += (node.left, node.right)
        elif kind is ast.Subscript and word_of(node.value) in ("Optional", "Union"):
            annotations += getattr(node.slice, "elts", [node.slice])
        elif kind is ast.Constant and type(node.value) is str:
            yield from (tuple(name.strip().split(".")) for name in node.value.split("|"))
