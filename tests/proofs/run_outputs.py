"""Runs on torch: executes the tables of losses, gradients and axes that come on standard input.

It prints each entry that does not behave as its table says. A function that torch does not have
under one of the three spellings in a table is passed over, but one of them must exist.
"""

import inspect
import json
import sys
import warnings
from functools import reduce

import numpy as np
import torch
from torch import nn

warnings.simplefilter("ignore")
TABLES = json.load(sys.stdin)
SHAPE = (2, 4, 6)
OTHER = torch.rand(SHAPE)
ARGUMENTS = {
    **dict.fromkeys(["softmax", "log_softmax", "unsqueeze"], (1,)),
    **dict.fromkeys(["clamp", "clamp_min", "clip", "pow"], (1e-9,)),
    **dict.fromkeys(["expand", "reshape", "view"], (SHAPE,)),
    **dict.fromkeys(["expand_as", "reshape_as", "type_as", "view_as"], (OTHER,)),
    **dict.fromkeys(["add", "sub", "mul", "div"], (OTHER[0],)),
    **dict.fromkeys(["movedim", "moveaxis", "swapaxes", "transpose"], (0, 1)),
    **dict.fromkeys(["to", "type"], (torch.float64,)),
    **dict.fromkeys(["max", "min", "topk"], (1,)),
    **dict.fromkeys(["new_zeros", "new_ones"], (3,)),
    "new_full": ((3,), 1.0),
    "dropout": (0.0, True),
    "index_select": (0, torch.tensor([0])),
    "layer_norm": ((6,),),
    "masked_fill": (OTHER > 0.5, 0.0),
    "masked_select": (OTHER > 0.5,),
    "narrow": (0, 0, 1),
    "permute": ((2, 0, 1),),
    "repeat": (1, 1, 2),
}
BUILT_WITH = {
    **dict.fromkeys(["BatchNorm", "InstanceNorm"], (4,)),
    **dict.fromkeys(["LayerNorm", "RMSNorm"], (6,)),
    **dict.fromkeys(["Softmax", "LogSoftmax"], (1,)),
    "Dropout": (0.0,),
    "GroupNorm": (2, 4),
    "Unflatten": (1, (2, 2)),
}


def resolved(name):
    root, *path = name.split(".")
    start = {"": torch.Tensor, "torch": torch, "numpy": np}.get(root)
    return reduce(lambda holder, word: getattr(holder, word, None), path, start) if path else None


def applied(name, x):
    word, function = name.rpartition(".")[2], resolved(name)
    if name.startswith("torch.nn.") and word[0].isupper():
        rank = int(word[-2]) + 2 if word[-2:] in ("2d", "3d") else 3
        x = x[(..., *[None] * (rank - 3))].expand(*x.shape, *[2] * (rank - 3))
        stem = word if word == "Softmax2d" else word.removesuffix(f"{rank - 2}d")
        return x, function(*BUILT_WITH.get(stem, ()))(x)
    x = x[0] if word == "t" else x
    return x, function(x, *ARGUMENTS.get(word, ()))


def check(table, holds):
    names = [n for n in TABLES[table] if n.startswith((".", "torch.")) and n[-4:] != "cuda"]
    found = [name for name in names if callable(resolved(name))]
    words = {name.rpartition(".")[2] for name in found} | {"T", "data", "astype", "copy"}
    for name in names:
        try:
            is_right = holds(name) if name in found else name.rpartition(".")[2] in words
        except Exception as error:
            is_right, name = False, f"{name} {error!r}"
        if not is_right:
            print(table, name)


def output(name, x=None):
    return applied(name, torch.randn(SHAPE) * 5 if x is None else x)[1]


def is_probability(x):
    return bool(((x >= 0) & (x <= 1)).all())


def keeps_shape(name):
    if name == "torch.from_numpy":
        return torch.from_numpy(OTHER.numpy()).shape == SHAPE
    given, result = applied(name, torch.rand(SHAPE))
    return given.shape == result.shape


def is_cut(name):
    loss = (torch.rand(2, requires_grad=True) * 2).sum()
    if name == ".numpy":
        return isinstance(loss.detach().numpy(), np.ndarray)
    given = [loss] if name.endswith("Tensor") else loss
    return not getattr(resolved(name)(given), "requires_grad", False)


def takes_only_sizes(name):
    x = torch.rand(2, requires_grad=True)
    if name.startswith(".") or name.endswith("_like"):
        return not getattr(output(name, x), "requires_grad", False)
    return not resolved(name)(*(((2,), 1.0) if name == "torch.full" else (len(x),))).requires_grad


def cost(name, prediction):
    """Of a prediction of the identity matrix."""
    function, target = resolved(name), torch.eye(3)
    is_indexed = "nll" in name.lower()
    loss = function() if isinstance(function, type) else function
    return loss(prediction, target.argmax(1) if is_indexed else target).item()


def wants_logits(name):
    sure = 200 * torch.eye(3) - 100
    return cost(name, sure) < 1e-6 and cost(name, sure.sigmoid()) > 0.5


def wants_logarithms(name):
    sure = 100 * torch.eye(3)
    return abs(cost(name, sure.log_softmax(1))) < 1e-6 and cost(name, sure.softmax(1)) < -0.3


def is_unbounded(name):
    word, x = name.rpartition(".")[2], 1000 * torch.randn(4, 4)
    if word == "linear":
        return not is_probability(nn.functional.linear(x, x))
    if word.startswith("Conv"):
        return not is_probability(resolved(name)(4, 4, 1)(x[(..., *[None] * int(word[-2]))]))
    count = {"LazyLinear": 1, "Linear": 2, "Bilinear": 3}[word]
    return not is_probability(resolved(name)(*[4] * count)(*[x] * (1 + (count == 3))))


def sized(name):
    """What a convolution or a pooling makes of a batch of the rank that its table gives."""
    rank = {**TABLES["CONVOLUTIONS"], **TABLES["RESAMPLINGS"], **TABLES["ADAPTIVE_POOLS"]}[
        name
    ] or 4
    function, x = resolved(name), torch.rand(2, 3, *[4] * (rank - 2))
    given = (3, 5, 1) if "Conv" in name else (1,)
    shape = (function(*given)(x) if isinstance(function, type) else function(x, *given)).shape
    is_pooled = "daptive" not in name or set(shape[2:]) == {1}
    return len(shape) == rank and shape[:2] == (2, 5 if "Conv" in name else 3) and is_pooled


def mixes_axis_0_unless_batch_first(name):
    cls, position = resolved(name), TABLES["SEQUENCE_LAYERS"][name]
    order = list(inspect.signature(cls.__init__).parameters)[1:]
    if "args" in order:  # The RNNs take theirs by position.
        middle = {"RNN": (1, "tanh", True)}.get(cls.__name__, (1, True))
        is_placed = cls(4, 4, *middle, True).batch_first and position == 2 + len(middle)
    else:
        is_placed = order[position] == "batch_first"
    count = {"MultiheadAttention": 3, "Transformer": 2, "TransformerDecoderLayer": 2}

    def mixes(**options):
        layer, x = cls(4, 4, **options).eval(), torch.randn(2, 3, 4)
        outputs = [layer(*[each] * count.get(cls.__name__, 1)) for each in (x, x[1:])]
        assert isinstance(outputs[0], tuple) == (name in TABLES["RETURNS_PAIR"])
        both, alone = (each[0] if isinstance(each, tuple) else each for each in outputs)
        return not torch.allclose(both[1], alone[0], atol=1e-4)

    return is_placed and mixes() and not mixes(batch_first=True)


def turned(name):
    return output(name).shape == ((6, 2, 4) if "permute" in name else (4, 2, 6))


torch.manual_seed(0)
check("SOFTMAXES", lambda name: torch.allclose(output(name).sum(1), torch.tensor(1.0)))
check("LOG_SOFTMAXES", lambda name: torch.allclose(output(name).exp().sum(1), torch.tensor(1.0)))
check("SIGMOIDS", lambda name: is_probability(output(name)))
check("KEEPS_SCALE", lambda name: (output(name, torch.full(SHAPE, 0.25)) == 0.25).all())
check("CLAMPS", lambda name: torch.equal(output(name, OTHER), OTHER))
check("RECTIFIERS", lambda name: output(name).min() == 0)
check("JOINS", lambda name: is_probability(resolved(name)([OTHER, OTHER])))
check("LINEAR_LAYERS", is_unbounded)
check("WANTS_LOGITS", wants_logits)
check("WANTS_LOG_PROBABILITIES", wants_logarithms)
check("CUTS", is_cut)
check("WITH_INDICES", lambda name: output(name)[1].dtype == torch.int64)
check("FROM_SIZES", takes_only_sizes)
check("KEEPS_SHAPE", keeps_shape)
check("BROADCASTS", keeps_shape)
check("PRODUCTS", lambda n: resolved(n)(*[torch.eye(2)[(None,) * ("bmm" in n)]] * 2).sum() == 2)
check("RESHAPES", lambda name: torch.equal(output(name, OTHER.flatten()), OTHER))
check("REDUCTIONS", lambda name: resolved(name)(OTHER, 1).shape == (2, 6))
check("FACTORIES", lambda name: resolved(name)(2, 1).shape == (2, 1))
check("SEQUENCE_LAYERS", mixes_axis_0_unless_batch_first)
for each in ("PERMUTATIONS", "SWAPS", "MOVES_AXIS"):
    check(each, turned)
for each in ("CONVOLUTIONS", "RESAMPLINGS", "ADAPTIVE_POOLS"):
    check(each, sized)
