"""Outlines a file with regular expressions, leaping over the insides of its functions.

This takes a seventh as long as a tree does. It knows the statements that libraries are made of,
and gives up on a file with any other: a `with`, a `;`, a bracket at the margin of a function.
"""

from __future__ import annotations

import re
from functools import lru_cache
from keyword import iskeyword

from mlint.syntax.outline import (
    UNKNOWN_PATH,
    Assignment,
    Class,
    Dotted,
    Function,
    Import,
    Outline,
)
from mlint.syntax.outlining.extents import end_of_function, end_past_strings
from mlint.syntax.parsing import has_odd_indentation
from mlint.syntax.shapes import shapes_in
from mlint.syntax.tidying import STRING

_LEVELS = 7  # of brackets
_LINE_END = r"[ ]*(?:\#.*)?\n"
_START = re.compile(
    rf"""(?:{_LINE_END})*(?P<indent>[ ]*)(?:
        (?:async[ ])?def[ ](?P<function>\w+)\((?:\s|\#.*)*(?P<receiver>\w*)
        |(?P<string>[rRuU]?(?:{STRING}))(?={_LINE_END})
        |(?=(?P<word>@|\w*))
    )""",
    re.VERBOSE,
)
_END = re.compile(_LINE_END)
_PATH = re.compile(r"\s*((?!\d)\w+(?:\.\w+)*)(\(\)|\[\])?\s*")
_ALIAS = re.compile(r"(?!\d)\w+(?:[\s\\]*\.[\s\\]*\w+)*")
_CLASS = re.compile(r"class +(\w+) *(?:\((.*)\))? *:(?: *pass| *\.\.\.)?", re.DOTALL)
_FROM = re.compile(r"from (\.*) ?([\w.]*) import\b(.*)")
_IMPORTED = re.compile(r" ?([\w.*]+)(?: as (\w+))? ?$")
_VARIABLE = re.compile(r"(\w+) *(?::.*)?", re.DOTALL)
_VARIABLES = re.compile(r"[\w, ]+|\w+ *[-+*/|&]")  # unpacked into, or before `+=` and its kin
_LOOP = re.compile(r"for ([\w, ]+?) in .*:", re.DOTALL)
_ITEM = re.compile(r"\s*\w+(?:\.\w+|\[\]|\(\))+ *(?:[-+*/|&]|:.*)?\s*")
_COMMENT = re.compile(r"#.*")
_SOFT_KEYWORD = re.compile(r"\w+[\s\\]+\w")  # as in `lazy import`
_CLAUSES = {"if", "elif", "else", "try", "except", "finally"}
_SIMPLE = {"pass", "break", "continue", "raise", "assert", "del"}


class _Unusual(Exception):
    pass


def scanned(path: str, text: str) -> Outline | None:
    try:
        return None if has_odd_indentation(text) else _Scan(Outline(path, text)).run()
    except _Unusual:
        return None


class _Scan:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.text = outline.text + "\n"
        self.start = self.end = 0  # of the statement in hand, with its indent and its comment
        self.line = 1  # that it starts on
        self.owner: Class | None = None
        self.open_classes: list[tuple[int, int, Class]] = []  # each with its indent and its start
        self.decorators: list[Dotted] = []
        self.decorated_from = 0
        self.code: list[str] = []

    def run(self) -> Outline:
        text = self.text
        while (found := _START.match(text, self.end)) and found.start("indent") < len(text):
            start, code = found.span("indent")
            while self.open_classes and code - start <= self.open_classes[-1][0]:
                self.close_class()
            self.line += text.count("\n", self.start, start)
            self.start = start
            if found["function"]:
                self.function(found, code - start)
            elif found["string"]:
                self.end = text.index("\n", found.end())
                self.leave_out()
            else:
                self.statement(found["word"], code)
        while self.open_classes:
            self.close_class()
        return self.outline.finish("\n".join([*self.code, ""]))

    def close_class(self) -> None:
        _, start, cls = self.open_classes.pop()
        cls.text, self.owner = self.text[start : self.end], cls.owner

    def leave_out(self) -> None:
        last = self.line + self.text.count("\n", self.start, self.end)
        self.outline.inert_lines.append((self.line, last))

    def function(self, head: re.Match[str], indent: int) -> None:
        self.end = end_of_function(self.text, head.end("function"), indent)
        source = self.text[self.start : self.end]
        if source.count('"""') % 2 or ("'''" in source and source.count("'''") % 2):
            self.end = end_past_strings(self.text, head.end("function"), indent)
            source = self.text[self.start : self.end]
        if source.endswith("\\"):
            raise _Unusual
        first, last = self.line, self.line + source.count("\n")
        self.line, self.start = last, self.end
        decorators = tuple(self.decorators)
        if decorators:
            source = self.text[self.decorated_from : self.end]
            first = last - source.count("\n")
            del self.code[-len(decorators) :], self.decorators[:]
        name, receiver = head.group("function", "receiver")
        function = Function(name, self.outline, self.owner, decorators, first, last, receiver)
        self.outline.add_function(function, source)

    def statement(self, word: str, start: int) -> None:
        text, up_to_equals = self.text, _up_to_equals()
        middle = end = _matched(up_to_equals, text, start).end()
        if text[middle] == "=":
            end = _matched(up_to_equals, text, middle + 1).end()
        self.end = end if text[end] == "\n" else _matched(_END, text, end).end() - 1
        head = text[start:middle].rstrip()
        if word in ("import", "from"):
            return self.imports(head)
        self.code.append(text[self.start : end])
        if middle < end:
            self.assignment(word, head, middle + 1, end)
        elif word == "@":
            self.decorated_from = self.decorated_from if self.decorators else self.start
            self.decorators.append(_path(head[1:]))
        elif word == "class":
            self.open_class(head, start - self.start)
        elif word == "for" and (loop := _LOOP.fullmatch(head)):
            self.unpack(loop[1])
        elif iskeyword(word) or head.endswith(":") or _SOFT_KEYWORD.match(head):
            if word not in _SIMPLE and not (word in _CLAUSES and head.endswith(":")):
                raise _Unusual
        elif self.owner and head != word and _VARIABLE.fullmatch(head):
            self.owner.declared.add(word)

    def open_class(self, head: str, indent: int) -> None:
        if not (found := _CLASS.fullmatch(head)):
            raise _Unusual
        cls = Class(found[1], self.outline, self.owner, _bases(found[2] or ""))
        self.outline.add_class(cls)
        self.open_classes.append((indent, self.start, cls))
        self.owner = cls
        self.decorators.clear()

    def imports(self, statement: str) -> None:
        for name, imported in _imports(statement):
            self.outline.add_import(name, imported, self.owner)

    def assignment(self, word: str, target: str, start: int, end: int) -> None:
        if iskeyword(word):
            raise _Unusual
        if target == word or _VARIABLE.fullmatch(target):
            self.outline.bind(word, self.value(start, end), self.owner)
        elif _VARIABLES.fullmatch(target) and word != "type":
            self.unpack(target)
        elif not _ITEM.fullmatch(shapes_in(target)):
            raise _Unusual

    def unpack(self, targets: str) -> None:
        for name in re.findall(r"\w+", targets):
            self.outline.bind(name, Assignment(self.outline, self.owner), self.owner)

    def value(self, start: int, end: int) -> Assignment:
        text, source = self.text, self.text[start:end].lstrip()
        start, source = end - len(source), source.rstrip()
        if source.startswith("\\") or (source[:1] == "(" and _may_be_alias(source)):
            raise _Unusual
        is_alias = _ALIAS.fullmatch(source) and not iskeyword(source)
        alias = tuple(re.findall(r"\w+", source)) if is_alias else None
        line = self.line + text.count("\n", self.start, start)
        column = start - text.rfind("\n", 0, start) - 1
        assignment = Assignment(self.outline, self.owner, source, line, column, alias)
        if not assignment.is_long_table:
            return assignment
        self.code.pop()
        self.leave_out()
        return Assignment(self.outline, self.owner)


def _may_be_alias(source: str) -> bool:
    return bool(_ALIAS.fullmatch(_COMMENT.sub("", source).strip("() \n")))


def _matched(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    if found := pattern.match(text, position):
        return found
    raise _Unusual


@lru_cache(maxsize=1)
def _up_to_equals() -> re.Pattern[str]:
    """Code up to the `=` of an assignment, or to the end of its statement."""
    between, brackets = r"""[^()\[\]{}"'#]*""", "(?!)"
    for _ in range(_LEVELS):
        brackets = rf"[(\[{{]{between}(?:(?:{STRING}|#.*\n|{brackets}){between})*[)\]}}]"
    plain, comparison = r"""[^()\[\]{}"'#\n\\;=]*""", r"==|(?<=[<>!])(?<!<<|>>)="
    return re.compile(rf"{plain}(?:(?:{STRING}|{brackets}|{comparison}|\\\n){plain})*")


@lru_cache(maxsize=5000)  # The same few recur in every file.
def _imports(statement: str) -> list[tuple[str, Import]]:
    statement = " ".join(_COMMENT.sub("", statement).replace("\\", " ").split())
    origin = _FROM.fullmatch(statement)
    listed = (origin[3] if origin else statement.removeprefix("import")).strip("(), ").split(",")
    names = [_matched(_IMPORTED, each, 0).groups("") for each in listed]
    if not origin:
        paths = [(tuple(name.split(".")), alias) for name, alias in names]
        return [(alias or path[0], Import(path if alias else path[:1])) for path, alias in paths]
    module, level = tuple(origin[2].split(".")) if origin[2] else (), len(origin[1])
    return [
        (alias or name, Import(module if name == "*" else (*module, name), level))
        for name, alias in names
    ]


@lru_cache(maxsize=1000)
def _bases(arguments: str) -> tuple[Dotted, ...]:
    given = (each.strip() for each in shapes_in(arguments).split(","))
    return tuple(_path(each) for each in given if each and "=" not in each and each[:2] != "**")


@lru_cache(maxsize=1000)
def _path(expression: str) -> Dotted:
    """`Base[T]` as `Base`, and `decorator(option)` as `decorator`."""
    shape = shapes_in(expression)
    if found := _PATH.fullmatch(shape):
        return tuple(found[1].split("."))
    if re.search(r"[\])][.(\[]|\*", shape):
        return UNKNOWN_PATH
    raise _Unusual
