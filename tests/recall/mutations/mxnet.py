"""Hybrid blocks."""

import ast

from tests.recall.code import FUNCTIONS, parameters, receiver, spelled, within
from tests.recall.registry import mutation

BLOCK = """
import mxnet as mx
class Block(mx.gluon.HybridBlock):
    def hybrid_forward(self, F, x):
        x = x + 1
        return F.relu(x)
"""


def _on_graph_input(code, kind):
    """Each node of a kind that `hybrid_forward` always runs, with the name of its first input."""
    for function in code.nodes(FUNCTIONS):
        if function.name == "hybrid_forward" and len(names := parameters(function)) > 2:
            for node in within(function, kind):
                if not code.around(node, ast.If | ast.IfExp):
                    yield node, names[2]


@mutation("ML403", word="hybrid_forward", example=BLOCK)
def call_nd_for_f(code):
    if "import mxnet as mx" in code.text:
        for call, name in _on_graph_input(code, ast.Call):
            if receiver(call) == "F" and name in map(spelled, call.args):
                yield [code.replace(call.func.value, "mx.nd")]


@mutation("ML403", word="hybrid_forward", example=BLOCK)
def add_in_place(code):
    for statement, name in _on_graph_input(code, ast.Assign):
        value = statement.value
        is_sum = isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add)
        if is_sum and spelled(statement.targets[0]) == spelled(value.left) == name:
            yield [code.replace(statement, f"{name} += {spelled(value.right)}")]
