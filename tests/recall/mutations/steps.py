"""The order of a training step."""

import ast

from tests.recall.code import LOOPS, called, mentions, receiver, spelled, within
from tests.recall.registry import mutation

CLIPS = ("clip_grad_norm_", "clip_grad_value_", "clip_grad_norm")
LOOP = """
import torch
def train(model, loader):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for x in loader:
        optimizer.zero_grad()
        model(x).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
"""
SCALED_LOOP = """
import torch
def train(model, loader, optimizer):
    scaler = torch.amp.GradScaler()
    for x in loader:
        optimizer.zero_grad()
        scaler.scale(model(x).sum()).backward()
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        scaler.step(optimizer)
        scaler.update()
"""


def _stepped(step):
    """What `optimizer.step()` or `scaler.step(optimizer)` steps."""
    return spelled(step.args[0]) if step.args and "scaler" in receiver(step) else receiver(step)


def _is_new_for_each_step(code, step):
    loops = [each for each in code.around(step, LOOPS) if code.scope(each) is code.scope(step)]
    repeated = [*loops, code.scope(step)][0]
    return any(target == _stepped(step) for _, target, _ in code.assignments(repeated))


@mutation("ML511", word="zero_grad", example=LOOP)
def drop_zero_grad(code):
    clears, steps = code.calls("zero_grad"), code.calls("step")
    # A clear of anything that is not stepped, such as the model, may cover the same weights.
    if {receiver(each) for each in clears} - {_stepped(each) for each in steps}:
        return
    if mentions(code.tree, r"\.grad = |\.grad(\.data)?\.zero_|deepspeed|def zero_grad"):
        return
    for step in steps:
        scope = code.scope(step)
        own = [each for each in clears if receiver(each) == _stepped(step)]
        is_here = any(code.scope(each) is scope for each in own)
        if not is_here or not code.calls("backward", inside=scope):
            continue
        parents = [code.parent(each) for each in own]
        if all(isinstance(p, ast.Expr) for p in parents) and not _is_new_for_each_step(code, step):
            yield [code.remove(each) for each in parents]


def _clipped_steps(code):
    """Each (backward, clip, step) that are statements of one block, in that order."""
    for call in code.calls(*CLIPS):
        clip = code.parent(call)
        if not isinstance(clip, ast.Expr):
            continue
        holder = code.parent(clip)
        if isinstance(holder, ast.If) and holder.body == [clip] and not holder.orelse:
            clip = holder
        block = code.block(clip)
        plain = [each for each in block if isinstance(each, ast.Expr)]
        backwards = [e for e in plain if called(e.value) == "backward" and e.lineno < clip.lineno]
        steps = [e for e in plain if called(e.value) == "step" and e.lineno > clip.lineno]
        steps = [each for each in steps if "sched" not in receiver(each.value)]
        if len(backwards) == len(steps) == 1:
            yield backwards[0], clip, steps[0]


@mutation("ML506", word="clip_grad", example=LOOP)
def clip_before_backward(code):
    for backward, clip, _ in _clipped_steps(code):
        yield [code.remove(clip), code.insert_before(backward, code.source(clip))]


@mutation("ML506", word="clip_grad", example=LOOP)
def clip_after_step(code):
    for _, clip, step in _clipped_steps(code):
        yield [code.remove(clip), code.insert_after(step, code.source(clip))]


@mutation("ML506", word="unscale_", example=SCALED_LOOP)
def drop_unscale(code):
    for call in code.calls("unscale_"):
        unscale = code.parent(call)
        if not isinstance(unscale, ast.Expr):
            continue
        later = [each for each in code.block(unscale) if each.lineno > unscale.lineno]
        names = [called(call) for each in later for call in within(each, ast.Call)]
        if set(names) & set(CLIPS) and "unscale_" not in names:
            yield [code.remove(unscale)]
