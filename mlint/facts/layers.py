"""torch's layers: which hold state, and what their positional arguments mean."""

import re
from typing import Literal, NamedTuple

from mlint.facts.names import table

_WEIGHTED = re.compile(
    r"torch\.nn\.((Lazy)?(Linear|Conv(Transpose)?\dd)|Bilinear|Embedding(Bag)?|PReLU"
    r"|(RNN|GRU|LSTM)(Cell)?|MultiheadAttention|Transformer((En|De)coder(Layer)?)?"
    r"|AdaptiveLogSoftmaxWithLoss|(Uninitialized)?Parameter)"
    r"|torch_geometric\.nn\.(\w+\.)?((GCN|GAT|GATv2|SAGE|Graph|Cheb|RGCN|Transformer)Conv|Linear)"
    r"|mmcv\.cnn\.(\w+\.)*ConvModule|timm\.[\w.]+\.(Mlp|Block|Attention|PatchEmbed)"
    r"|torchvision\.(models\.resnet\.(BasicBlock|Bottleneck)|ops\.(misc\.)?Conv\w*NormActivation)"
)


class StateSwitch(NamedTuple):
    """An argument that gives a layer state when it is true."""

    position: int
    keyword: str
    default: bool


_SWITCHES = {
    r"(Sync)?BatchNorm(\dd)?": (
        StateSwitch(3, "affine", True),
        StateSwitch(4, "track_running_stats", True),
    ),
    r"LazyBatchNorm\dd": (
        StateSwitch(2, "affine", True),
        StateSwitch(3, "track_running_stats", True),
    ),
    r"InstanceNorm\dd": (
        StateSwitch(3, "affine", False),
        StateSwitch(4, "track_running_stats", False),
    ),
    r"GroupNorm": (StateSwitch(3, "affine", True),),
    r"LayerNorm|RMSNorm": (StateSwitch(2, "elementwise_affine", True),),
}
PARAMETERS = table("Parameter UninitializedParameter", "torch.nn.")
# The methods of a list or a dict that torch's containers have too, with how many arguments.
_Counts = dict[str, tuple[int, ...]]
_OF_A_DICT: _Counts = {"keys": (0,), "values": (0,), "items": (0,), "clear": (0,), "pop": (1,)}
CONTAINER_METHODS: dict[str, _Counts] = {
    "torch.nn.ModuleList": {"append": (1,), "extend": (1,), "insert": (2,), "pop": (1,)},
    "torch.nn.ParameterList": {"append": (1,), "extend": (1,)},
    "torch.nn.ModuleDict": _OF_A_DICT,
    "torch.nn.ParameterDict": {**_OF_A_DICT, "get": (1, 2)},
}
# Layers that give a tensor like their input and have no other effect, with the position of their
# `inplace` argument if they have one.
ALTERING_LAYERS: dict[str, int | None] = {
    **dict.fromkeys(table("Hardsigmoid Hardswish Mish ReLU ReLU6 SELU SiLU", "torch.nn."), 0),
    **dict.fromkeys(
        table("CELU ELU LeakyReLU Dropout Dropout1d Dropout2d Dropout3d", "torch.nn."), 1
    ),
    **dict.fromkeys(
        table(
            "GELU GroupNorm LayerNorm LogSoftmax PReLU Sigmoid Softmax Softplus Tanh", "torch.nn."
        )
    ),
}
# Those that give some other tensor.
MAPPING_LAYERS = re.compile(
    r"torch\.nn\.(Linear|Conv(Transpose)?\dd|(Adaptive)?(Max|Avg)Pool\dd|Flatten|Upsample)"
)
DROPOUT_LAYERS = re.compile(r"torch\.nn\.(Dropout(\dd)?|(Feature)?AlphaDropout)")


class Dropout(NamedTuple):
    """A function that drops values unless it is told not to."""

    rate_position: int
    rate_keyword: str
    default_rate: float
    training_position: int | None = None  # None if the rate is the only way to turn it off


DROPOUT_FUNCTIONS = {
    **{
        f"torch.nn.functional.{name}": Dropout(1, "p", 0.5, 2)
        for name in ("dropout", "dropout1d", "dropout2d", "dropout3d")
    },
    "torch.nn.functional.multi_head_attention_forward": Dropout(10, "dropout_p", 0, 13),
    "torch.nn.functional.scaled_dot_product_attention": Dropout(4, "dropout_p", 0),
    "flash_attn.flash_attn_func": Dropout(3, "dropout_p", 0),
    "flash_attn.flash_attn_qkvpacked_func": Dropout(1, "dropout_p", 0),
    "flash_attn.flash_attn_varlen_func": Dropout(7, "dropout_p", 0),
    "xformers.ops.memory_efficient_attention": Dropout(4, "p", 0),
}


class Slot(NamedTuple):
    """A position that is often taken for another parameter's."""

    position: int
    name: str
    # The values that make no sense there: a bool; a bool or a number from 0.05 up; a number
    # between 0 and 1; a negative number.
    misfit: Literal["flag", "large", "fraction", "negative"]
    harm: str
    meant: str  # the keyword that a number was probably meant for
    meant_flag: str = ""  # and a bool


_BAD_EPS = "so the output is not normalized as intended"
_NORM_EPS = Slot(1, "eps", "large", _BAD_EPS, "momentum", "affine")
_SLOPE = Slot(0, "negative_slope", "flag", "so it is no leaky ReLU", "", "inplace")
_RATE = Slot(0, "p", "flag", "so it drops everything or nothing", "", "inplace")
_DIMENSIONS = ("1d", "2d", "3d")
SLOTS = {
    **{f"torch.nn.{n}Norm{d}": _NORM_EPS for n in ("Batch", "Instance") for d in _DIMENSIONS},
    **{f"torch.nn.LazyBatchNorm{d}": _NORM_EPS._replace(position=0) for d in _DIMENSIONS},
    "torch.nn.SyncBatchNorm": _NORM_EPS,
    "torch.nn.LayerNorm": Slot(1, "eps", "large", _BAD_EPS, "", "elementwise_affine"),
    "torch.nn.RMSNorm": Slot(1, "eps", "large", _BAD_EPS, "", "elementwise_affine"),
    "torch.nn.GroupNorm": Slot(2, "eps", "large", _BAD_EPS, "", "affine"),
    "torch.nn.LeakyReLU": _SLOPE,
    "torch.nn.functional.leaky_relu": _SLOPE._replace(position=1),
    "torch.nn.ReLU": Slot(0, "inplace", "fraction", "so it is a plain ReLU, with no slope", ""),
    **{f"torch.nn.Dropout{d}": _RATE for d in ("", *_DIMENSIONS)},
    **{
        f"torch.nn.functional.dropout{d}": _RATE._replace(position=1, meant_flag="training")
        for d in ("", *_DIMENSIONS)
    },
    "torch.nn.functional.normalize": Slot(1, "p", "negative", "so it is no unit vector", "dim"),
}

_CONVOLUTION = "in_channels out_channels kernel_size | stride padding"
_RECURRENT = "input_size hidden_size | num_layers bias batch_first dropout bidirectional"
# The parameters in order. Those before the bar take any name, since they cannot be left out.
SIGNATURES = {
    **{f"torch.nn.Conv{d}": f"{_CONVOLUTION} dilation groups bias" for d in _DIMENSIONS},
    **{
        f"torch.nn.ConvTranspose{d}": f"{_CONVOLUTION} output_padding groups bias dilation"
        for d in _DIMENSIONS
    },
    **{
        f"torch.nn.BatchNorm{d}": "num_features | eps momentum affine track_running_stats"
        for d in _DIMENSIONS
    },
    "torch.nn.GRU": _RECURRENT,
    "torch.nn.LSTM": _RECURRENT,
    "torch.nn.TransformerEncoderLayer": "d_model nhead | dim_feedforward dropout activation",
    "torch.optim.SGD": "params | lr momentum dampening weight_decay nesterov",
}

# The methods that a framework calls for every batch.
PER_BATCH_METHODS = frozenset(
    {"forward", "training_step", "validation_step", "test_step", "predict_step"}
)
TRAINING_ONLY_METHODS = frozenset({"training_step", "train_step"})


def has_weights(name: str) -> bool:
    return bool(_WEIGHTED.fullmatch(name))


def state_switches(name: str) -> tuple[StateSwitch, ...]:
    found = (
        s for pattern, s in _SWITCHES.items() if re.fullmatch(rf"torch\.nn\.({pattern})", name)
    )
    return next(found, ())


def is_misfit(slot: Slot, value: object) -> bool:
    if isinstance(value, bool):
        return slot.misfit in ("flag", "large")
    if not isinstance(value, int | float):
        return False
    misfits = {"large": value >= 0.05, "fraction": 0 < value < 1, "negative": value < 0}
    return misfits.get(slot.misfit, False)
