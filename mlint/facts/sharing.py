"""Which torch and NumPy operations share memory. The proofs run every entry.

Whatever is not listed is taken to copy.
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
# Arrays seldom have these types already, so a cast to one is taken to copy.
NARROW_TYPES = table("half float16 bfloat16 bool int8 int16 short HalfTensor BoolTensor", "torch.")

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
ARRAY_COPIES = table("copy astype flatten repeat clip round sum mean std max min dot toarray")
MAPPED_FILES = table("memmap lib.format.open_memmap", "numpy.")

ARRAY_WRITING_METHODS = table("fill sort put partition")
ARRAY_WRITING_FUNCTIONS = table("copyto put putmask place fill_diagonal random.shuffle", "numpy.")
ARRAY_WRITERS = ARRAY_WRITING_METHODS | ARRAY_WRITING_FUNCTIONS

# Calls that put values into a plain container, and calls that regroup or fetch its contents.
ADDING_METHODS = table("append appendleft extend insert update add")
CONTAINER_CALLS = table(
    "list tuple dict OrderedDict zip enumerate items values get parameters buffers state_dict cast"
)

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
