"""What goes into a loss, the axes of tensors, and flags."""

import ast

from tests.recall.code import called, keyword, mentions, receiver, spelled, within
from tests.recall.registry import mutation

STEP = """
import torch
import torch.nn.functional as F
from torch import nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(4, 4, batch_first=True)
        self.score = nn.Linear(4, 1)
    def forward(self, x):
        b, n, c = x.shape
        out, _ = self.lstm(x)
        weights = F.softmax(self.score(out), dim=1)
        return weights, x.transpose(1, 2).reshape(b, c, n)
def step(model, x, y):
    criterion = nn.CrossEntropyLoss()
    scores = model(x)
    kl_loss = F.kl_div(F.log_softmax(scores, 1), y)
    ce_loss = criterion(scores, y)
    loss = ce_loss + kl_loss
    loss.backward()
"""
FLAG = "import argparse\nargparse.ArgumentParser().add_argument('--amp', action='store_false')\n"
SPLIT = """
from torch.utils.data import random_split
def splits(full):
    train, validation = random_split(full, [8, 2])
    return train, validation
"""
LOGIT_LOSSES = ("CrossEntropyLoss", "BCEWithLogitsLoss")


def _is_torchs(code, call):
    return code.callee(call).startswith("torch.")


@mutation("ML512", word="ntropy", example=STEP)
def softmax_before_cross_entropy(code):
    built = [(name, value) for _, name, value in code.assignments()]
    names = {name for name, value in built if called(value) in LOGIT_LOSSES}
    names -= {name for name, value in built if called(value) not in LOGIT_LOSSES}
    for call in code.nodes(ast.Call):
        is_function = called(call) == "cross_entropy" and _is_torchs(code, call)
        if (is_function or spelled(call.func) in names) and len(call.args) > 1:
            yield [code.replace(call.args[0], f"({code.source(call.args[0])}).softmax(1)")]


@mutation("ML513", word="log_softmax", example=STEP)
def drop_logarithm(code):
    for loss in code.calls("nll_loss", "kl_div"):
        if not loss.args or mentions(loss, "'none'|reduce=False"):
            continue
        given = spelled(loss.args[0])
        values = [v for _, name, v in code.assignments(code.scope(loss)) if name == given]
        for call in values if len(values) == 1 else loss.args[:1]:
            if called(call) == "log_softmax":
                yield [code.replace(call.func, spelled(call.func).replace("log_", ""))]


@mutation("ML516", word="backward", example=STEP)
def term_as_number(code):
    for statement, name, value in code.assignments():
        is_sum = isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add)
        if not is_sum or not mentions(code.scope(statement), rf"\b{name}\.backward\(\)"):
            continue
        terms = [each for each in within(value.right, ast.Name) if "loss" in each.id]
        if name.isidentifier() and len(terms) == 1:
            yield [code.replace(terms[0], f"{terms[0].id}.item()")]


@mutation("ML516", word="backward", example=STEP)
def rewrap_loss(code):
    for call in code.calls("backward"):
        loss, statement = getattr(call.func, "value", None), code.parent(call)
        if isinstance(loss, ast.Name) and "loss" in loss.id and isinstance(statement, ast.Expr):
            yield [
                code.insert_before(statement, f"{loss.id} = {loss.id}.detach().requires_grad_()")
            ]


@mutation("ML521", word="batch_first", example=STEP)
def drop_batch_first(code):
    for call in code.calls("LSTM", "GRU", "RNN", "MultiheadAttention", "TransformerEncoderLayer"):
        flag = keyword(call, "batch_first")
        is_packed = mentions([*code.around(call, ast.ClassDef), code.tree][0], "pack")
        if flag and spelled(flag.value) == "True" and not is_packed and not _gets_state(code, call):
            yield [code.replace(flag.value, "False")]


def _gets_state(code, layer):
    """An RNN that is given a state for the other layout raises, so that bug is not silent."""
    names = {name for _, name, value in code.assignments() if value is layer}
    calls = (each for each in code.nodes(ast.Call) if spelled(each.func) in names)
    return called(layer) in ("LSTM", "GRU", "RNN") and any(len(each.args) > 1 for each in calls)


@mutation("ML522", word="reshape", example=STEP)
def drop_transposition(code):
    for call in code.calls("reshape", "view"):
        moved = getattr(call.func, "value", None)
        moved = moved.func.value if called(moved) == "contiguous" else moved
        is_method = called(moved) in ("permute", "transpose") and not _is_torchs(code, moved)
        if is_method and len(call.args) > 2 and not _is_round_trip(code, moved.func.value, call):
            yield [code.replace(moved, f"({code.source(moved.func.value)})")]


def _is_round_trip(code, split, merge):
    """A channel shuffle without its transposition gives its input back, and mixes nothing."""
    whole = receiver(split) if called(split) in ("reshape", "view") else None
    return any(
        spelled(value) in (f"{whole}.shape", f"{whole}.size()")
        and name == spelled(ast.Tuple(merge.args))
        for _, name, value in code.assignments(code.scope(merge))
    )


@mutation("ML523", word="softmax", example=STEP)
def one_output_before_softmax(code):
    for call in code.calls("softmax", "log_softmax"):
        axis, scores = keyword(call, "dim"), call.args[0] if call.args else None
        layers = [
            v for _, name, v in code.assignments() if name == spelled(getattr(scores, "func", call))
        ]
        if axis and len(layers) == 1 and called(layers[0]) == "Linear" and layers[0].args[1:]:
            yield [code.replace(axis.value, "-1"), code.replace(layers[0].args[1], "1")]


@mutation("ML524", word="random_split", example=SPLIT)
def transform_through_split(code):
    for statement, _, value in code.assignments():
        views = getattr(statement.targets[0], "elts", [])
        if called(value) == "random_split" and len(views) > 1 and "_" not in map(spelled, views):
            yield [code.insert_after(statement, f"{spelled(views[1])}.dataset.transform = plain")]


@mutation("ML525", word="store_false", example=FLAG)
def flag_with_bool_type(code):
    for call in code.calls("add_argument"):
        action = keyword(call, "action")
        if action and spelled(action.value) == "'store_false'" and not keyword(call, "default"):
            yield [code.replace(action, "type=bool, default=True")]
