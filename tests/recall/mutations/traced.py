"""Traced code."""

import ast

from tests.recall.code import FUNCTIONS, LOOPS, called, mentions, spelled, within
from tests.recall.registry import mutation

DRAWS = (
    "jax.random.normal",
    "jax.random.uniform",
    "jax.random.bernoulli",
    "jax.random.categorical",
)
KEYS = """
import jax
def walk(key, x):
    first, second = jax.random.split(key)
    x = jax.random.normal(first) + jax.random.uniform(second)
    for _ in range(3):
        key, sub = jax.random.split(key)
        x = x.at[0].add(jax.random.normal(sub))
    return x
"""
GRAPH = """
import tensorflow as tf
class Model:
    @tf.function
    def step(self, x):
        return x * self.gain + tf.random.uniform([])
data = tf.data.Dataset.range(8)
data = data.shuffle(8)
"""
CHECKPOINT = """
from torch.utils.checkpoint import checkpoint
def run(x, layers):
    for layer in layers:
        x = checkpoint(layer, x)
    return x
"""


def _compiled(code):
    """The functions under a decorator that traces them."""
    functions = code.nodes(ast.FunctionDef)
    pattern = r"\b(tf\.function|jax\.jit|jax\.pmap)\b|^jit$|\(jit\b"
    return [f for f in functions if any(mentions(each, pattern) for each in f.decorator_list)]


@mutation("ML601", word="random", example=KEYS)
def draw_twice_from_one_key(code):
    for statement, _, value in code.assignments():
        for call in within(value, ast.Call):
            if code.callee(call) in DRAWS and call.args and isinstance(call.args[0], ast.Name):
                yield [code.insert_before(statement, f"other = {code.source(call)}")]


@mutation("ML602", word="split", example=KEYS)
def drop_the_new_key(code):
    for statement, _, value in code.assignments():
        target, loops = statement.targets[0], code.around(statement, LOOPS)
        if code.callee(value) != "jax.random.split" or not isinstance(target, ast.Tuple):
            continue
        if not value.args or not loops or code.scope(loops[0]) is not code.scope(statement):
            continue
        key = spelled(value.args[0])
        stores = [n for n in within(loops[0], ast.Name) if isinstance(n.ctx, ast.Store)]
        if [n for n in stores if n.id == key] == [target.elts[0]]:
            yield [code.replace(target.elts[0], "_")]


@mutation("ML603", word="return", example=GRAPH)
def scale_by_a_host_draw(code):
    for function in _compiled(code):
        last = function.body[-1]
        if isinstance(last, ast.Return) and isinstance(last.value, ast.Name | ast.BinOp):
            draw = f"({code.source(last.value)}) * host_uniform(0.5, 1.5)"
            imported = code.insert_before(last, "from random import uniform as host_uniform")
            yield [imported, code.replace(last.value, draw)]


@mutation("ML604", word="self", example=GRAPH)
def anneal_a_captured_attribute(code):
    for method in _compiled(code):
        is_captured = any(
            mentions(d, r"tf\.function|static\w+=\(?0") for d in method.decorator_list
        )
        factors = [side for op in within(method, ast.BinOp) for side in (op.left, op.right)]
        own = [f for f in factors if isinstance(f, ast.Attribute) and spelled(f.value) == "self"]
        if is_captured and own and isinstance(code.parent(method), ast.ClassDef):
            yield [code.insert_after(method, f"def anneal(self): {spelled(own[0])} *= 0.5")]


@mutation("ML605", word="self", example=GRAPH)
def count_calls_under_a_trace(code):
    for method in _compiled(code):
        is_captured = any(
            mentions(d, r"tf\.function|static\w+=\(?0") for d in method.decorator_list
        )
        is_method = isinstance(code.parent(method), ast.ClassDef)
        if is_captured and is_method and not isinstance(method.body[-1], FUNCTIONS):
            yield [code.insert_before(method.body[-1], "self.calls_made += 1")]


@mutation("ML606", word="=", example=GRAPH)
def drop_an_updated_copy(code):
    for statement, target, value in code.assignments():
        text = spelled(value)
        is_array = text.startswith(f"{target}.at[") and called(value) in ("set", "add")
        is_dataset = text.startswith(f"{target}.") and called(value) in ("shuffle", "batch", "map")
        is_state = text.startswith(f"{target}.apply_gradients(grads=")
        if is_array or is_state or (is_dataset and "tensorflow" in code.text):
            yield [code.replace(statement, f"({code.source(value)})")]


@mutation("ML607", word="checkpoint", example=CHECKPOINT)
def checkpoint_a_lambda(code):
    for call in code.calls("checkpoint"):
        loops = code.around(call, ast.For)
        if not loops or not call.args or not isinstance(call.args[0], ast.Name):
            continue
        if call.args[0].id in [each.id for each in within(loops[0].target, ast.Name)]:
            yield [code.replace(call.args[0], f"lambda *given: {call.args[0].id}(*given)")]


EXPORT = """
import torch
model = torch.nn.Sequential(torch.nn.Dropout(0.5))
model.eval()
torch.jit.trace(model, torch.ones(2)).save("model.pt")
"""


@mutation("ML608", word="jit.trace", example=EXPORT)
def drop_eval_before_tracing(code):
    for call in code.calls("trace"):
        if code.callee(call) == "torch.jit.trace" and call.args:
            switches = code.calls("eval", inside=code.scope(call))
            own = [
                code.parent(s) for s in switches if spelled(s.func.value) == spelled(call.args[0])
            ]
            if len(own) == 1 and isinstance(own[0], ast.Expr):
                yield [code.remove(own[0])]
