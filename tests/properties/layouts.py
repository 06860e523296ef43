"""The same program, laid out as no formatter would."""

import ast
import io
import re
import tokenize
from itertools import pairwise

from tests.properties.rewrites import unparsed

SIMPLE = re.compile(r"( *)(?!@| |(?:def|class)\b)(.*[^:\n])")


def cramped(text):
    """No space that can be spared, and one for each level of indentation."""
    return _relaid(text, lambda left, right: " " * _would_merge(left, right), indent=" ")


def spacious(text):
    return _relaid(text, lambda left, right: " ")


def continued(text):
    """A backslash and a new line after each `=`, and before each dot."""

    def between(left, right):
        is_broken = left == "=" or (right == "." and left not in ("from", "."))
        return " \\\n                " if is_broken else " " * _would_merge(left, right)

    return _relaid(text, between)


def commented(text):
    """Each line ends in a comment that looks like unfinished code."""
    return "".join(f'{line}  # x = (["""\':\n' for line in statements(text))


def joined(text):
    """Simple statements share a line, with each other and with their header."""
    lines = []
    for line in reversed(statements(text)):
        here, below = SIMPLE.fullmatch(line), SIMPLE.fullmatch(lines[-1]) if lines else None
        if here and below and here[1] == below[1]:
            line = f"{line}; {lines.pop().strip()}"
        lines.append(line)
    code = "\n".join(reversed(lines)) + "\n"
    return re.sub(r"(?m)^( *)(\S.*:)\n +(.*[^:\n])\n(?!\1 )", r"\1\2 \3\n", code)


def parenthesised(text):
    """Each value that is assigned or returned is in parentheses, on a line of its own."""
    text = unparsed(text)
    lines = text.encode().split(b"\n")
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return) and (value := node.value):
            line, column = lines[node.lineno - 1], value.col_offset
            if node.lineno == node.end_lineno and value.end_col_offset == len(line):
                margin = b"\n" + b" " * node.col_offset
                lines[node.lineno - 1] = b"%s(%s    %s%s)" % (
                    line[:column],
                    margin,
                    line[column:],
                    margin,
                )
    return b"\n".join(lines).decode()


def _would_merge(left, right):
    is_word = re.fullmatch(r"""\w[\w'"]""", left[-1] + right[0])
    # libcst refuses `await f()for`.
    return bool(is_word) or left == "from" or right == "for" or (left.isdigit() and right == ".")


def statements(text):
    return _relaid(text, None).splitlines()


def _relaid(text, between, indent="    "):
    lines = []
    for line in _without_long_strings(text).splitlines():
        code = line.lstrip()
        # From Python 3.12, an f-string is many tokens.
        if code and between and not re.search(r"""\bf['"]""", code):
            words = [t.string for t in tokenize.generate_tokens(io.StringIO(code).readline)]
            words = list(filter(None, words))
            code = words[0] + "".join(between(a, b) + b for a, b in pairwise(words))
        lines += [indent * ((len(line) - len(line.lstrip())) // 4) + code] if code else []
    return "\n".join(lines) + "\n"


def _without_long_strings(text):
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            node.value.value = "About this."
    return ast.unparse(tree)


LAYOUTS = [cramped, spacious, continued, commented, joined, parenthesised]
