"""Modules, their layers and their tensors."""

import ast
import re

from tests.recall.code import (
    FUNCTIONS,
    called,
    keyword,
    mentions,
    receiver,
    spelled,
    within,
)
from tests.recall.registry import mutation

WEIGHTED = r"(Linear|Conv(Transpose)?\dd|Embedding|LSTM|GRU|MultiheadAttention|LayerNorm)"
RESHAPES = ("view", "permute", "unsqueeze", "masked_fill", "clamp", "expand")
NET = """
import torch
import torch.nn.functional as F
from torch import nn
class Net(nn.Module):
    def __init__(self, depth):
        super().__init__()
        self.blocks = nn.ModuleList([nn.Linear(4, 4) for _ in range(depth)])
        self.head = nn.Linear(4, 2)
        self.norm = nn.BatchNorm1d(4, momentum=0.8)
        self.scale = nn.Parameter(torch.ones(4) * 0.1)
        for p in self.norm.parameters():
            p.requires_grad = False
    def forward(self, x):
        for block in self.blocks:
            x = F.dropout(block(x * self.scale), 0.1, training=self.training)
        x = self.head(x)
        x = x.unsqueeze(1)
        return x
def evaluate(net, loader):
    for x, y in loader:
        x = x.to("cuda")
        with torch.no_grad(), torch.autocast("cuda"):
            print(net(x))
"""


def _has_weights(code, node):
    """Whether it builds one of torch's layers with weights, or a class of this file with one."""
    if re.fullmatch(rf"torch\.nn\.{WEIGHTED}", code.callee(node)):
        return True
    if code.callee(node) == "torch.nn.Sequential":
        return any(_has_weights(code, each) for each in node.args)
    classes = [each for each in code.nodes(ast.ClassDef) if each.name == code.callee(node)]
    return any(mentions(each, rf"\bnn\.{WEIGHTED}\(") for each in classes)


def _is_read_later(code, statement, name):
    return any(
        each.id == name and isinstance(each.ctx, ast.Load) and each.lineno > statement.end_lineno
        for each in within(code.scope(statement), ast.Name)
    )


def _updates(code, methods):
    """Each `x = x.method(...)` whose result is read, as (statement, x)."""
    for statement, target, value in code.assignments():
        is_update = called(value) in methods and receiver(value) == target
        if is_update and _is_read_later(code, statement, target):
            yield statement, target


def _layers_in_forward(code):
    """Each call of a layer that `__init__` builds once, as (call, what builds it, `__init__`)."""
    for owner in code.nodes(ast.ClassDef):
        methods = {each.name: each for each in owner.body if isinstance(each, FUNCTIONS)}
        if not {"__init__", "forward"} <= methods.keys():
            continue
        stores = code.assignments(owner)
        for call in within(methods["forward"], ast.Call):
            built = [value for _, target, value in stores if target == spelled(call.func)]
            is_layer = len(built) == 1 and _has_weights(code, built[0])
            if is_layer and code.scope(built[0]) is methods["__init__"]:
                yield call, built[0], methods["__init__"]


@mutation("ML501", word="loader", example=NET)
def drop_result_of_move(code):
    if "geometric" in code.text:  # Its batches do move in place.
        return
    for statement, name in _updates(code, ("to", "cuda")):
        loops = [each for each in code.around(statement, ast.For) if mentions(each.iter, "loader")]
        if any(name in [each.id for each in within(loop.target, ast.Name)] for loop in loops):
            yield [code.replace(statement, code.source(statement.value))]


@mutation("ML501", word="torch", example=NET)
def drop_result_of_method(code):
    for statement, _ in _updates(code, RESHAPES):
        yield [code.replace(statement, code.source(statement.value))]


@mutation("ML501", word="forward", example=NET)
def drop_result_of_layer(code):
    for call, _, _ in _layers_in_forward(code):
        statement = code.parent(call)
        if isinstance(statement, ast.Assign) and len(call.args) == 1:
            name = spelled(statement.targets[0])
            if name == spelled(call.args[0]) and _is_read_later(code, statement, name):
                yield [code.replace(statement, code.source(call))]


@mutation("ML502", word="self.training", example=NET)
def drop_training_argument(code):
    for call in code.calls("dropout"):
        given = keyword(call, "training")
        is_guarded = any(mentions(each.test, "training") for each in code.around(call, ast.If))
        is_torch = code.callee(call) == "torch.nn.functional.dropout"
        if is_torch and given and spelled(given.value) == "self.training" and not is_guarded:
            rest = [spelled(each) for each in (*call.args, *call.keywords) if each is not given]
            yield [code.replace(call, f"{spelled(call.func)}({', '.join(rest)})")]


@mutation("ML503", word="ModuleList", example=NET)
def unwrap_module_list(code):
    for statement, target, value in code.assignments():
        owners = code.around(statement, ast.ClassDef)
        if called(value) != "ModuleList" or not target.startswith("self.") or not owners:
            continue
        uses = [call for call in within(owners[0], ast.Call) if receiver(call) == target]
        given = [each for call in (value, *uses) for each in within(call, ast.Call)]
        is_wrapped = mentions(owners[0], rf"(Sequential|ModuleList)\(\*?{re.escape(target)}\b")
        is_list_enough = all(called(call) in ("append", "extend", "insert") for call in uses)
        if any(_has_weights(code, each) for each in given) and is_list_enough and not is_wrapped:
            items = value.args[0] if value.args else ast.List([])
            is_list = isinstance(items, ast.List | ast.ListComp)
            yield [code.replace(value, spelled(items) if is_list else f"list({spelled(items)})")]


def _trained_parameters(code):
    for _, target, value in code.assignments():
        is_stored = re.fullmatch(r"self\.\w+", target) and called(value) == "Parameter"
        if is_stored and len(value.args) == 1 and not mentions(value, "requires_grad=(?!True)"):
            yield value


@mutation("ML504", word="Parameter", example=NET)
def scale_outside_parameter(code):
    for call in _trained_parameters(code):
        data = call.args[0]
        if isinstance(data, ast.BinOp) and isinstance(data.op, ast.Mult):
            for tensor, factor in ((data.left, data.right), (data.right, data.left)):
                if code.callee(tensor).startswith("torch."):
                    text = f"{spelled(call.func)}({spelled(tensor)}) * ({spelled(factor)})"
                    yield [code.replace(call, text)]


@mutation("ML504", word="Parameter", example=NET)
def move_parameter_to_gpu(code):
    for call in _trained_parameters(code):
        if mentions(call, r"\(torch\.(zeros|ones|randn?|empty)\(") and not mentions(
            call, "device|cuda"
        ):
            yield [code.replace(call, f"{code.source(call)}.cuda()")]


def _freezing_loops(code):
    for loop in code.nodes(ast.For):
        freeze = f"{spelled(loop.target)}.requires_grad = False"
        if called(loop.iter) == "parameters" and list(map(spelled, loop.body)) == [freeze]:
            yield loop


@mutation("ML505", word="requires_grad", example=NET)
def freeze_the_module(code):
    for loop in _freezing_loops(code):
        yield [code.replace(loop, f"{receiver(loop.iter)}.requires_grad = False")]


@mutation("ML505", word="requires_grad", example=NET)
def misspell_freeze(code):
    for loop in _freezing_loops(code):
        yield [code.replace(loop.body[0], f"{spelled(loop.target)}.require_grad = False")]


@mutation("ML507", word="range", example=NET)
def multiply_layer(code):
    for built in code.nodes(ast.ListComp):
        [loop, *more] = built.generators
        is_count = called(loop.iter) == "range" and len(loop.iter.args) == 1
        if is_count and not more and not loop.ifs and _has_weights(code, built.elt):
            count = spelled(loop.iter.args[0])
            if count != "1" and not mentions(built.elt, rf"\b{re.escape(spelled(loop.target))}\b"):
                yield [code.replace(built, f"([{spelled(built.elt)}] * ({count}))")]


@mutation("ML508", word="forward", example=NET)
def build_layer_in_forward(code):
    for call, built, init in _layers_in_forward(code):
        local = {each.id for each in within(init, ast.Name) if isinstance(each.ctx, ast.Store)}
        local |= {each.arg for each in within(init.args, ast.arg)}
        if not {each.id for each in within(built, ast.Name)} & (local - {"self"}):
            yield [code.replace(call.func, spelled(built)), code.remove(code.parent(built))]


@mutation("ML509", word="torch", example=NET)
def drop_argument_name(code):
    # The keyword, and how many positional arguments leave it in another parameter's place.
    slips = {
        "torch.nn.LeakyReLU": ("inplace", 0),
        "torch.nn.Dropout": ("inplace", 0),
        "torch.nn.functional.dropout": ("training", 1),
        **{f"torch.nn.BatchNorm{n}d": ("momentum", 1) for n in (1, 2, 3)},
    }
    for call in code.calls(*(name.rpartition(".")[2] for name in slips)):
        name, position = slips.get(code.callee(call), ("", 0))
        if [each.arg for each in call.keywords] == [name] and len(call.args) == position:
            yield [code.replace(call.keywords[0], spelled(call.keywords[0].value))]


@mutation("ML510", word="torch", example=NET)
def join_contexts_with_and(code):
    for block in code.nodes(ast.With):
        contexts = [each.context_expr for each in block.items if not each.optional_vars]
        if len(contexts) == len(block.items) == 2 and all(map(called, contexts)):
            first, second = (code.replace(each, "") for each in contexts)
            if contexts[0].end_lineno == contexts[1].lineno:
                yield [first._replace(start=first.end, end=second.start, text=" and ")]
