"""The outside functions and classes through which a value passes, or in which it is kept."""

from mlint.facts import jax_api
from mlint.facts.names import table

# Each stands for its first argument, which may also be given under this keyword.
TRANSPARENT = {
    "torch.compile": "model",
    "torch.jit.script": "obj",
    "torch.nn.SyncBatchNorm.convert_sync_batchnorm": "module",
    "apex.parallel.convert_syncbn_model": "module",
    **dict.fromkeys(
        table(
            "weight_norm spectral_norm parametrizations.weight_norm parametrizations.spectral_norm",
            "torch.nn.utils.",
        ),
        "module",
    ),
    **dict.fromkeys(
        table(
            """tqdm tqdm.tqdm tqdm.auto.tqdm tqdm.autonotebook.tqdm tqdm.notebook.tqdm
            tqdm.tqdm_notebook"""
        ),
        "iterable",
    ),
    "rich.progress.track": "sequence",
}
# Methods of an Accelerator or a Fabric. Each returns its arguments: one alone, several as a tuple.
PREPARING_METHODS = table(
    "prepare prepare_model prepare_optimizer prepare_scheduler prepare_data_loader unwrap_model"
)
PREPARERS = table("accelerate.Accelerator")

# An object of its own, and calling it calls its first argument.
WRAPPERS = {
    **dict.fromkeys(
        table(
            """torch.nn.DataParallel torch.nn.parallel.DataParallel
            torch.nn.parallel.data_parallel.DataParallel torch.nn.parallel.DistributedDataParallel
            torch.nn.parallel.distributed.DistributedDataParallel
            torch.distributed.fsdp.FullyShardedDataParallel apex.parallel.DistributedDataParallel"""
        ),
        "module",
    ),
    **dict.fromkeys([*jax_api.COMPILERS, "jax.vmap", "jax.checkpoint"], "fun"),
    "tensorflow.function": "func",
}
# An attribute that holds the first argument of the constructor, by its keyword.
FIRST_ARGUMENT_ATTRIBUTES = {
    **{name: keyword for name, keyword in WRAPPERS.items() if keyword == "module"},
    "torch.utils.data.DataLoader": "dataset",
    "torch.utils.data.Subset": "dataset",
}
# Classes whose names end like this keep each keyword argument as an attribute.
RECORD_ENDINGS = ("Namespace", "Output", "DataLoader")

# Each holds the items of its first argument, in order.
SEQUENCE_COPIES = table("list tuple iter collections.deque")
# Likewise, in another order or only some.
REGROUPINGS = table("set frozenset sorted reversed itertools.cycle itertools.islice")
MAPPINGS = table("dict collections.OrderedDict collections.defaultdict")
ZIPS = table("zip itertools.zip_longest itertools.product")
CHAINS = table("itertools.chain")

SEQUENTIAL = "torch.nn.Sequential"
MODULE_MAPPINGS = table("ModuleDict ParameterDict", "torch.nn.")
MODULE_CONTAINERS = MODULE_MAPPINGS | table("Sequential ModuleList ParameterList", "torch.nn.")

# Methods that put their last argument into a container, and those that put its items in.
ADDS_ONE = table("append appendleft add insert setdefault add_module")
ADDS_MANY = table("extend update")
REGISTERS = table("add_module register_buffer register_module register_parameter")
# Of strings, lists, dicts, paths and loggers. A project's class seldom has one that does more.
BUILT_IN_METHODS = table(
    """append debug endswith exists extend format info is_dir is_file join keys lower lstrip mkdir
    replace rsplit rstrip startswith strip upper warning with_suffix"""
)
