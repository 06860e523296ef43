"""Which torch and NumPy operations share memory. The proofs run every entry.

Nothing is reported through a call that is not listed, and no fix is safe after one.
"""

from enum import Enum

from mlint.facts.names import table


class Sharing(Enum):
    ALWAYS = "always"
    OFTEN = "often"  # unless the layout or the device forces a copy
    CAST = "cast"  # when the dtype already fits


def _table(sharing: Sharing, names: str, prefix: str = "") -> dict[str, Sharing]:
    return {prefix + name: sharing for name in names.split()}


# From an array to a tensor. The second kind also takes lists and sizes, which share nothing.
BRIDGES = table("from_numpy frombuffer from_dlpack", "torch.")
CONVERTERS = {
    **_table(Sharing.ALWAYS, "as_tensor asarray utils.data.default_convert", "torch."),
    **_table(
        Sharing.CAST, "Tensor FloatTensor DoubleTensor IntTensor LongTensor ByteTensor", "torch."
    ),
}

TENSOR_ATTRIBUTES = table("T mT data real")
TENSOR_METHODS = {
    **_table(
        Sharing.ALWAYS,
        """view view_as unflatten permute t transpose swapaxes movedim moveaxis unsqueeze squeeze
        expand expand_as broadcast_to narrow select diagonal unfold split chunk unbind tensor_split
        detach conj""",
    ),
    **_table(Sharing.OFTEN, "reshape reshape_as flatten ravel contiguous cpu to"),
    **_table(Sharing.CAST, "float double long type type_as"),
}
TENSOR_FUNCTIONS = {
    **_table(
        Sharing.ALWAYS,
        """unflatten permute t transpose swapaxes movedim moveaxis unsqueeze squeeze broadcast_to
        narrow select diagonal split chunk unbind tensor_split detach atleast_1d atleast_2d
        atleast_3d autograd.Variable""",
        "torch.",
    ),
    **_table(Sharing.OFTEN, "reshape flatten ravel", "torch."),
    "copy.copy": Sharing.ALWAYS,
}
SPLITS = table("split chunk unbind tensor_split array_split")  # Each gives several views.
# Arrays seldom have these types already, so a cast to one is taken to copy.
NARROW_TYPES = table("half float16 bfloat16 bool int8 int16 short HalfTensor BoolTensor", "torch.")

# The dtype that each method casts to, and that each name stands for.
CASTS = {".float": "float32", ".double": "float64", ".long": "int64"}
DTYPES = {
    **dict.fromkeys(
        table("torch.float torch.float32 torch.Tensor torch.FloatTensor numpy.float32"), "float32"
    ),
    **dict.fromkeys(
        table("torch.double torch.float64 torch.DoubleTensor numpy.float64 float"), "float64"
    ),
    **dict.fromkeys(table("torch.int torch.int32 torch.IntTensor numpy.int32"), "int32"),
    **dict.fromkeys(table("torch.long torch.int64 torch.LongTensor numpy.int64 int"), "int64"),
    **dict.fromkeys(table("torch.uint8 torch.ByteTensor numpy.uint8"), "uint8"),
    **dict.fromkeys(table("numpy.bool_ bool"), "bool"),
}

# Methods that end in an underscore write their tensor's values and return it. These only return it.
KEEPS_VALUES = table("requires_grad_ detach_ squeeze_ unsqueeze_ t_ transpose_ swapaxes_")
LEAVES_MEMORY = table("share_memory_ set_")

ARRAY_ATTRIBUTES = table("T real values")
ARRAY_METHODS = {
    **_table(Sharing.ALWAYS, "view squeeze transpose swapaxes diagonal"),
    **_table(Sharing.OFTEN, "reshape ravel to_numpy"),
}
ARRAY_FUNCTIONS = {
    **_table(
        Sharing.ALWAYS,
        """transpose squeeze expand_dims atleast_1d atleast_2d atleast_3d moveaxis swapaxes rollaxis
        split array_split broadcast_to frombuffer lib.stride_tricks.sliding_window_view
        lib.stride_tricks.as_strided""",
        "numpy.",
    ),
    **_table(
        Sharing.OFTEN,
        "asarray asanyarray ascontiguousarray asfortranarray require reshape ravel float32 float64",
        "numpy.",
    ),
}
# These share only when given `copy=False`.
COPY_BY_DEFAULT = table("astype numpy.array numpy.nan_to_num")
ARRAY_COPIES = table("copy astype flatten repeat clip sum mean std max min dot toarray")
# Each makes float64 unless it is given a dtype: by keyword, or at this position.
FLOAT64_MAKERS: dict[str, int | None] = {
    **dict.fromkeys(table("zeros ones empty identity loadtxt", "numpy."), 1),
    **dict.fromkeys(table("rand randn random normal uniform", "numpy.random."), None),
    "numpy.eye": 3,
    "numpy.linspace": 5,
}
# Likewise, int64 or float64.
COUNTING_MAKERS = {"numpy.arange": 3, "numpy.random.randint": 3}
# Each returns memory of its own, unless it is given `out`, `copy=False` or `mmap_mode`.
NEW_ARRAYS = table(
    """array copy full arange zeros_like ones_like empty_like full_like concatenate stack vstack
    hstack tile repeat pad where sum mean std sort argsort triu tril load random.randint
    random.permutation""",
    "numpy.",
).union(FLOAT64_MAKERS)
# Likewise, with no more than so many arguments: the next one is `out` or `copy`.
COMPUTED_ARRAYS = {
    **dict.fromkeys(table("abs sqrt exp log sin cos nan_to_num", "numpy."), 1),
    **dict.fromkeys(table("power maximum minimum outer dot matmul cumsum", "numpy."), 2),
    "numpy.clip": 3,
}
# Given a tensor, these return an array on its memory.
TENSOR_READERS = table("asarray asanyarray ascontiguousarray", "numpy.")
# What can be read of an array or a tensor without touching its values.
LAYOUT_ATTRIBUTES = table("shape dtype ndim size device dim numel")
MAPPED_FILES = table("memmap lib.format.open_memmap", "numpy.")

ARRAY_WRITING_METHODS = table("fill sort put partition")
ARRAY_WRITING_FUNCTIONS = table("copyto put putmask place fill_diagonal random.shuffle", "numpy.")
ARRAY_WRITERS = ARRAY_WRITING_METHODS | ARRAY_WRITING_FUNCTIONS

# Calls that keep their argument as a Parameter or a buffer: its position and its keyword.
KEEPERS: dict[str, tuple[int | None, str]] = {
    "torch.nn.Parameter": (0, "data"),
    "torch.nn.Buffer": (0, "data"),
    "torch.nn.ParameterList": (0, "values"),
    "torch.nn.ParameterDict": (0, "parameters"),
    "torch.nn.Embedding.from_pretrained": (0, "embeddings"),
    "torch.nn.EmbeddingBag.from_pretrained": (0, "embeddings"),
    "torch.nn.Embedding": (None, "_weight"),
    "torch.nn.EmbeddingBag": (None, "_weight"),
    "torch.nn.utils.vector_to_parameters": (0, "vec"),
    "torch.nn.CrossEntropyLoss": (0, "weight"),
    "torch.nn.NLLLoss": (0, "weight"),
    "torch.nn.BCEWithLogitsLoss": (None, "pos_weight"),
}
