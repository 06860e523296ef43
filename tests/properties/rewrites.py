"""Ways to respell a program that leave its meaning alone."""

import ast
import io
import re
import tokenize
from itertools import pairwise

# The names that rules read on purpose, as docs/accuracy.md lists them.
TELLING = re.compile(
    r"""best|^out$|in_?place|^_+$|^retrain$  # an intention
    |^(model|optimizer|scaler|accelerator|criterion|rmse)$|loader$  # a part in the training
    |^(x_test|x_val|val_set|testset|labels|logits|saved_predictions)$  # what the data is
    |^(rng|batch_size|strength|stride|padding|dilation|dropout|momentum)$  # a key or a setting
    """,
    re.VERBOSE,
)
LIBRARIES = ("torch", "numpy", "collections", "typing", "functools", "copy")


def unparsed(text):
    return ast.unparse(ast.parse(text)) + "\n"


def exploded(text):
    """A line break and a comment after each opening bracket and each comma inside one."""
    pieces, depth, strings = [], 0, 0
    text = unparsed(text)
    lines = text.split("\n")
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    for token, following in pairwise(tokens):
        kind = tokenize.tok_name[token.type]
        strings += kind.endswith("STRING_START") - kind.endswith("STRING_END")
        if token.type == tokenize.OP and not strings:
            depth += (token.string in "([{") - (token.string in ")]}")
            if depth and token.string in "([{," and following.string not in ")]}":
                pieces.append(token.end)
    for line, column in reversed(pieces):
        old = lines[line - 1]
        lines[line - 1] = f"{old[:column]}  # note\n{' ' * 16}{old[column:]}"
    return "\n".join(lines)


def with_tabs(text):
    return re.sub(r"(?m)^(    )+", lambda match: "\t" * (len(match[0]) // 4), unparsed(text))


def renamed(text):
    """Each function's variables and parameters get meaningless names."""
    tree = ast.parse(text)
    kept = {node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg == "static_argnames":
            kept.update(each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
        kept.update(
            getattr(node, "names", ()) if isinstance(node, ast.Global | ast.Nonlocal) else ()
        )
        kept.update(getattr(node, field, None) for field in ("name", "asname", "rest"))
    for function in _outermost_functions(tree):
        nodes = list(ast.walk(function))
        bound = [node.arg for node in nodes if isinstance(node, ast.arg)]
        bound += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        if any(isinstance(node, ast.ClassDef) for node in nodes):
            continue
        names = [name for name in bound if name not in kept and not TELLING.search(name)]
        new = {name: f"v{number}" for number, name in enumerate(dict.fromkeys(names))}
        for node in nodes:
            if isinstance(node, ast.Name):
                node.id = new.get(node.id, node.id)
            elif isinstance(node, ast.arg):
                node.arg = new.get(node.arg, node.arg)
    return ast.unparse(tree) + "\n"


def imported_one_by_one(text):
    """`nn.Linear` becomes `thing0`, after `from torch.nn import Linear as thing0`."""
    return _reimported(text, one_by_one=True)


def imported_in_full(text):
    """`nn.Linear` becomes `torch.nn.Linear`."""
    return _reimported(text, one_by_one=False)


def _reimported(text, one_by_one):
    tree = ast.parse(text)
    meanings = _library_names(tree)
    header = {}

    class Respell(ast.NodeTransformer):
        def visit_Attribute(self, node):
            first, *rest = ast.unparse(node).split(".")
            if first not in meanings or not all(map(str.isidentifier, rest)):
                return self.generic_visit(node)
            # What follows a class or a function is an attribute, and cannot be imported.
            parts = [*meanings[first].split("."), *rest]
            count = next((n for n, part in enumerate(parts, 1) if not _is_module(part)), len(parts))
            count -= count == len(parts) and not isinstance(node.ctx, ast.Load)
            if one_by_one and count > 1:
                line = f"from {'.'.join(parts[: count - 1])} import {parts[count - 1]}"
                parts[:count] = [header.setdefault(line, f"thing{len(header)}")]
            else:
                header[f"import {parts[0]}"] = parts[0]
            return ast.parse(".".join(parts)).body[0].value

        visit_Name = visit_Attribute

    body = ast.unparse(Respell().visit(tree))
    return "".join(f"{line} as {alias}\n" for line, alias in header.items()) + body + "\n"


def _is_module(word):
    return word in (*LIBRARIES, "nn", "functional", "utils", "optim", "abc", "data", "modules")


def _library_names(tree):
    """What each name that is bound just once, by an import at the top, stands for."""
    found = {}
    for node in tree.body:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.ImportFrom):
                found[alias.asname or alias.name] = f"{node.module}.{alias.name}"
            elif alias.asname or "." not in alias.name:
                found[alias.asname or alias.name] = alias.name
    for node in ast.walk(tree):
        if isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store):
            found.pop(getattr(node, "arg", None) or getattr(node, "id", None), None)
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            found.pop(node.name, None)
    return {name: full for name, full in found.items() if full.split(".")[0] in LIBRARIES}


def _outermost_functions(tree):
    pending = list(tree.body)
    for node in pending:
        if isinstance(node, ast.ClassDef):
            pending += node.body
        elif isinstance(node, ast.FunctionDef):
            yield node


REWRITES = [unparsed, exploded, with_tabs, renamed, imported_one_by_one, imported_in_full]
