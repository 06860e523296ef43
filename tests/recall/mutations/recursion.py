"""Recursive walks."""

import ast
import re

from tests.recall.code import (
    FUNCTIONS,
    called,
    mentions,
    parameters,
    receiver,
    spelled,
    statements,
    within,
)
from tests.recall.registry import mutation

TEXT = r"\b(str|string_classes|string_types|basestring)\b"
WALKS = """
from collections.abc import Sequence
def move(data):
    if isinstance(data, Sequence) and not isinstance(data, str):
        return [move(each) for each in data]
    return data
def detach(data):
    if isinstance(data, (list, tuple)):
        return [detach(each) for each in data]
    return data
def visit(obj, seen):
    if id(obj) in seen:
        return
    seen.add(id(obj))
    if hasattr(obj, "__dict__"):
        for value in vars(obj).values():
            visit(value, seen)
def show(node, depth=0):
    if depth > 5:
        return
    for child in node.children:
        show(child, depth + 1)
def size(data):
    if isinstance(data, bytes):
        return size(data.decode())
    return len(data)
"""


def _own_calls(code, function, inside=None):
    is_method = isinstance(code.parent(function), ast.ClassDef)
    calls = code.calls(function.name, inside=inside or function)
    return [each for each in calls if receiver(each) in (("self", "cls") if is_method else ("",))]


def _recursive(code):
    return [each for each in code.nodes(FUNCTIONS) if _own_calls(code, each)]


def _descends(code, function, inside, source):
    """Whether it loops over something that matches `source`, and passes an element to itself."""
    for loop in within(inside, ast.For | ast.comprehension):
        body = loop if isinstance(loop, ast.For) else code.parent(loop)
        elements = {each.id for each in within(loop.target, ast.Name)}
        passed = {spelled(a) for call in _own_calls(code, function, body) for a in call.args}
        if re.fullmatch(source, spelled(loop.iter)) and elements & passed:
            return True
    return False


def _branches(function):
    """The `if`s and `elif`s that a function starts with, while they are plain tests of a type."""
    for branch in statements(function):
        while isinstance(branch, ast.If):
            yield branch
            if not re.fullmatch(
                r"(isinstance|torch\.is_tensor)\(.*\)|\w+ is None", spelled(branch.test)
            ):
                return
            branch = branch.orelse[0] if branch.orelse else None
        if branch:
            return


def _walking_branches(code):
    """Each (branch, argument, earlier branches) that opens an argument after a test of its type."""
    for function in _recursive(code):
        branches = list(_branches(function))
        for index, branch in enumerate(branches):
            match = re.match(r"isinstance\((\w+), ", spelled(branch.test))
            body = ast.Module(branch.body, [])
            is_argument = match and match[1] in parameters(function)
            if is_argument and _descends(code, function, body, match[1]):
                yield branch, match[1], branches[:index]


@mutation("ML101", word="isinstance", example=WALKS)
def drop_str_guard(code):
    for branch, name, earlier in _walking_branches(code):
        opens = rf"isinstance\({name}, [\w.]*(Sequence|Iterable)\)"
        guards = [each for each in earlier if mentions(each.test, TEXT)]
        test = spelled(branch.test)
        if any(mentions(each, TEXT) for each in branch.body):
            continue
        if not guards and re.fullmatch(rf"{opens} and \(not isinstance\(.*{TEXT}.*", test):
            yield [code.replace(branch.test, spelled(branch.test.values[0]))]
        elif len(guards) == 1 and re.fullmatch(opens, test):
            yield [code.replace(guards[0].test, f"isinstance({name}, bytes)")]


@mutation("ML101", word="isinstance", example=WALKS)
def widen_list_to_sequence(code):
    for branch, name, earlier in _walking_branches(code):
        lists = rf"isinstance\({name}, \((list, tuple|tuple, list)\)\)"
        rest = [*(each.test for each in earlier), *branch.body]
        if re.fullmatch(lists, spelled(branch.test)) and not any(mentions(e, TEXT) for e in rest):
            first = next(e for e in statements(code.tree) if not mentions(e, "^from __future__"))
            yield [
                code.replace(branch.test.args[1], "collections.abc.Sequence"),
                code.insert_before(first, "import collections.abc"),
            ]


@mutation("ML102", word="id(", example=WALKS)
def drop_visited_check(code):
    for function in _recursive(code):
        checks = [
            e for e in within(function, ast.If) if mentions(e.test, r"^(id\(\w+\)|\w*id) in \w+$")
        ]
        attributes = r"(vars\(\w+\)|\w+\.__dict__)\.(values|items)\(\)"
        is_only_check = (
            len(checks) == 1 and not checks[0].orelse and not mentions(function, "depth")
        )
        if is_only_check and _descends(code, function, function, attributes):
            yield [code.remove(checks[0])]


@mutation("ML103", word="depth", example=WALKS)
def stop_counting_depth(code):
    for function in _recursive(code):
        caps = [each for each in statements(function) if isinstance(each, ast.If)]
        if any(mentions(each, r"^if depth >=? [\w.]+:\s+(return|raise)") for each in caps):
            calls = _own_calls(code, function)
            steps = [e for c in calls for e in within(c, ast.BinOp) if spelled(e) == "depth + 1"]
            if len(steps) == len(calls):
                yield [code.replace(each, "depth") for each in steps]


@mutation("ML104", word="isinstance", example=WALKS)
def forget_conversion(code):
    for function in _recursive(code):
        names = [each for each in parameters(function) if each not in ("self", "cls")]
        for branch in _branches(function):
            call = branch.body[0].value if isinstance(branch.body[0], ast.Return) else None
            if call in _own_calls(code, function) and call.args and not call.keywords:
                [first, *rest] = map(spelled, call.args)
                is_converted = called(call.args[0]) and names and names[0] in first
                if is_converted and rest == names[1:] and called(branch.test) == "isinstance":
                    yield [code.replace(call.args[0], names[0])]


@mutation(
    "ML104",
    word="super()",
    example="class A(Base):\n    def load(self, path):\n        return super().load(path)\n",
)
def call_self_for_super(code):
    for function in code.nodes(FUNCTIONS):
        [owner, *names] = parameters(function) or [""]
        call = getattr([*statements(function), None][0], "value", None)
        same = f"super().{function.name}({', '.join(names)})"
        if owner == "self" and call and function.name != "__init__" and spelled(call) == same:
            yield [code.replace(call.func.value, "self")]
