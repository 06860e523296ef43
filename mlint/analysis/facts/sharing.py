"""Which torch and NumPy operations share memory. The proofs run every entry.

Whatever is not listed is taken to copy.
"""

from enum import Enum


class Sharing(Enum):
    ALWAYS = "always"
    OFTEN = "often"  # unless the layout or the device forces a copy
    CAST = "cast"  # when the dtype already fits


def _table(sharing: Sharing, names: str, prefix: str = "") -> dict[str, Sharing]:
    return {prefix + name: sharing for name in names.split()}


def _names(names: str, prefix: str = "") -> frozenset[str]:
    return frozenset(prefix + name for name in names.split())


# From an array to a tensor. The second kind also takes lists and sizes, which share nothing.
BRIDGES = _names("from_numpy frombuffer from_dlpack", "torch.")
CONVERTERS = {
    **_table(Sharing.ALWAYS, "as_tensor asarray utils.data.default_convert", "torch."),
    **_table(
        Sharing.CAST, "Tensor FloatTensor DoubleTensor IntTensor LongTensor ByteTensor", "torch."
    ),
}

TENSOR_ATTRIBUTES = _names("T mT data real")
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
# Arrays seldom have these types already, so a cast to one is taken to copy.
NARROW_TYPES = _names("half float16 bfloat16 bool int8 int16 short HalfTensor BoolTensor", "torch.")

# Methods that end in an underscore write their tensor's values and return it. These only return it.
KEEPS_VALUES = _names("requires_grad_ detach_ squeeze_ unsqueeze_ t_ transpose_ swapaxes_")
LEAVES_MEMORY = _names("share_memory_ set_")

ARRAY_ATTRIBUTES = _names("T real values")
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
COPY_BY_DEFAULT = _names("astype numpy.array numpy.nan_to_num")
ARRAY_COPIES = _names("copy astype flatten repeat clip round sum mean std max min dot toarray")
MAPPED_FILES = _names("memmap lib.format.open_memmap", "numpy.")

ARRAY_WRITING_METHODS = _names("fill sort put partition")
ARRAY_WRITING_FUNCTIONS = _names("copyto put putmask place fill_diagonal random.shuffle", "numpy.")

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
