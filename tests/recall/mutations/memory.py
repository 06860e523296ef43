"""Tensors and arrays that share memory."""

import ast
import re

from tests.recall.code import FUNCTIONS, LOOPS, called, mentions, parameters, spelled, within
from tests.recall.registry import mutation

TABLE = """
import numpy as np
import torch
class Table(torch.nn.Module):
    def __init__(self, weights: np.ndarray):
        super().__init__()
        self.weights = torch.nn.Parameter(torch.from_numpy(weights).clone())
        self.steps = torch.nn.Parameter(torch.tensor(np.linspace(0, 1, 5)))
def scaled(image):
    tensor = torch.from_numpy(image)
    tensor = tensor / 255
    return tensor
def masked(image):
    tensor = torch.from_numpy(image).clone()
    tensor[0] = 0
    return tensor
"""
BEST = """
import copy
def fit(model, optimizer, loader):
    for x in loader:
        optimizer.zero_grad()
        loss = model(x).sum()
        loss.backward()
        optimizer.step()
        if loss < 1:
            best = copy.deepcopy(model.state_dict())
    model.load_state_dict(best)
"""
VIEW = r"torch\.from_numpy\((\w+)\)(?:\.detach\(\))?|(\w+)(?:\.detach\(\)|\.cpu\(\))*\.numpy\(\)"


def _is_argument(code, node, name):
    """Whether `name` still holds what the caller passed."""
    scope = code.scope(node)
    if not isinstance(scope, FUNCTIONS) or name not in parameters(scope):
        return False
    stores = [each for each in within(scope, ast.Name) if isinstance(each.ctx, ast.Store)]
    return not any(each.id == name and each.lineno < node.lineno for each in stores)


def _views_argument(code, node, text):
    match = re.fullmatch(VIEW, text)
    return bool(match) and _is_argument(code, node, match[1] or match[2])


def _without_copy(code, node):
    """The same conversion of an argument with its copy left out, or None."""
    text = spelled(node)
    shared = re.sub(r"\.(clone|copy)\(\)", "", text)
    if plain := re.fullmatch(r"torch\.tensor\((\w+)\)", text):
        declared = [each for each in within(code.scope(node), ast.arg) if each.arg == plain[1]]
        if any(mentions(each, r": (np|numpy)\.ndarray$") for each in declared):
            shared = f"torch.from_numpy({plain[1]})"
    return shared if shared != text and _views_argument(code, node, shared) else None


def _registered(code):
    """What is made a Parameter or a buffer of `self`."""
    for _, target, value in code.assignments():
        if target.startswith("self.") and called(value) == "Parameter":
            yield from value.args[:1]
    for call in code.calls("register_buffer"):
        yield from call.args[1:2]


def _next_use(code, statement, name):
    later = [each for each in code.block(statement) if each.lineno > statement.lineno]
    return next((each for each in later if mentions(each, rf"\b{re.escape(name)}\b")), None)


@mutation("ML301", word="torch", example=TABLE)
def store_without_copy(code):
    attributes = [value for _, target, value in code.assignments() if target.startswith("self.")]
    for value in (*_registered(code), *attributes):
        if (shared := _without_copy(code, value)) and shared.startswith("torch."):
            yield [code.replace(value, shared)]


@mutation("ML302", "ML301", word="torch.tensor", example=TABLE)
def register_numpy_memory(code):
    for value in _registered(code):
        if code.callee(value) != "torch.tensor" or value.keywords or len(value.args) != 1:
            continue
        [array] = value.args
        stores = code.assignments(code.scope(value))
        made = [each for _, name, each in stores if name == spelled(array)] or [array]
        makers = r"numpy\.(array|zeros|ones|eye|linspace|arange|load|stack|concatenate)"
        if all(re.fullmatch(makers, code.callee(each)) for each in made):
            yield [code.replace(value.func, "torch.from_numpy")]


@mutation("ML303", word="numpy", example=TABLE)
def write_without_copy(code):
    for statement, name, value in code.assignments():
        if called(value) and (shared := _without_copy(code, value)):
            use = _next_use(code, statement, name)
            if use and re.match(rf"{re.escape(name)}(\[.*\] [-+*/]?| [-+*/])= ", spelled(use)):
                yield [code.replace(value, shared)]


@mutation("ML303", word="numpy", example=TABLE)
def compute_in_place(code):
    for statement, name, value in code.assignments():
        if name.isidentifier() and called(value) and _views_argument(code, value, spelled(value)):
            use = _next_use(code, statement, name)
            if use and (match := re.fullmatch(rf"{name} = {name} ([-+*/]) ([\w.]+)", spelled(use))):
                yield [code.replace(use, f"{name} {match[1]}= {match[2]}")]


@mutation("ML304", word="deepcopy", example=BEST)
def keep_live_state_dict(code):
    for statement, name, value in code.assignments():
        if called(value) != "deepcopy" or not value.args or called(value.args[0]) != "state_dict":
            continue
        is_repeated = code.around(statement, LOOPS) or name.startswith("self.")
        is_restored = mentions(code.tree, rf"(load_state_dict\(|return .*){re.escape(name)}\b")
        if "best" in name and is_repeated and is_restored and not mentions(value, "optim|sched"):
            yield [code.replace(value, code.source(value.args[0]))]
