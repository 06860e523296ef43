"""The outside classes that a proxy may derive from, and what copies an object."""

from mlint.facts.names import table

_DATA = "torch.utils.data."

# Bases that set no attribute on an instance, and restore none when it is copied or unpickled.
BARE_BASES = (
    table(
        """object dict list set abc.ABC typing.Generic typing.Protocol
        contextlib.AbstractContextManager contextlib.ContextDecorator"""
    )
    | table("Dataset IterableDataset Sampler", _DATA)
    | table(
        """Callable Collection Iterable Iterator Mapping MutableMapping MutableSequence Sequence
        Sized""",
        "collections.abc.",
    )
)

# Bases that restore no attribute of a subclass either, with some that their `__init__` sets.
BASE_FIELDS: dict[str, frozenset[str]] = {
    f"{_DATA}Subset": table("dataset indices"),
    f"{_DATA}ConcatDataset": table("datasets"),
    f"{_DATA}ChainDataset": table("datasets"),
    f"{_DATA}TensorDataset": table("tensors"),
    f"{_DATA}DataLoader": table("dataset sampler batch_sampler"),
    f"{_DATA}BatchSampler": table("sampler"),
    f"{_DATA}RandomSampler": table("data_source"),
    f"{_DATA}SequentialSampler": table("data_source"),
    f"{_DATA}DistributedSampler": table("dataset"),
    "torch.optim.Optimizer": table("defaults state param_groups"),
    "torch.optim.lr_scheduler.LRScheduler": table("optimizer"),
    "torch.optim.lr_scheduler._LRScheduler": table("optimizer"),
    "torch.distributions.Distribution": frozenset(),
    "argparse.Namespace": frozenset(),
    "collections.UserDict": table("data"),
    "collections.UserList": table("data"),
    "logging.LoggerAdapter": table("logger"),
    "dm_env.Environment": frozenset(),
    **{
        f"{package}.{name}": frozenset() if name == "Env" else table("env")
        for package in ("gym", "gymnasium")
        for name in ("Env", "Wrapper", "ObservationWrapper", "ActionWrapper", "RewardWrapper")
    },
    **{
        f"{package}.{name}": frozenset()
        for package in ("lightning", "lightning.pytorch", "pytorch_lightning")
        for name in ("Callback", "LightningDataModule")
    },
}

# Modules whose `__init__` registers a child under this name.
INHERITED_CHILDREN = dict.fromkeys(
    table("DataParallel parallel.DataParallel parallel.DistributedDataParallel", "torch.nn."),
    "module",
)

# Loaders send these to their workers, and trainers copy and save them, as a matter of course.
TRAVELLING_ENDINGS = ("Dataset", "Subset", "Sampler", "Optimizer")

# What copies or pickles its arguments.
COPYING_FUNCTIONS = table(
    """copy.copy copy.deepcopy pickle.dump pickle.dumps cloudpickle.dump cloudpickle.dumps
    dill.dump dill.dumps joblib.dump torch.save ray.put sklearn.clone sklearn.base.clone
    multiprocessing.Process multiprocessing.Pool torch.multiprocessing.Process
    torch.multiprocessing.spawn torch.utils.data.DataLoader torch.distributed.all_gather_object
    torch.distributed.broadcast_object_list"""
)
# The methods of these classes send their arguments to another process.
SENDERS = table(
    """multiprocessing.Pool multiprocessing.Queue torch.multiprocessing.Pool
    torch.multiprocessing.Queue concurrent.futures.ProcessPoolExecutor"""
)
