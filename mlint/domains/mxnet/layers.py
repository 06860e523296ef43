"""Making Gluon's layers and containers, and applying any block to graph values."""

from __future__ import annotations

from contextlib import suppress

from mlint.domains.mxnet import calls, objects, tensors
from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import Raised, Reach, Run
from mlint.domains.mxnet.values import Call, Instance, Kind, Layer, Symbol, Unknown, Value, key_of

_MAX_NESTED_BLOCKS = 4


def make(name: str, call: Call) -> Value:
    """`nn.name(...)`."""
    if name in facts.SEQUENCES or name in facts.CONCURRENTS:
        return Instance(container=name)
    if not name[0].isupper() or "." in name or name.endswith(("Lambda", "Block")):
        return Unknown()
    if facts.LAYERS_WITHOUT_WEIGHTS.fullmatch(name):
        return Layer(behaviour=(name, key_of(call.args), key_of(call.keywords)))
    return Layer(behaviour=None if facts.NEVER_MERGED.search(name) else object())


def apply(run: Run, block: Instance | Unknown, call: Call) -> Value:
    if isinstance(block, Unknown) and block.is_member:
        return tensors.black_box(run, call, Kind.DERIVED)
    if isinstance(block, Instance) and objects.method_of(block, "__call__"):
        return calls.call(run, objects.attribute(run, call.node, block, "__call__"), call)
    if run.loops and not run.child:
        run.layer_inputs += [run.use(value, call.node) for value in call.symbols]
    output = _output(run, block, call, _MAX_NESTED_BLOCKS)
    if isinstance(output, Symbol) and not isinstance(block, Layer):
        run.child_inputs[output] = call.symbols[0]
    return output


def _output(run: Run, block: Value, call: Call, depth: int) -> Value:
    if isinstance(block, Layer):
        tensors.prove_tensor(call.get(0))
        uses = [run.use(value, call.node) for value in call.symbols]
        key = block.behaviour and (block.behaviour, *call.symbols)
        return tensors.node(run, uses, Kind.TENSOR, key)
    if isinstance(block, Instance) and depth:
        if objects.method_of(block, "hybrid_forward"):
            tensors.refuse_arrays(run, call.values, call.node)
            if run.options.reach >= Reach.CHILDREN:
                with suppress(Raised):
                    return _inside(run, block, call)
        elif block.container and isinstance(held := objects.children(run, block), list) and held:
            return _container(run, block.container, held, call, depth - 1)
    return tensors.black_box(run, call, Kind.GRAPH)


def _container(run: Run, name: str, held: list[Value], call: Call, depth: int) -> Value:
    if name in facts.CONCURRENTS:
        outputs = [_output(run, child, call, depth) for child in held]
        return tensors.operator(run, "concat", Call(call.node, outputs))
    for child in held:
        call = Call(call.node, [_output(run, child, call, depth)])
    return call.args[0]


def _inside(run: Run, block: Instance, call: Call) -> Value:
    """A child that uses its input twice, or adds it back, changes its parent's graph."""
    with run.within(child=run.child or call, stand_in=run.stand_in or call.node):
        forward = objects.attribute(run, call.node, block, "hybrid_forward")
        args = [run.outside(facts.SYMBOL_API), *call.args]
        result = calls.call(run, forward, Call(call.node, args, weights_of(block)))
    is_traced = isinstance(result, Symbol | list | tuple)
    return result if is_traced else tensors.black_box(run, call, Kind.GRAPH)


def weights_of(block: Instance) -> dict[str, Symbol]:
    """Gluon passes these to `hybrid_forward` by name."""
    return {
        name: block.part(("weight", name), lambda: Symbol(Kind.TENSOR))
        for name, value in block.attributes.items()
        if isinstance(value, Unknown) and value.name == facts.PARAMETER
    }
