"""Seeded programs that are valid Python and mostly nonsense, in the words that the rules know."""

import ast
import random
import re

ATOMS = [
    "x",
    "y",
    "self",
    "self.a",
    "self.layers",
    "model",
    "opt",
    "scaler",
    "name",
    "F",
    "arr",
    "0",
    "1",
    "1000",
    "0.8",
    "True",
    "None",
    "'a'",
    "[]",
    "{}",
    "str",
    "Sequence",
    "nn.Module",
    "self.training",
    "self.__dict__",
    "walk",
]
FUNCTIONS = [
    "walk",
    "helper",
    "self.forward",
    "self.helper",
    "isinstance",
    "getattr",
    "setattr",
    "hasattr",
    "vars",
    "len",
    "zip",
    "map",
    "super",
    "list",
    "type",
    "sum",
    "range",
    "Net",
    "torch.from_numpy",
    "torch.as_tensor",
    "np.zeros",
    "nn.Parameter",
    "nn.Linear",
    "nn.BatchNorm2d",
    "nn.ModuleList",
    "F.dropout",
    "F.identity",
    "torch.optim.SGD",
    "torch.no_grad",
    "copy.copy",
    "torch.nn.utils.clip_grad_norm_",
    "functools.partial",
]
METHODS = [
    "numpy",
    "to",
    "view",
    "add_",
    "append",
    "backward",
    "step",
    "scale",
    "zero_grad",
    "state_dict",
    "items",
    "values",
    "clone",
    "register_buffer",
    "parameters",
    "__getattr__",
    "clamp",
]
TARGETS = [
    "x",
    "y",
    "self.a",
    "self.layers",
    "x[0]",
    "x.data",
    "x.requires_grad",
    "x,y",
    "best",
    "nn.Module.__getattr__",
    "self.__dict__[name]",
    "*x,y",
]
EXPRESSIONS = [
    *["{a}", "{f}({e})", "{f}({e}, {e})", "({e}).{m}({e})", "({e}).{m}()"] * 3,
    *["{f}()", "{f}(*{e}, out={e})", "({e})[{e}]", "({e})[1:]", "({e} + {e})", "([{e}] * {e})"],
    *["({e} and {e})", "(not {e})", "({e} < {e})", "({e} in {e})", "({e} if {e} else {e})"],
    *["[{e} for x in {a}]", "({e} for x, y in {a} if {e})", "{{x: {e} for x in {a}}}"],
    *["(lambda x: {e})", "({e}, {e})", "({e}).shape", "{{'a': {e}, **{e}}}", "f'{{x}}'"],
]
STATEMENTS = ["{t} = {e}"] * 4 + ["{e}", "{e}", "x += {e}", "y: Tensor = {e}", "return {e}"]
STATEMENTS += ["(y := {e})", "raise AttributeError", "del x", "assert {e}", "yield {e}"]
BLOCKS = [
    ["if {e}:", "else:"],
    ["if isinstance(x, {a}):"],
    ["for {t} in {e}:"],
    ["while {e}:", "else:"],
    ["with {e} as y:"],
    ["try:", "except TypeError:", "finally:"],
    ["def helper(x, y=1):"],
    ["match {e}:\n  case [x, *y] | str(x, y):"],
]
SIGNATURES = ["__init__(self, x, arr)", "forward(self, x)", "__getattr__(self, name)"]
SIGNATURES += ["hybrid_forward(self, F, x)", "helper(self, x, y=0)", "__getitem__(self, x)"]


class _Writer:
    def __init__(self, seed):
        self.pick = random.Random(seed).choice
        self.depth = 0

    def __getitem__(self, hole):
        if hole != "e":
            return self.pick({"a": ATOMS, "f": FUNCTIONS, "m": METHODS, "t": TARGETS}[hole])
        self.depth += 1
        text = self.pick(EXPRESSIONS if self.depth < 3 else ["{a}"]).format_map(self)
        self.depth -= 1
        return text

    def block(self, level):
        for _ in range(self.pick([1, 2, 4])):
            is_nested = level < 4 and self.pick([True, False, False])
            for template in self.pick(BLOCKS) if is_nested else [self.pick(STATEMENTS)]:
                yield from ("    " * level + line for line in template.format_map(self).split("\n"))
                yield from self.block(level + 1) if is_nested else ()


def generated(seed):
    writer = _Writer(seed)
    lines = ["import copy, functools, torch", "def walk(x, y=0):", *writer.block(1)]
    lines.append(f"class Net({writer.pick(['nn.Module', 'HybridBlock', 'Dataset', ''])}):")
    for signature in SIGNATURES:
        lines += [f"    def {signature}:", *writer.block(2)]
    return "\n".join([*lines, "if True:", *writer.block(1), ""])


def mutated(text, seed):
    """`text` with some of its expressions and statements put in the place of others."""
    chance, tree = random.Random(seed), ast.parse(text)
    places = {ast.expr: [], ast.stmt: []}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call | ast.List):
            group = node.args if isinstance(node, ast.Call) else node.elts
            places[ast.expr] += [(group, index) for index in range(len(group))]
        elif isinstance(getattr(node, "body", None), list):
            places[ast.stmt] += [(node.body, index) for index in range(len(node.body))]
    for kind in [ast.stmt, ast.expr] * (1 + len(places[ast.stmt]) // 20):
        if places[kind]:
            (group, index), (other, source) = chance.choices(places[kind], k=2)
            if not isinstance(other[source], ast.Starred):
                [copy] = ast.parse(ast.unparse(other[source])).body
                group[index] = copy if kind is ast.stmt else copy.value
    return ast.unparse(tree) + "\n"


def damaged(text, seed):
    """With one token lost, doubled or replaced, which mostly makes a syntax error."""
    chance = random.Random(seed)
    tokens = re.findall(r"\w+|\s+|.", text)
    place = chance.randrange(len(tokens))
    tokens[place] = chance.choice(["", tokens[place] * 2, chance.choice(tokens), *"\t\\'\"#(]:="])
    return "".join(tokens)
