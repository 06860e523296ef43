"""Code in comments and strings, which must neither make a finding nor hide one."""

import ast

from tests.properties.layouts import statements

# What would cause or repair many of the bugs, if it ran.
DECOYS = (
    "model.eval(); model.train(); optimizer.zero_grad(); loss.backward(); optimizer.step(); "
    "x = copy.deepcopy(x.detach().clone().copy()); sampler.set_epoch(epoch); torch.no_grad(); "
    "key, sub = jax.random.split(key); isinstance(x, str); x = torch.softmax(x, 1).log()"
)


def amid_prose(text):
    """All the file's code again, in a string in each function and a comment on each line."""
    lines = statements(text)
    prose = "; ".join([DECOYS, *map(str.strip, lines)])
    tree = ast.parse("\n".join(lines))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef):
            node.body[: ast.get_docstring(node) is not None] = [ast.Expr(ast.Constant(prose))]
    return "".join(f"{line}  # {prose}\n" for line in ast.unparse(tree).splitlines())


def as_comments(text):
    return _without_code(text, lambda line: f"pass  # {line}")


def as_strings(text):
    return _without_code(text, repr)


def _without_code(text, as_prose):
    """Only the imports and the headers of classes and functions are left."""

    def block(body, margin):
        for node in body:
            lines = ast.unparse(node).splitlines()
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                header = next(line for line in lines if line.startswith(("class ", "def ")))
                yield margin + header
                yield from block(node.body, margin + "    ")
            elif isinstance(node, ast.Import | ast.ImportFrom):
                yield margin + lines[0]
            else:
                yield from (margin + as_prose(line) for line in lines)

    return "".join(f"{line}\n" for line in block(ast.parse(text).body, ""))
