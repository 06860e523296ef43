"""Builds libcst nodes from CPython's tree, at a sixth of the cost of libcst's parser."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from mlint.syntax import cst
from mlint.syntax.node_factory import make
from mlint.syntax.parsing import parse_strictly

_LONG = r'"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""'
_SHORT = r'"(?!"")[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"'
_QUOTED = "|".join([_LONG, _SHORT, _LONG.replace('"', "'"), _SHORT.replace('"', "'")])
_ONE_STRING = re.compile(rf"[A-Za-z]*(?:{_QUOTED})")
_FORMATTED = re.compile(r"[rR]?[fF]")
# CPython's tree does not have these as they are written: escapes, and `{x=}`.
_ODD_FORMAT = re.compile(r"[\n\\]|\{\{|\}\}|=\s*[}!:]")

_BINARY = {"Sub": "Subtract", "Mult": "Multiply", "Div": "Divide", "FloorDiv": "FloorDivide"}
_BINARY |= {"Mod": "Modulo", "Pow": "Power", "MatMult": "MatrixMultiply"}
_BINARY |= {"LShift": "LeftShift", "RShift": "RightShift"}
_OPERATORS = _BINARY | {"USub": "Minus", "UAdd": "Plus", "Invert": "BitInvert", "Eq": "Equal"}
_OPERATORS |= {"NotEq": "NotEqual", "Lt": "LessThan", "LtE": "LessThanEqual"}
_OPERATORS |= {"Gt": "GreaterThan", "GtE": "GreaterThanEqual"}


class Undraftable(Exception):
    """Code that is left to libcst's parser."""


def _operator(operator: ast.AST, suffix: str = "") -> Any:
    name = type(operator).__name__
    return getattr(make, _OPERATORS.get(name, name) + suffix)()


class Drafter:
    """Has a method for each class of CPython's tree, named as that is."""

    def __init__(self, lines: list[bytes], first_line: int) -> None:
        self.lines = lines  # CPython's columns count bytes.
        self.first_line = first_line  # of those, in their file
        self.starts: dict[cst.CSTNode, int] = {}  # the line of each statement, likewise

    def node(self, node: Any) -> Any:
        return None if node is None else _METHODS.get(type(node), _unknown)(self, node)

    def source(self, node: Any) -> str:
        if node.lineno == node.end_lineno:
            line: bytes = self.lines[node.lineno - 1]
            return line[node.col_offset : node.end_col_offset].decode()
        first, *middle, last = self.lines[node.lineno - 1 : node.end_lineno]
        parts = [first[node.col_offset :], *middle, last[: node.end_col_offset]]
        return b"\n".join(parts).decode()

    # Expressions

    def Name(self, node: ast.Name) -> Any:
        return make.Name(node.id)

    def Attribute(self, node: ast.Attribute) -> Any:
        return make.Attribute(self.node(node.value), make.Name(node.attr))

    def Constant(self, node: ast.Constant) -> Any:
        value = node.value
        if value is None or type(value) is bool:
            return make.Name(str(value))
        source = self.source(node)
        if type(value) is str or type(value) is bytes:
            return (
                make.SimpleString(source) if _ONE_STRING.fullmatch(source) else self.JoinedStr(node)
            )
        if value is ...:
            return make.Ellipsis()
        kind = make.Integer if type(value) is int else make.Float
        return (make.Imaginary if type(value) is complex else kind)(source)

    def JoinedStr(self, node: ast.expr) -> Any:
        """CPython's tree has neither the pieces of a string, nor true positions inside it."""
        source = self.source(node)
        if not _ONE_STRING.sub("", source).strip():
            with suppress(Undraftable, SyntaxError):
                pieces = map(_piece, reversed(_ONE_STRING.findall(source)))
                return reduce(lambda right, left: make.ConcatenatedString(left, right), pieces)
        string = cst.parse_expression(f"({source})")
        object.__delattr__(string, "lpar")  # Those are not the code's.
        return string

    def parts(self, string: Any) -> list[Any]:
        return [self.part(each) for each in string.values if each.value != ""]

    def part(self, node: Any) -> Any:
        if type(node) is ast.Constant:
            return make.FormattedStringText(node.value)
        spec = node.format_spec and self.parts(node.format_spec)
        return make.FormattedStringExpression(self.node(node.value), format_spec=spec)

    def Call(self, node: ast.Call) -> Any:
        return make.Call(self.node(node.func), args=self.arguments(node.args, node.keywords))

    def arguments(self, positional: Sequence[Any], keywords: Sequence[Any]) -> list[Any]:
        given = [*positional, *keywords]
        if keywords and positional and type(positional[-1]) is ast.Starred:
            given.sort(key=lambda each: (each.lineno, each.col_offset))
        return [self.argument(each) for each in given]

    def argument(self, node: Any) -> Any:
        if type(node) is ast.keyword and node.arg:
            return make.Arg(self.node(node.value), keyword=make.Name(node.arg))
        if type(node) is ast.keyword or type(node) is ast.Starred:
            return make.Arg(self.node(node.value), star="*" if type(node) is ast.Starred else "**")
        return make.Arg(self.node(node))

    def Subscript(self, node: ast.Subscript) -> Any:
        indexes = [node.slice]
        if isinstance(node.slice, ast.Tuple):
            indexes, source = node.slice.elts, self.source(node.slice)
            if len(indexes) < 2 or source[0] + source[-1] == "()":
                raise Undraftable
        elements = [make.SubscriptElement(self.index(each)) for each in indexes]
        return make.Subscript(self.node(node.value), elements)

    def index(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Slice):
            return make.Slice(
                self.node(node.lower), self.node(node.upper), step=self.node(node.step)
            )
        return make.Index(self.node(node))

    def BinOp(self, node: ast.BinOp) -> Any:
        return make.BinaryOperation(self.node(node.left), _operator(node.op), self.node(node.right))

    def BoolOp(self, node: ast.BoolOp) -> Any:
        whole = self.node(node.values[0])
        for value in node.values[1:]:
            whole = make.BooleanOperation(whole, _operator(node.op), self.node(value))
        return whole

    def UnaryOp(self, node: ast.UnaryOp) -> Any:
        return make.UnaryOperation(_operator(node.op), self.node(node.operand))

    def Compare(self, node: ast.Compare) -> Any:
        pairs = zip(node.ops, node.comparators, strict=True)
        targets = [make.ComparisonTarget(_operator(op), self.node(each)) for op, each in pairs]
        return make.Comparison(self.node(node.left), targets)

    def IfExp(self, node: ast.IfExp) -> Any:
        return make.IfExp(self.node(node.test), self.node(node.body), self.node(node.orelse))

    def NamedExpr(self, node: ast.NamedExpr) -> Any:
        return make.NamedExpr(self.node(node.target), self.node(node.value))

    def Lambda(self, node: ast.Lambda) -> Any:
        return make.Lambda(self.signature(node.args), self.node(node.body))

    def Await(self, node: ast.Await) -> Any:
        return make.Await(self.node(node.value))

    def Yield(self, node: ast.Yield) -> Any:
        return make.Yield(value=self.node(node.value))

    def YieldFrom(self, node: ast.YieldFrom) -> Any:
        return make.Yield(value=make.From(self.node(node.value)))

    def Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Any:
        return getattr(make, type(node).__name__)([self.element(each) for each in node.elts])

    List = Set = Tuple

    def element(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Starred):
            return make.StarredElement(self.node(node.value))
        return make.Element(self.node(node))

    def Dict(self, node: ast.Dict) -> Any:
        pairs = zip(map(self.node, node.keys), map(self.node, node.values), strict=True)
        return make.Dict(
            [make.DictElement(k, v) if k else make.StarredDictElement(v) for k, v in pairs]
        )

    def ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Any:
        return getattr(make, type(node).__name__)(
            self.node(node.elt), self.clauses(node.generators)
        )

    SetComp = GeneratorExp = ListComp

    def DictComp(self, node: ast.DictComp) -> Any:
        if node.value is None:
            raise Undraftable
        key, value = self.node(node.key), self.node(node.value)
        return make.DictComp(key, value, self.clauses(node.generators))

    def clauses(self, generators: list[ast.comprehension]) -> Any:
        inner = None
        for each in reversed(generators):
            if each.is_async:
                raise Undraftable
            tests = [make.CompIf(self.node(test)) for test in each.ifs]
            target, source = self.node(each.target), self.node(each.iter)
            inner = make.CompFor(target, source, ifs=tests, inner_for_in=inner)
        return inner

    # Simple statements

    def Expr(self, node: ast.Expr) -> Any:
        return make.Expr(self.node(node.value))

    def Assign(self, node: ast.Assign) -> Any:
        targets = [make.AssignTarget(self.node(each)) for each in node.targets]
        return make.Assign(targets, self.node(node.value))

    def AnnAssign(self, node: ast.AnnAssign) -> Any:
        target, annotation = self.node(node.target), self.annotation(node.annotation)
        return make.AnnAssign(target, annotation, value=self.node(node.value))

    def AugAssign(self, node: ast.AugAssign) -> Any:
        operator = _operator(node.op, "Assign")
        return make.AugAssign(self.node(node.target), operator, self.node(node.value))

    def Return(self, node: ast.Return) -> Any:
        return make.Return(value=self.node(node.value))

    def Raise(self, node: ast.Raise) -> Any:
        cause = make.From(self.node(node.cause)) if node.cause else None
        return make.Raise(exc=self.node(node.exc), cause=cause)

    def Assert(self, node: ast.Assert) -> Any:
        return make.Assert(self.node(node.test), msg=self.node(node.msg))

    def Delete(self, node: ast.Delete) -> Any:
        several = make.Tuple([self.element(each) for each in node.targets[1:] and node.targets])
        return make.Del(several if node.targets[1:] else self.node(node.targets[0]))

    def Pass(self, node: ast.stmt) -> Any:
        return getattr(make, type(node).__name__)()

    Break = Continue = Pass

    def Global(self, node: ast.Global | ast.Nonlocal) -> Any:
        names = [make.NameItem(make.Name(name)) for name in node.names]
        return getattr(make, type(node).__name__)(names)

    Nonlocal = Global

    def Import(self, node: ast.Import | ast.ImportFrom) -> Any:
        if getattr(node, "is_lazy", False):
            raise Undraftable
        names = [make.ImportAlias(_dotted(n.name), asname=_as_name(n.asname)) for n in node.names]
        if isinstance(node, ast.Import):
            return make.Import(names)
        listed = make.ImportStar() if node.names[0].name == "*" else names
        dots = [make.Dot() for _ in range(node.level)]
        return make.ImportFrom(_dotted(node.module) if node.module else None, listed, relative=dots)

    ImportFrom = Import

    # Compound statements

    def lines_of(self, body: list[ast.stmt]) -> list[Any]:
        lines: list[Any] = []
        for statement in body:
            drafted = self.statement(statement)
            if hasattr(statement, "body"):
                lines.append(drafted)
            elif self.starts_line(statement) or not lines:
                lines.append(make.SimpleStatementLine([drafted]))
            else:
                lines[-1].body.append(drafted)
        return lines

    def statement(self, node: ast.stmt) -> Any:
        self.starts[drafted := self.node(node)] = node.lineno + self.first_line - 1
        return drafted

    def starts_line(self, statement: ast.stmt) -> bool:
        return not self.lines[statement.lineno - 1][: statement.col_offset].strip()

    def block(self, body: list[ast.stmt]) -> Any:
        if self.starts_line(body[0]):
            return make.IndentedBlock(self.lines_of(body))
        return make.SimpleStatementSuite([self.statement(each) for each in body])

    def otherwise(self, body: list[ast.stmt]) -> Any:
        return make.Else(self.block(body)) if body else None

    def If(self, node: ast.If) -> Any:
        rest = node.orelse
        is_elif = rest and self.lines[rest[0].lineno - 1].startswith(b"elif", rest[0].col_offset)
        is_chained = is_elif and isinstance(rest[0], ast.If)
        orelse = self.node(rest[0]) if is_chained else self.otherwise(rest)
        return make.If(self.node(node.test), self.block(node.body), orelse=orelse)

    def For(self, node: ast.For) -> Any:
        head = self.node(node.target), self.node(node.iter)
        return make.For(*head, self.block(node.body), orelse=self.otherwise(node.orelse))

    def While(self, node: ast.While) -> Any:
        orelse = self.otherwise(node.orelse)
        return make.While(self.node(node.test), self.block(node.body), orelse=orelse)

    def With(self, node: ast.With) -> Any:
        named = ((each.context_expr, self.node(each.optional_vars)) for each in node.items)
        items = [make.WithItem(self.node(item), asname=n and make.AsName(n)) for item, n in named]
        return make.With(items, self.block(node.body))

    def Try(self, node: ast.Try) -> Any:
        handlers = [
            make.ExceptHandler(self.block(h.body), type=self.node(h.type), name=_as_name(h.name))
            for h in node.handlers
        ]
        last = make.Finally(self.block(node.finalbody)) if node.finalbody else None
        orelse = self.otherwise(node.orelse)
        return make.Try(self.block(node.body), handlers=handlers, orelse=orelse, finalbody=last)

    def FunctionDef(self, node: ast.FunctionDef) -> Any:
        parts = make.Name(node.name), self.signature(node.args), self.block(node.body)
        returns = self.annotation(node.returns)
        return make.FunctionDef(*parts, decorators=self.decorators(node), returns=returns)

    def ClassDef(self, node: ast.ClassDef) -> Any:
        return make.ClassDef(
            make.Name(node.name),
            self.block(node.body),
            bases=self.arguments(node.bases, ()),
            keywords=self.arguments((), node.keywords),
            decorators=self.decorators(node),
        )

    def decorators(self, node: ast.FunctionDef | ast.ClassDef) -> list[Any]:
        if getattr(node, "type_params", None):
            raise Undraftable
        return [make.Decorator(self.node(each)) for each in node.decorator_list]

    def signature(self, node: ast.arguments) -> Any:
        named = [*node.posonlyargs, *node.args]
        defaults = [None] * (len(named) - len(node.defaults)) + node.defaults
        positional = list(map(self.parameter, named, defaults))
        bare_star = make.ParamStar() if node.kwonlyargs else cst.MaybeSentinel.DEFAULT
        return make.Parameters(
            posonly_params=positional[: len(node.posonlyargs)],
            params=positional[len(node.posonlyargs) :],
            star_arg=self.parameter(node.vararg, None, "*") if node.vararg else bare_star,
            kwonly_params=list(map(self.parameter, node.kwonlyargs, node.kw_defaults)),
            star_kwarg=self.parameter(node.kwarg, None, "**") if node.kwarg else None,
        )

    def parameter(self, node: ast.arg, default: ast.expr | None, star: str = "") -> Any:
        annotation, value = self.annotation(node.annotation), self.node(default)
        return make.Param(make.Name(node.arg), annotation=annotation, default=value, star=star)

    def annotation(self, node: ast.expr | None) -> Any:
        return make.Annotation(self.node(node)) if node else None


def _piece(source: str) -> Any:
    """One string token. By itself and on one line, the positions inside it are true."""
    if not _FORMATTED.match(source):
        return make.SimpleString(source)
    if _ODD_FORMAT.search(source):
        raise Undraftable
    [statement] = parse_strictly(source).body
    return make.FormattedString(Drafter([source.encode()], 1).parts(vars(statement)["value"]))


def _unknown(drafter: Drafter, node: ast.AST) -> Any:
    raise Undraftable


def _dotted(name: str) -> Any:
    first, *rest = name.split(".")
    node = make.Name(first)
    for part in rest:
        node = make.Attribute(node, make.Name(part))
    return node


def _as_name(name: str | None) -> Any:
    return make.AsName(make.Name(name)) if name else None


_METHODS = {getattr(ast, name): f for name, f in vars(Drafter).items() if name[0].isupper()}
