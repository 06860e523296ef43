"""Facts about MXNet 1.9.1. The proofs run those that decide a finding."""

import re
from functools import cache


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SYMBOL_API = "mxnet.symbol"  # what `F` is in a hybridized block
NDARRAY_API = "mxnet.ndarray"
LAYERS = "mxnet.gluon.nn"
PARAMETER = "mxnet.gluon.Parameter"

# From this many gradients of one value on, MXNet chains them with control dependencies.
CHAINED_FROM = 8

ADDS = _names("elemwise_add __add__")
# Their backward pass has a node for each operand, where other operators have one for all.
SEPARATE_GRADIENTS = _names("add_n ElementWiseSum")
NO_GRADIENT = _names(
    """BlockGrad stop_gradient argmax argmin argsort topk one_hot zeros_like ones_like shape_array
    size_array round rint floor ceil fix trunc logical_not broadcast_equal broadcast_not_equal
    broadcast_greater broadcast_greater_equal broadcast_lesser broadcast_lesser_equal
    broadcast_logical_and broadcast_logical_or broadcast_logical_xor contrib.arange_like
    random.normal_like random.uniform_like"""
)
OPERAND_WITHOUT_GRADIENT = {"where": 0, "broadcast_like": 1, "reshape_like": 1, "gather_nd": 1}
FIRST_OPERANDS = ("condition", "data", "lhs")

# Other operators become one node when they are applied twice to the same arguments.
NEVER_MERGED = re.compile("BatchNorm|InstanceNorm|Dropout|Custom|random|sample|shuffle")
LAYERS_WITHOUT_WEIGHTS = re.compile(r"Activation|LeakyReLU|[GS]?ELU|Swish|Flatten|\w+Pool\dD")
SEQUENCES = _names("HybridSequential Sequential")
CONCURRENTS = _names("HybridConcurrent Concurrent")

SPLITS = _names("split SliceChannel")
CONTROL_FLOW = _names("contrib.foreach contrib.while_loop contrib.cond")
# The first argument of any other operator is a tensor.
TAKES_A_NUMBER_FIRST = re.compile(
    r"zeros$|ones$|full|arange|eye|linspace|maximum|minimum|pow|hypot|random|var$|Variable|Group"
)
TAKES_ONLY_TENSORS = re.compile("broadcast_|elemwise_|concat|stack|add_n|dot|batch_dot|where")

TENSOR_METHODS = _names(
    """__add__ abs argmax argmin argsort astype broadcast_axes broadcast_like broadcast_to cbrt ceil
    clip cos depth_to_space diag exp expand_dims expm1 fix flatten flip floor log log10 log1p log2
    log_softmax max mean min nanprod nansum norm one_hot ones_like pad pick prod reciprocal relu
    repeat reshape reshape_like rint round rsqrt shape_array sigmoid sign sin size_array slice
    slice_axis slice_like softmax softmin space_to_depth split sqrt square squeeze sum swapaxes take
    tanh tile topk transpose trunc zeros_like"""
)
LIST_METHODS = _names("append clear count extend index insert pop remove reverse")

# What an NDArray has and a Symbol has not.
EAGER_ATTRIBUTES = _names("shape ndim size dtype stype context ctx grad T")
EAGER_METHODS = _names(
    "asnumpy asscalar detach copy copyto as_in_context attach_grad backward wait_to_read tostype"
)
EAGER_OPERATORS = {"Add": "+=", "Subtract": "-=", "Multiply": "*=", "Divide": "/="}
# What `mxnet.ndarray` has and `mxnet.symbol` has not.
EAGER_FUNCTIONS = _names(
    """add array concatenate divide empty equal greater greater_equal lesser lesser_equal
    logical_and logical_or logical_xor modulo moveaxis multiply not_equal subtract true_divide
    contrib.isfinite contrib.isinf contrib.isnan"""
)

_SPELLINGS = (
    # In a snippet with no imports, the core takes these for torch's.
    (r"^torch\.nn\.functional\b", SYMBOL_API),
    (r"^torch\.nn\b", LAYERS),
    (r"^\?\.(?=HybridSequential$|Dense$|Conv\dD$|BatchNorm$)", f"{LAYERS}."),
    (r"^\?\.(?=(operator|itertools)\b)", ""),
    (r"^\?\.NDArray$", f"{NDARRAY_API}.NDArray"),
    (r"^\?\.sym$", SYMBOL_API),
    (r"^mxnet\.(nd|ndarray)(\.ndarray|\.op)?\b", NDARRAY_API),
    (r"^mxnet\.(sym|symbol)(\.symbol|\.op)?\b", SYMBOL_API),
    (r"^mxnet\.gluon(\.contrib)?\.nn(\.\w+_layers)?\b", LAYERS),
    (r"^mxnet\.gluon\.(parameter\.)?Constant$", PARAMETER),
)


@cache
def spelling(name: str) -> str:
    """The one spelling of a qualified name that these tables use."""
    for pattern, replacement in _SPELLINGS:
        name = re.sub(pattern, replacement, name)
    return name


def inside(name: str, package: str) -> str:
    """`b.c` for `a.b.c` and `a`, else ""."""
    return name[len(package) + 1 :] if name.startswith(f"{package}.") else ""
