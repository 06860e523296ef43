"""What a training loop does around its step: modes, accumulation, schedulers and ranks."""

import ast

from tests.recall.code import LOOPS, called, keyword, mentions, receiver, spelled, within
from tests.recall.registry import mutation

EPOCHS = """
import torch
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, DistributedSampler
def train(data, val_loader):
    model = nn.Sequential(nn.Linear(1, 1), nn.Dropout())
    model = DistributedDataParallel(model)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 3)
    sampler = DistributedSampler(data)
    loader = DataLoader(data, sampler=sampler)
    for epoch in range(9):
        sampler.set_epoch(epoch)
        model.train()
        for x in loader:
            optimizer.zero_grad()
            loss = model(x).sum()
            loss.backward()
            optimizer.step()
        scheduler.step()
        model.eval()
        print(sum(model(x).sum().item() for x in val_loader))
"""


def _statements(code, name):
    """The statements that are just a method call of this name."""
    calls = (each for each in code.calls(name) if receiver(each))
    return [code.parent(each) for each in calls if isinstance(code.parent(each), ast.Expr)]


def _switches(code, name):
    return [each for each in _statements(code, name) if not each.value.args]


def _trains_and_evaluates(code):
    """A file with one model, which it switches both ways. Its layers may not be modal."""
    models = {receiver(e.value) for name in ("train", "eval") for e in _switches(code, name)}
    is_both = _switches(code, "train") and _switches(code, "eval")
    return is_both and len(models) == 1 and code.calls("backward")


@mutation("ML514", word=".train()", example=EPOCHS)
def hoist_train_call(code):
    """Out of a loop that trains and then calls `eval()`."""
    for switch in _switches(code, "train") if _trains_and_evaluates(code) else ():
        loop = code.parent(switch)
        is_only = isinstance(loop, LOOPS) and len(code.calls("train", inside=loop)) == 1
        if is_only and code.calls("backward", inside=loop) and code.calls("eval", inside=loop):
            yield [code.insert_before(loop, code.source(switch)), code.remove(switch)]


@mutation("ML515", word=".eval()", example=EPOCHS)
def drop_eval_calls(code):
    switches = _switches(code, "eval")
    if _trains_and_evaluates(code) and any(_is_run_after(code, each) for each in switches):
        yield [code.remove(each) for each in switches]


def _is_run_after(code, switch):
    """A helper elsewhere that is given the model may call `eval()` itself, or never run it."""
    calls = (c for c in within(code.scope(switch), ast.Call) if c.lineno > switch.lineno)
    return any(spelled(each.func) == receiver(switch.value) for each in calls)


@mutation("ML517", word="zero_grad", example=EPOCHS)
def zero_before_step(code):
    for zero in _statements(code, "zero_grad"):
        later = [each for each in code.block(zero) if each.lineno > zero.lineno]
        calls = [each.value for each in later if isinstance(each, ast.Expr)]
        own = [c for c in calls if called(c) == "step" and receiver(c) == receiver(zero.value)]
        if own and any(called(c) == "backward" and c.lineno < own[0].lineno for c in calls):
            yield [code.remove(zero), code.insert_before(code.parent(own[0]), code.source(zero))]


@mutation("ML518", word="lr_scheduler", example=EPOCHS)
def drop_scheduler_step(code):
    for _, name, value in code.assignments():
        steps = [each for each in _statements(code, "step") if receiver(each.value) == name]
        if steps and code.callee(value).startswith("torch.optim.lr_scheduler."):
            yield [code.remove(each) for each in steps]


@mutation("ML519", word="set_epoch", example=EPOCHS)
def drop_set_epoch(code):
    told = [each for each in _statements(code, "set_epoch") if mentions(each, "sampler")]
    flags = [keyword(each, "shuffle") for each in code.calls("DistributedSampler")]
    if told and any(not flag or spelled(flag.value) == "True" for flag in flags):
        yield [code.remove(each) for each in told]


@mutation("ML520", word="DistributedDataParallel", example=EPOCHS)
def call_inner_module(code):
    for _, name, value in code.assignments():
        if code.callee(value).endswith(".DistributedDataParallel"):
            loops = [each for each in code.nodes(LOOPS) if code.calls("backward", inside=each)]
            calls = {c for loop in loops for c in within(loop, ast.Call) if spelled(c.func) == name}
            if calls:
                yield [code.replace(each.func, f"{name}.module") for each in calls]
