"""The bases of proxies, on the real classes."""

from mlint.facts import proxies

RESOLVE = """
import copy, logging, pydoc, torch
data = torch.utils.data.TensorDataset(torch.ones(2))
layer = torch.nn.Linear(1, 1)
def named(name):
    return pydoc.locate(name) or eval(name)
"""
ARGUMENTS = {
    "Subset": "data, [0]",
    "ConcatDataset": "[data]",
    "ChainDataset": "[]",
    "TensorDataset": "torch.ones(2)",
    "DataLoader": "data",
    "BatchSampler": "[0], 1, False",
    "RandomSampler": "data",
    "SequentialSampler": "data",
    "DistributedSampler": "data, 1, 0",
    "Optimizer": "layer.parameters(), {}",
    "LRScheduler": "torch.optim.SGD(layer.parameters())",
    "LoggerAdapter": "logging.getLogger()",
}


def test_no_base_keeps_a_proxy_from_recursing(framework):
    program = RESOLVE
    for name, fields in proxies.BASE_FIELDS.items():
        package, word = name.partition(".")[0], name.rpartition(".")[2].lstrip("_")
        given = f"named('{package}.Env')()" if word.endswith("Wrapper") else ARGUMENTS.get(word, "")
        program += f"""
class Plain(named({name!r})):
    arg_constraints = {{}}
    def get_lr(self): return [0.1]
Plain.__abstractmethods__ = frozenset()
class Proxy(Plain):
    def __getattr__(self, name): return getattr(self.wrapped, name)
Proxy.__abstractmethods__ = frozenset()
proxy = Plain({given})
assert {set(fields)!r} <= vars(proxy).keys(), {name!r}
proxy.wrapped, proxy.__class__ = 1, Proxy
try:
    copy.deepcopy(proxy).real
    print({name!r})
except RecursionError:
    pass
"""
    assert framework("lightning").output(program) == ""


def test_inherited_children_are_registered(framework):
    program = f"""{RESOLVE}
import os
store = "file://" + os.path.abspath("store")
torch.distributed.init_process_group("gloo", init_method=store, rank=0, world_size=1)
for name, child in {proxies.INHERITED_CHILDREN!r}.items():
    print(child in named(name)(layer)._modules)
"""
    printed = framework("torch").output(program, env={"GLOO_SOCKET_IFNAME": "lo"})
    assert printed.split() == ["True"] * len(proxies.INHERITED_CHILDREN)
