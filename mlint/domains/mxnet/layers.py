"""Making Gluon's layers and containers, and applying any block to graph values."""

from __future__ import annotations

from contextlib import suppress

from mlint.domains.mxnet import objects, tensors
from mlint.domains.mxnet import operations as facts
from mlint.domains.mxnet.run import Extent, GraphRun, Raised
from mlint.domains.mxnet.values import (
    Certainty,
    GluonLayer,
    GraphNode,
    Traced,
    TracedCall,
    TracedObject,
    Unseen,
    fingerprint,
)

_MAX_NESTED_BLOCKS = 4


def make(name: str, call: TracedCall) -> Traced:
    """`nn.name(...)`."""
    if name in facts.SEQUENCES or name in facts.CONCURRENTS:
        return TracedObject(container=name)
    if not name[0].isupper() or "." in name or name.endswith(("Lambda", "Block")):
        return Unseen()
    if facts.LAYERS_WITHOUT_WEIGHTS.fullmatch(name):
        return GluonLayer(behaviour=(name, fingerprint(call.args), fingerprint(call.keywords)))
    return GluonLayer(behaviour=None if facts.NEVER_MERGED.search(name) else object())


def apply(run: GraphRun, block: TracedObject | Unseen, call: TracedCall) -> Traced:
    if isinstance(block, Unseen) and block.is_member:
        return tensors.black_box(run, call, Certainty.DERIVED)
    if isinstance(block, TracedObject) and objects.method_of(block, "__call__"):
        return run.call(objects.attribute(run, call.node, block, "__call__"), call)
    if run.loops and not run.child:
        run.layer_inputs += [run.use(value, call.node) for value in call.symbols]
    output = _output(run, block, call, _MAX_NESTED_BLOCKS)
    if isinstance(output, GraphNode) and not isinstance(block, GluonLayer):
        run.child_inputs[output] = call.symbols[0]
    return output


def _output(run: GraphRun, block: Traced, call: TracedCall, depth: int) -> Traced:
    if isinstance(block, GluonLayer):
        tensors.prove_tensor(call.get(0))
        uses = [run.use(value, call.node) for value in call.symbols]
        key = block.behaviour and (block.behaviour, *call.symbols)
        return tensors.node(run, uses, Certainty.TENSOR, key)
    if isinstance(block, TracedObject) and depth:
        if objects.method_of(block, "hybrid_forward"):
            tensors.refuse_arrays(run, call.values, call.node)
            if run.options.reach >= Extent.CHILDREN:
                with suppress(Raised):
                    return _inside(run, block, call)
        elif block.container and isinstance(held := objects.children(run, block), list) and held:
            return _container(run, block.container, held, call, depth - 1)
    return tensors.black_box(run, call, Certainty.GRAPH)


def _container(
    run: GraphRun, name: str, held: list[Traced], call: TracedCall, depth: int
) -> Traced:
    if name in facts.CONCURRENTS:
        outputs = [_output(run, child, call, depth) for child in held]
        return tensors.operator(run, "concat", TracedCall(call.node, outputs))
    for child in held:
        call = TracedCall(call.node, [_output(run, child, call, depth)])
    return call.args[0]


def _inside(run: GraphRun, block: TracedObject, call: TracedCall) -> Traced:
    """A child that uses its input twice, or adds it back, changes its parent's graph."""
    with run.within(child=run.child or call, stand_in=run.stand_in or call.node):
        forward = objects.attribute(run, call.node, block, "hybrid_forward")
        args = [run.outside(facts.SYMBOL_API), *call.args]
        result = run.call(forward, TracedCall(call.node, args, weights_of(block)))
    is_traced = isinstance(result, GraphNode | list | tuple)
    return result if is_traced else tensors.black_box(run, call, Certainty.GRAPH)


def weights_of(block: TracedObject) -> dict[str, GraphNode]:
    """Gluon passes these to `hybrid_forward` by name."""
    return {
        name: block.part(("weight", name), lambda: GraphNode(Certainty.TENSOR))
        for name, value in block.attributes.items()
        if isinstance(value, Unseen) and value.name == facts.PARAMETER
    }
