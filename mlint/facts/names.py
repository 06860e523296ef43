"""How the frameworks spell things."""

import re
from collections.abc import Iterable
from functools import cache

# Always the real thing, even in a project that has a folder of that name.
FRAMEWORKS = frozenset({"torch", "numpy", "pandas", "mxnet", "tensorflow", "jax", "scipy", "six"})

ABSTRACT_COLLECTIONS = frozenset(
    [
        "Callable",
        "Collection",
        "Container",
        "Generator",
        "Hashable",
        "ItemsView",
        "Iterable",
        "Iterator",
        "KeysView",
        "Mapping",
        "MappingView",
        "MutableMapping",
        "MutableSequence",
        "MutableSet",
        "Reversible",
        "Sequence",
        "Sized",
        "ValuesView",
    ]
)

# What a name means in a file that never binds it: a snippet, a notebook, a star import.
CONVENTIONS = {
    **{name: f"collections.abc.{name}" for name in ABSTRACT_COLLECTIONS},
    **{name: name for name in FRAMEWORKS},
    **{name: name for name in ("collections", "copy", "functools", "inspect", "sys", "typing")},
    "abc": "collections.abc",
    "container_abcs": "collections.abc",
    "ABC": "abc.ABC",
    "Dataset": "torch.utils.data.Dataset",
    "F": "torch.nn.functional",
    "HybridBlock": "mxnet.gluon.HybridBlock",
    "Parameter": "torch.nn.Parameter",
    "Tensor": "torch.Tensor",
    "deepcopy": "copy.deepcopy",
    "gluon": "mxnet.gluon",
    "jnp": "jax.numpy",
    "mock": "unittest.mock",
    "mx": "mxnet",
    "nd": "mxnet.nd",
    "nn": "torch.nn",
    "np": "numpy",
    "npx": "mxnet.npx",
    "optim": "torch.optim",
    "partial": "functools.partial",
    "pd": "pandas",
    "pl": "pytorch_lightning",
    "reduce": "functools.reduce",
    "tf": "tensorflow",
}

_ABSTRACT = "|".join(ABSTRACT_COLLECTIONS)
_SPELLINGS = (
    (r"^(builtins|__builtin__)\.", ""),
    (r"^typing_extensions\.", "typing."),
    (r"^tensorflow\.compat\.v[12]\b", "tensorflow"),
    (r"^jax\.(tree_util\.Partial|partial)$", "functools.partial"),
    (r"^mock\b", "unittest.mock"),
    (r"^(.*\.)?(container_abcs|_?collections_abc)\.", "collections.abc."),
    (rf"^(typing|collections)\.({_ABSTRACT})\b", r"collections.abc.\2"),
    (r"^typing\.AbstractSet$", "collections.abc.Set"),
    (r"^typing\.Text$", "str"),
    (r"^typing\.(List|Tuple|Dict|Set|FrozenSet|Type)$", lambda match: match[1].lower()),
    (r"^torch\.nn\.(modules(\.[a-z_]+)?|parameter)\.(?=[A-Z])", "torch.nn."),
    (r"^torch\.nn\.utils\.(clip_grad|convert_parameters)\.", "torch.nn.utils."),
    (r"^torch\.(optim|utils\.data)\.(?!lr_scheduler|swa_utils)[a-z_]+\.(?=[A-Z])", r"torch.\1."),
    (r"^torch\.autograd\.(grad_mode\.)?(?=no_grad|enable_grad|inference_mode)", "torch."),
    (r"^torch\.utils\.dlpack\.from_dlpack", "torch.from_dlpack"),
)


@cache
def canonical(name: str) -> str:
    """The one spelling of `name` that the tables and rules use."""
    for pattern, replacement in _SPELLINGS:
        name = re.sub(pattern, replacement, name)
    return name


def table(names: str, prefix: str = "") -> frozenset[str]:
    return frozenset(prefix + name for name in names.split())


def last_words(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.rpartition(".")[2] for name in names)
