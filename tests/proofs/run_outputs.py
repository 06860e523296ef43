"""Runs on torch: executes the tables of losses, gradients and axes that come on standard input.

It prints each entry that does not behave as its table says. A function that torch does not have
under one of the three spellings in a table is passed over, but one of them must exist. So are
`cuda`, which needs a GPU, and the entries of TensorFlow and Keras, which run elsewhere.
"""

import builtins
import inspect
import json
import operator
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
    **dict.fromkeys(["Add", "Subtract", "Multiply", "Divide"], (OTHER[0],)),
    **dict.fromkeys(["swapaxes_", "transpose_"], (0, 1)),
    **dict.fromkeys(["resize_", "unsqueeze_", "[]"], (1,)),
    **dict.fromkeys(["movedim", "moveaxis", "swapaxes", "transpose"], (0, 1)),
    **dict.fromkeys(["to", "type"], (torch.float64,)),
    **dict.fromkeys(["max", "min", "topk"], (1,)),
    **dict.fromkeys(["new_zeros", "new_ones"], (3,)),
    "astype": (float,),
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
# Operators, attributes, and what takes or gives an array.
SPECIAL = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": operator.truediv,
    "MatrixMultiply": operator.matmul,
    "Minus": operator.neg,
    "Comparison": lambda x: x > 0,
    "[]": operator.getitem,
    ".T": operator.attrgetter("T"),
    ".data": operator.attrgetter("data"),
    ".astype": lambda x, dtype: x.numpy().astype(dtype),
    ".copy": lambda x: x.numpy().copy(),
    "torch.from_numpy": lambda x: torch.from_numpy(x.numpy()),
}


def resolved(name):
    root, *path = name.split(".")
    if name in SPECIAL or not path:
        return SPECIAL.get(name) or getattr(builtins, name)
    start = {"": torch.Tensor, "torch": torch, "numpy": np}[root]
    return reduce(lambda holder, word: getattr(holder, word, None), path, start)


def applied(name, x):
    word, function = name.rpartition(".")[2], resolved(name)
    if name.startswith("torch.nn.") and word[0].isupper():
        rank = int(word[-2]) + 2 if word[-2:] in ("2d", "3d") else 3
        x = x[(..., *[None] * (rank - 3))].expand(*x.shape, *[2] * (rank - 3))
        stem = word if word == "Softmax2d" else word.removesuffix(f"{rank - 2}d")
        return x, function(*BUILT_WITH.get(stem, ()))(x)
    if name.startswith("numpy."):
        given = ARGUMENTS["permute" if word == "transpose" else word]
        return x, torch.from_numpy(function(x.numpy(), *given))
    x = x[0] if word in ("t", "t_") else x
    return x, function(x, *ARGUMENTS.get(word, ()))


def check(table, holds):
    names = [n for n in TABLES[table] if not n.startswith(("keras", "tensorflow"))]
    names = [name for name in names if not name.endswith(".cuda")]
    found = [name for name in names if callable(resolved(name))]
    words = {name.rpartition(".")[2] for name in found}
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
    if "." not in name:
        return isinstance(resolved(name)(x if name == "len" else len(x)), int | range)
    if name.startswith(".") or name.endswith("_like"):
        return not getattr(output(name, x), "requires_grad", False)
    return not resolved(name)(*(((2,), 1.0) if name == "torch.full" else (len(x),))).requires_grad


def cost(name, prediction):
    """Of a prediction of the identity matrix."""
    function, target = resolved(name), torch.eye(3)
    is_indexed = "nll" in name.lower()
    loss = function() if isinstance(function, type) else function
    target = target.argmax(1) if is_indexed else target
    assert loss(prediction, target) == loss(input=prediction, target=target)
    return loss(prediction, target).item()


def wants_logits(name):
    sure = 200 * torch.eye(3) - 100
    is_placed = TABLES["WANTS_LOGITS"][name] == [0, "input"]
    return is_placed and cost(name, sure) < 1e-6 and cost(name, sure.sigmoid()) > 0.5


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


def stacks_its_layer(name):
    """It takes the batch where its layer does, and its input under one of the keywords."""
    cls, is_decoder = resolved(name), "Decoder" in name
    layer = resolved(f"{name}Layer")(4, 4, batch_first=True)
    stack, x = cls(**{TABLES["LAYER_STACKS"][name]: layer}, num_layers=2).eval(), OTHER[..., :4]
    both, alone = (stack(*[each] * (1 + is_decoder)) for each in (x, x[1:]))
    return len(cls(layer, 2).layers) == 2 and torch.allclose(both[1], alone[0], atol=1e-4)


def takes_a_sequence_keyword(name):
    first = list(inspect.signature(resolved(name).forward).parameters)[1]
    return first in TABLES["SEQUENCE_KEYWORDS"]


def reads_in_order(name):
    """A step depends on the earlier ones, and not on the later."""
    layer, x = resolved(name)(6, 3), OTHER
    whole, first, second = (layer(each)[0] for each in (x, x[:1], x[1:]))
    return torch.allclose(whole[:1], first, atol=1e-5) and not torch.allclose(whole[1:], second)


def sizes_last_axis(name):
    position, keyword = TABLES["LAST_AXIS_LAYERS"][name]
    ahead = [6] * position
    built = resolved(name)(*ahead, 5), resolved(name)(*ahead, **{keyword: 5})
    return all(layer(OTHER).shape == (2, 4, 5) for layer in built)


def turned(name):
    is_permuted = name in TABLES["PERMUTATIONS"]
    return torch.equal(output(name, OTHER), OTHER.permute((2, 0, 1) if is_permuted else (1, 0, 2)))


def changes_own_axes(name):
    given, result = applied(name, torch.rand(2, 1, 6))
    return result is given and given.shape not in ((2, 1, 6), (1, 6))


def makes_its_sizes(name):
    given = [(2, 1)] if name.startswith("numpy") and "random" not in name else [2, 1]
    return resolved(name)(*given).shape == (2, 1)


def selects(name):
    values, indices = output(name, OTHER)
    return values.shape == (2, 6) and torch.equal(OTHER.gather(1, indices[:, None])[:, 0], values)


def ignores_its_arguments(word):
    """No gradient goes to a tensor among them."""
    x, other = (torch.rand(SHAPE, requires_grad=True) for _ in range(2))
    given = [other if each is OTHER else each for each in ARGUMENTS.get(word[1:], ())]
    resolved(word)(x, *given).square().sum().backward()
    return x.grad is not None and other.grad is None


def keeps_terms(name):
    """What it makes of a sum is the sum of what it makes of each term."""

    def of(x):
        return resolved(name)(list(x)) if name in ("sum", "torch.stack") else output(name, x)

    one, other = torch.rand(SHAPE), torch.rand(SHAPE)
    return torch.allclose(of(one + other), of(one) + of(other))


def is_no_data(word):
    return not isinstance(getattr(torch.rand(2, requires_grad=True), word), torch.Tensor)


def is_a_setting(keyword):
    x = torch.rand(2, 2)
    function, value = {
        "axis": (torch.sum, 0),
        "device": (torch.zeros_like, "cpu"),
        "dim": (torch.sum, 0),
        "dtype": (torch.sum, torch.float64),
        "p": (torch.norm, 1),
        "reduction": (lambda x, **given: nn.functional.l1_loss(x, x, **given), "sum"),
        "requires_grad": (torch.zeros_like, True),
    }[keyword]
    return isinstance(function(x, **{keyword: value}), torch.Tensor)


def turns_gradients_off(name):
    x = torch.rand(2, requires_grad=True)
    with resolved(name)():
        return not (2 * x).requires_grad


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
check("BATCHED_PRODUCTS", lambda name: resolved(name)(OTHER.mT, OTHER).shape == (2, 6, 6))
check("SELECTIONS", selects)
check("FACTORIES", makes_its_sizes)
check("LAST_AXIS_LAYERS", sizes_last_axis)
check("RECURRENT_LAYERS", reads_in_order)
check("LAYER_STACKS", stacks_its_layer)
check("LAYER_STACKS", takes_a_sequence_keyword)
check("SEQUENCE_LAYERS", takes_a_sequence_keyword)
check("UNARY_METHODS", ignores_its_arguments)
check("KEEPS_TERMS", keeps_terms)
check("TOTALS", keeps_terms)
check("WITHOUT_GRADIENTS", turns_gradients_off)
check("CROSS_ENTROPIES", lambda name: cost(name, torch.zeros(3, 3)) == torch.tensor(3.0).log())
check("LIKELIHOODS", lambda name: cost(name, -2 * torch.eye(3)) == 2)
assert all(changes_own_axes(f".{word}") for word in TABLES["IN_PLACE"])
assert all(map(is_no_data, TABLES["SIZE_ATTRIBUTES"]))
assert all(map(is_a_setting, TABLES["SETTINGS"]))
check("SEQUENCE_LAYERS", mixes_axis_0_unless_batch_first)
for each in ("PERMUTATIONS", "SWAPS", "MOVES_AXIS"):
    check(each, turned)
for each in ("CONVOLUTIONS", "RESAMPLINGS", "ADAPTIVE_POOLS"):
    check(each, sized)
