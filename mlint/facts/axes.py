"""What layers and operations do to the axes of a tensor."""

from mlint.facts.losses import LOG_SOFTMAXES, SIGMOIDS, SOFTMAXES, operation_table
from mlint.facts.names import table

KEEPS_SHAPE = (
    operation_table(
        """
        abs bfloat16 bool clamp clone contiguous cpu cuda detach double dropout elu exp float gelu
        half layer_norm leaky_relu log long masked_fill normalize pow relu silu softplus sqrt tanh
        to type type_as
        """
    )
    | table(
        """
        BatchNorm1d BatchNorm2d BatchNorm3d Dropout Dropout2d ELU GELU GroupNorm InstanceNorm1d
        InstanceNorm2d LayerNorm LeakyReLU Mish PReLU ReLU ReLU6 RMSNorm SiLU Softplus Tanh
        """,
        "torch.nn.",
    )
    | table("Activation BatchNormalization Dropout Softmax", "keras.")
    | table(".astype .copy .numpy Minus torch.from_numpy tensorflow.nn.tanh tensorflow.tanh")
    | SOFTMAXES
    | LOG_SOFTMAXES
    | SIGMOIDS
)
BROADCASTS = table("Add Subtract Multiply Divide") | operation_table("add sub mul div")
PRODUCTS = operation_table("matmul mm bmm") | {"MatrixMultiply"}
BATCHED_PRODUCTS = table(".bmm torch.bmm")
RESHAPES = table(".view .reshape torch.reshape numpy.reshape")
PERMUTATIONS = table(".permute torch.permute numpy.transpose")
SWAPS = table(".transpose .swapaxes torch.transpose torch.swapaxes numpy.swapaxes")
MOVES_AXIS = table(".movedim .moveaxis torch.movedim torch.moveaxis numpy.moveaxis")
REDUCTIONS = operation_table("mean sum amax")
# Each gives the values, and then their indices.
SELECTIONS = operation_table("max min")
FACTORIES = table("empty ones rand randn zeros FloatTensor Tensor", "torch.")
FACTORIES |= table("empty ones zeros random.rand random.randn", "numpy.")
# Called as a statement, each changes the axes of a variable without assigning to it.
IN_PLACE = table("resize_ squeeze_ swapaxes_ t_ transpose_ unsqueeze_")

# The position and keyword of the size that a layer gives its last axis.
LAST_AXIS_LAYERS = {
    "torch.nn.Linear": (1, "out_features"),
    "torch.nn.LazyLinear": (0, "out_features"),
    "keras.Dense": (0, "units"),
    **dict.fromkeys(table("Conv1D Conv2D Conv3D", "keras."), (0, "filters")),
}
# The rank of what each gives for a batch. Axis 1 has `out_channels`.
CONVOLUTIONS = {
    f"torch.nn.{kind}{n}d": n + 2 for kind in ("Conv", "ConvTranspose") for n in (1, 2, 3)
}
INTERPOLATIONS = table("Upsample functional.interpolate", "torch.nn.")
# Each keeps the batch and the channels. With the rank, if that is fixed.
RESAMPLINGS: dict[str, int | None] = {
    **dict.fromkeys(INTERPOLATIONS),
    **{f"torch.nn.{kind}Pool{n}d": n + 2 for kind in ("Avg", "Max") for n in (2, 3)},
    **{f"torch.nn.functional.{kind}_pool{n}d": n + 2 for kind in ("avg", "max") for n in (2, 3)},
    **dict.fromkeys(table("AvgPool1d MaxPool1d functional.max_pool1d", "torch.nn."), 3),
}
# As those, and they are told the size of the other axes.
ADAPTIVE_POOLS = {
    name: n + 2
    for n in (1, 2, 3)
    for kind in ("avg", "max")
    for name in (
        f"torch.nn.Adaptive{kind.title()}Pool{n}d",
        f"torch.nn.functional.adaptive_{kind}_pool{n}d",
    )
}
# Those of both that pool over the last of three axes.
SEQUENCE_POOLS = frozenset(
    name for name, rank in (RESAMPLINGS | ADAPTIVE_POOLS).items() if rank == 3
)

# The position of `batch_first` in each constructor.
SEQUENCE_LAYERS = {
    "torch.nn.RNN": 5,
    "torch.nn.GRU": 4,
    "torch.nn.LSTM": 4,
    "torch.nn.MultiheadAttention": 8,
    "torch.nn.Transformer": 10,
    "torch.nn.TransformerEncoderLayer": 6,
    "torch.nn.TransformerDecoderLayer": 6,
}
# Each repeats the layer that it is given first, or under this keyword.
LAYER_STACKS = {
    "torch.nn.TransformerEncoder": "encoder_layer",
    "torch.nn.TransformerDecoder": "decoder_layer",
}
RECURRENT_LAYERS = table("RNN GRU LSTM", "torch.nn.")
# Their output is the first of a pair.
RETURNS_PAIR = RECURRENT_LAYERS | {"torch.nn.MultiheadAttention"}
SEQUENCE_KEYWORDS = ("input", "query", "src", "tgt")
