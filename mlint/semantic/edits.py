"""Source text of nodes, and the text edits that fixes are made of.

Fixes edit the original text, because libcst does not render every file back as it was.
"""

from __future__ import annotations

from textwrap import shorten

from mlint.base.findings import Edit, Span
from mlint.facts.names import canonical
from mlint.semantic.flow import parent
from mlint.semantic.memo import query
from mlint.semantic.scopes import Scope, laid_out, scope_of, span_of
from mlint.syntax import cst
from mlint.syntax.importing import ImportTable
from mlint.syntax.outline import Outline
from mlint.syntax.spellings import Import
from mlint.syntax.trees import dotted

_MAX_QUOTED = 40


def quote(node: cst.CSTNode) -> str:
    """`node` for a message: in backticks, on one line, and short. No name is ever cut."""
    text = dotted(node) or " ".join(source_of(node).split())
    if len(text) > _MAX_QUOTED and isinstance(node, cst.Call | cst.Subscript):
        head, tail = (node.func, "(...)") if isinstance(node, cst.Call) else (node.value, "[...]")
        text = dotted(head) + tail if dotted(head) else text  # type: ignore[operator]
    if not dotted(node) and not text.endswith(("(...)", "[...]")):
        text = shorten(text, _MAX_QUOTED, placeholder=" ...") if " " in text[:_MAX_QUOTED] else text
    return f"`{text}`"


def source_of(node: cst.CSTNode, with_parentheses: bool = False) -> str:
    """The text of `node`, by default without parentheses of its own."""
    return text_in((outer_span if with_parentheses else span_of)(node), node)


def text_in(span: Span, near: cst.CSTNode) -> str:
    """The text of a span in the same definition as `near`, such as a gap that a fix replaces."""
    tree = scope_of(near).tree
    lines = tree.lines[span.line - tree.first_line : span.end_line - tree.first_line + 1]
    lines[-1] = lines[-1][: span.end_column - 1]
    lines[0] = lines[0][span.column - 1 :]
    return "\n".join(lines)


def between(first: Span, second: Span) -> Span:
    return Span(first.end_line, first.end_column, second.line, second.column)


def outer_span(node: cst.CSTNode) -> Span:
    """Where `node` is, with any parentheses around it."""
    written = laid_out(node)
    if not isinstance(written, cst.BaseExpression) or not written.lpar:
        return span_of(node)
    tree = scope_of(node).tree
    first, last = tree.span(written.lpar[0]), tree.span(written.rpar[-1])
    return Span(first.line, first.column, last.end_line, last.end_column)


def replace(node: cst.CSTNode, text: str) -> Edit:
    return Edit(span_of(node), text)


def rename(attribute: cst.Attribute, name: str) -> Edit:
    """Turn `x.old` into `x.name`."""
    span = span_of(attribute)
    start = span.end_column - len(attribute.attr.value)
    return Edit(Span(span.end_line, start, span.end_line, span.end_column), name)


def prepend(node: cst.CSTNode, text: str) -> Edit:
    span = outer_span(node)
    return Edit(Span.at(span.line, span.column), text)


def append(node: cst.CSTNode, text: str) -> Edit:
    span = outer_span(node)
    return Edit(Span.at(span.end_line, span.end_column), text)


def wrap(node: cst.CSTNode, before: str, after: str) -> tuple[Edit, ...]:
    return prepend(node, before), append(node, after)


def call_method(node: cst.BaseExpression, call: str) -> tuple[Edit, ...]:
    """Turn `node` into `node.call`, in parentheses if it needs them."""
    if isinstance(node, cst.Name | cst.Attribute | cst.Call | cst.Subscript) or laid_out(node).lpar:
        return (append(node, f".{call}"),)
    return wrap(node, "(", f").{call}")


def insert_first(function: Scope, lines: list[str]) -> Edit | None:
    """Add statements after a function's docstring. A leading tab stands for one more indent."""
    block = function.tree.laid_out(function.node).body
    if not isinstance(block, cst.IndentedBlock):
        return None
    statements = [statement for statement in block.body if not _is_docstring(statement)]
    if not statements:
        return None
    tree, first = function.tree, statements[0]
    line = tree.span(next(iter(getattr(first, "decorators", ())), first)).line
    text = tree.lines[line - tree.first_line]
    indent = text[: len(text) - len(text.lstrip())]
    step = block.indent or tree.laid_out(tree.module).default_indent
    # Comments above the first statement are about that statement.
    line -= len(getattr(first, "leading_lines", ()))
    added = "".join(indent + new.replace("\t", step) + "\n" for new in lines)
    return Edit(Span.at(line), added)


def spelled(qualified: str, at: cst.CSTNode) -> tuple[str, tuple[Edit, ...]] | None:
    """How to write `qualified` at `at` with the file's own imports, and the import to add if any.

    None when the name that it needs is taken by something else, or the import has no place.
    """
    scope, line = scope_of(at), span_of(at).line
    visible, imports = _visible_names(scope), _imports_of(scope.outline)
    options = []
    for name, imported in visible.items():
        prefix = canonical(".".join(imported.parts)) if imported and not imported.level else "?"
        if f"{qualified}.".startswith(f"{prefix}.") and imports.has_run(name, line):
            options.append(name + qualified[len(prefix) :])
    if options:
        return min(options, key=len), ()
    package = qualified.partition(".")[0]
    is_local = any(each.is_function and package in each.flow.bindings for each in _around(scope))
    if is_local or visible.get(package, Import((package,))) != Import((package,)):
        return None
    addition = imports.addition(package, line)
    return (qualified, (addition,)) if addition else None


@query()
def _imports_of(outline: Outline) -> ImportTable:
    return ImportTable(outline)


def statement_of(node: cst.CSTNode) -> cst.CSTNode:
    """The simple statement that holds `node`, or the compound one in whose header it is."""
    while not isinstance(node, cst.BaseSmallStatement | cst.BaseStatement):
        if not (outer := parent(node)):
            break
        node = outer
    return node


def _around(scope: Scope) -> list[Scope]:
    """The outermost first, and itself last."""
    return [*_around(scope.parent), scope] if scope.parent else [scope]


@query()
def _visible_names(scope: Scope) -> dict[str, Import | None]:
    """Each name that is bound around `scope`, with its import if that is all it ever is."""
    bound: dict[str, set[object]] = {}
    for name, members in scope.outline.members.items():
        bound[name] = set(members)
    for around in _around(scope):
        for name, bindings in around.flow.bindings.items():
            bound[name] = {binding.imported for binding in bindings}
    only = {name: ways.pop() if len(ways) == 1 else None for name, ways in bound.items()}
    return {name: way if isinstance(way, Import) else None for name, way in only.items()}


def _is_docstring(statement: cst.CSTNode) -> bool:
    if not isinstance(statement, cst.SimpleStatementLine):
        return False
    first = statement.body[0]
    return isinstance(first, cst.Expr) and isinstance(first.value, cst.BaseString)
