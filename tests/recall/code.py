"""What a mutation reads and edits. It uses `ast`, and so shares no blind spot with mlint."""

import ast
import re
import warnings
from functools import cached_property
from typing import NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.While)


class Edit(NamedTuple):
    """Offsets count the bytes of UTF-8, as those of `ast` do."""

    start: int
    end: int
    text: str
    line: int


def parse(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text)


def within(node, kind):
    return [each for each in ast.walk(node) if isinstance(each, kind)]


def spelled(node):
    return ast.unparse(node)


def called(node):
    """The last name of what a call calls: `step` for `self.optimizer.step()`. Else empty."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def receiver(call):
    return spelled(call.func.value) if isinstance(call.func, ast.Attribute) else ""


def keyword(call, name):
    return next((each for each in call.keywords if each.arg == name), None)


def mentions(node, pattern):
    return bool(re.search(pattern, spelled(node)))


def parameters(function):
    return [each.arg for each in (*function.args.args, *function.args.kwonlyargs)]


def statements(function):
    """Its body without the docstring."""
    return function.body[ast.get_docstring(function) is not None :]


class Code:
    def __init__(self, text):
        self.text = text
        self.tree = parse(text)
        self._bytes = text.encode()
        self._starts = [0, *(each.end() for each in re.finditer(b"\n", self._bytes))]
        self._parents = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }

    def nodes(self, kind):
        return [node for node in self._parents if isinstance(node, kind)]

    def calls(self, *names, inside=None):
        calls = within(inside, ast.Call) if inside else self.nodes(ast.Call)
        return [call for call in calls if called(call) in names]

    def assignments(self, inside=None):
        """Each `target = value` as (statement, the target's spelling, value)."""
        found = within(inside, ast.Assign) if inside else self.nodes(ast.Assign)
        return [(a, spelled(a.targets[0]), a.value) for a in found if len(a.targets) == 1]

    def parent(self, node):
        return self._parents[node]

    def around(self, node, kind):
        """The nodes of a kind that hold this one, innermost first."""
        found = []
        while node := self._parents.get(node):
            found += [node] if isinstance(node, kind) else []
        return found

    def scope(self, node):
        return [*self.around(node, FUNCTIONS), self.tree][0]

    def block(self, statement):
        """The list of statements that this one is in."""
        lists = (value for _, value in ast.iter_fields(self.parent(statement)))
        return next(each for each in lists if isinstance(each, list) and statement in each)

    @cached_property
    def _imports(self):
        names = {}
        for node in self.nodes(ast.Import):
            names |= {each.asname: each.name for each in node.names if each.asname}
        for node in self.nodes(ast.ImportFrom):
            names |= {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
        return names

    def callee(self, node):
        """The full name of what a call calls, by this file's imports. Else empty."""
        if not isinstance(node, ast.Call):
            return ""
        first, dot, rest = spelled(node.func).partition(".")
        return self._imports.get(first, first) + dot + rest

    def source(self, node):
        start, end, *_ = self.replace(node, "")
        return self._bytes[start:end].decode()

    def replace(self, node, text):
        start = self._starts[node.lineno - 1] + node.col_offset
        end = self._starts[node.end_lineno - 1] + node.end_col_offset
        return Edit(start, end, text, node.lineno)

    def remove(self, statement):
        return self.replace(statement, "pass")

    def insert_before(self, statement, text):
        start = self.replace(statement, "").start
        indent = self._bytes[self._starts[statement.lineno - 1] : start].decode()
        return Edit(start, start, f"{text}\n{indent}", statement.lineno)

    def insert_after(self, statement, text):
        end = self.replace(statement, "").end
        indent = self.insert_before(statement, "").text
        return Edit(end, end, indent + text, statement.end_lineno)

    def edited(self, edits):
        data = self._bytes
        for start, end, text, _ in sorted(edits, reverse=True):
            data = data[:start] + text.encode() + data[end:]
        return data.decode()
