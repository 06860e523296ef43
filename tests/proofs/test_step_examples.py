"""What the rules about steps, modes, schedulers and ranks claim, on the real frameworks."""

import json

import pytest

from mlint.facts import modes, schedulers, steps
from tests.proofs.example_pairs import prove_examples

OUTCOMES = {
    "ML514": ("batches that BatchNorm saw: 2", "batches that BatchNorm saw: 6"),
    "ML515": ("the same score twice: False", "the same score twice: True"),
    "ML517": ("size of the step: 1.0", "size of the step: 2.5"),
    "ML518": ("highest rate: 0.05", "highest rate: 1.00"),
    "ML519": ("different epochs: 1", "different epochs: 3"),
    "ML520": ("the ranks agree: False", "the ranks agree: True"),
}
test_examples = prove_examples("torch", OUTCOMES)

LAYERS = """
import inspect, json, sys, torch
from torch import nn
norms, dropping = json.loads(sys.argv[1])
def differs(layer, *inputs):
    first = lambda out: out[0] if isinstance(out, tuple) else out
    outputs = [first(layer.train(mode)(*inputs)) for mode in (True, False)]
    return not torch.allclose(*outputs, atol=1e-4)
def sample(name):
    return torch.randn(8, *[4] * (1 + (int(name[-2]) if name[-2].isdigit() else 1)))
for name in norms:
    assert differs(eval(name)(*([] if "Lazy" in name else [4])), sample(name) + 5), name
SIZES = {"LSTM": (4, 4, 2), "GRU": (4, 4, 2), "Transformer": (4, 2, 1, 1, 8),
         "MultiheadAttention": (4, 2), "TransformerEncoderLayer": (4, 2, 8),
         "TransformerDecoderLayer": (4, 2, 8)}
INPUTS = {"MultiheadAttention": 3, "Transformer": 2, "TransformerDecoderLayer": 2}
for name, (position, keyword, default) in dropping.items():
    cls, word = eval(name), name.split(".")[-1]
    sizes, inputs = SIZES.get(word, ()), [sample(name)] * INPUTS.get(word, 1)
    ahead = (*sizes, True, False)[:position]
    assert differs(cls(*sizes), *inputs) == bool(default), name
    for rate in (0.0, 0.5):
        assert differs(cls(*sizes, **{keyword: rate}), *inputs) == bool(rate), name
        assert differs(cls(*ahead, rate), *inputs) == bool(rate), name
print("proven")
"""


def test_modal_layers(framework):
    tables = json.dumps([sorted(modes.BATCH_NORMS), modes.DROPPING_LAYERS])
    assert framework("torch").output(LAYERS, tables) == "proven"


SCHEDULERS = """
import inspect, json, sys, torch
from torch.optim import lr_scheduler
names, lengths, low = json.loads(sys.argv[1])
NEEDS = dict(T_max=9, T_0=9, gamma=0.5, step_size=1, milestones=[1], base_lr=0.1, max_lr=1.0,
             lr_lambda=lambda epoch: 0.5 ** epoch)
for name in names:
    cls, optimizer = getattr(lr_scheduler, name), torch.optim.SGD([torch.ones(1)], lr=1.0)
    parameters = inspect.signature(cls).parameters
    for position, keyword in lengths.get(name, ()):
        assert list(parameters)[position] == keyword, name
    given = {key: NEEDS[key] for key in NEEDS if key in parameters and
             parameters[key].default is inspect.Parameter.empty}
    if name == "OneCycleLR":
        given["total_steps"] = 99
    if name == "SequentialLR":
        given["schedulers"] = [lr_scheduler.StepLR(optimizer, 1) for _ in range(2)]
    scheduler = cls(optimizer, **given)
    first = optimizer.param_groups[0]["lr"]
    assert name not in low or first <= 0.1, name
    for _ in range(12):
        optimizer.step()
    assert optimizer.param_groups[0]["lr"] == first, name
    for epoch in range(12):
        scheduler.step(*([epoch] if name == "ReduceLROnPlateau" else []))  # a rising accuracy
    assert optimizer.param_groups[0]["lr"] != first, name
print("proven")
"""


def test_schedulers(framework):
    names = sorted(name for name in schedulers.SCHEDULERS if name[0].isupper())
    low = [name for name in names if schedulers.STARTS_LOW.fullmatch(name)]
    tables = json.dumps([names, schedulers.LENGTHS, low])
    assert framework("torch").output(SCHEDULERS, tables) == "proven"


STEP_PARTS = """
import json, sys, lightning, torch
from accelerate import Accelerator
steps, modes, plateau = json.load(sys.stdin)
weight = torch.ones(2, requires_grad=True)
runners = dict(accelerator=Accelerator(cpu=True), fabric=lightning.Fabric(accelerator="cpu"))
for count, name in enumerate(steps["BACKWARD_RUNNERS"], 1):
    runners[name].backward(weight.sum())
    assert weight.grad.tolist() == [count] * 2, name
for name in steps["OVERWRITES"]:
    weight.grad = torch.ones(2)
    getattr(weight.grad, name)(*dict(zero_=[], fill_=[0], copy_=[torch.zeros(2)])[name])
    assert not weight.grad.any(), name
module = getattr(lightning, steps["LIGHTNING_MODULE"])
assert all(hasattr(weight, name) or hasattr(module, name) for name in steps["BACKWARDS"])
assert all(any(hasattr(r, name) for r in runners.values()) for name in steps["EPOCH_SETTERS"])
assert hasattr(Accelerator, steps["UNWRAPPING"])
assert eval(steps["DISTRIBUTED_WRAPPER"]) is torch.nn.parallel.DistributedDataParallel

sampler = eval(steps["DISTRIBUTED_SAMPLER"])(range(32), 2, 0)
batches = eval(steps["BATCH_SAMPLER"])(sampler, 16, False)
loader = eval(steps["DATA_LOADER"])(range(32), batch_sampler=batches)
first, second = str(list(loader)), str(list(loader))
loader.batch_sampler.sampler.set_epoch(1)
assert first == second != str(list(loader))

for name in modes["WITHOUT_GRADIENTS"]:
    assert not eval(name)()(lambda: 2 * weight)().requires_grad, name
for is_on in (True, False):
    with eval(modes["GRADIENT_SWITCH"])(mode=is_on):
        assert (2 * weight).requires_grad == is_on
for name in modes["METRIC_METHODS"]:
    getattr(weight.sum(), name)(*[1][: name in ("eq", "topk")])

for mode, rate in (("min", 0.1), ("max", 1.0)):
    optimizer = torch.optim.SGD([weight], lr=1.0)
    scheduler = eval(plateau)(optimizer, mode)
    for accuracy in range(1, 13):
        scheduler.step(accuracy)
    assert optimizer.param_groups[0]["lr"] == rate, mode
print("proven")
"""


def test_parts_of_a_step(framework):
    tables = [
        {k: v for k, v in vars(module).items() if k.isupper() and isinstance(v, str | frozenset)}
        for module in (steps, modes)
    ]
    given = json.dumps([*tables, schedulers.PLATEAU], default=sorted)
    assert framework("lightning").output(STEP_PARTS, stdin=given) == "proven"


LIGHTNING = """
import logging, lightning as L, torch
from torch.utils.data import DataLoader, DistributedSampler
logging.disable()
class Model(L.LightningModule):
    def __init__(self):
        super().__init__()
        self.weight, self.seen = torch.nn.Parameter(torch.zeros(1)), []
    def training_step(self, batch, index):
        return (self.weight * batch).sum()
    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=1.0)
def fit(model, data, epochs=1, **options):
    L.Trainer(max_epochs=epochs, accelerator="cpu", barebones=True, **options).fit(model, data)
    return model
"""
CLAIMS = {
    "a clip in training_step does nothing": (
        """
class Clipped(Model):
    def training_step(self, batch, index):
        torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)
        return super().training_step(batch, index)
data = DataLoader(torch.tensor([50.0]))
models = fit(Clipped(), data), fit(Model(), data, gradient_clip_val=1)
print(*(round(each.weight.item()) for each in models))
""",
        "-50 -1",
    ),
    "nothing clears for manual optimization": (
        """
class Manual(Model):
    def training_step(self, batch, index):
        self.manual_backward(super().training_step(batch, index))
        self.optimizers().step()
model = Manual()
model.automatic_optimization = False
print(fit(model, DataLoader(torch.ones(3))).weight.item())
""",
        "-6.0",
    ),
    "a scheduler is stepped by epoch": (
        """
class Scheduled(Model):
    def configure_optimizers(self):
        optimizer = super().configure_optimizers()
        self.scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1)
        return [optimizer], [{"scheduler": self.scheduler, **settings}]
for settings in ({}, {"interval": "step"}):
    print(fit(Scheduled(), DataLoader(torch.ones(5)), 2).scheduler.last_epoch)
""",
        "2\n10",
    ),
    "the trainer, Fabric and accelerate set a sampler's epoch": (
        """
from accelerate import Accelerator
def loader():
    data = torch.arange(32.0)
    return DataLoader(data, batch_size=16, sampler=DistributedSampler(data, 2, 0))
class Watching(Model):
    def training_step(self, batch, index):
        self.seen.append(str(batch))
        return super().training_step(batch, index)
print(len(set(fit(Watching(), loader(), 3).seen)))
accelerator, fabric = Accelerator(cpu=True), L.Fabric(accelerator="cpu")
for prepare in (accelerator.prepare, accelerator.prepare_data_loader, fabric.setup_dataloaders):
    batches = prepare(loader())
    print(len({str(x) for _ in range(3) for x in batches}))
""",
        "3\n3\n3\n3",
    ),
    "accumulate lets zero_grad through on the batch that steps": (
        """
from accelerate import Accelerator
accelerator = Accelerator(cpu=True, gradient_accumulation_steps=2)
for is_first in (True, False):
    weight = torch.zeros(1, requires_grad=True)
    optimizer = accelerator.prepare(torch.optim.SGD([weight], lr=1.0))
    for x in (1.0, 3.0):
        with accelerator.accumulate():
            is_first and optimizer.zero_grad()
            accelerator.backward((weight * x).sum())
            optimizer.step()
            is_first or optimizer.zero_grad()
    print(weight.item())
""",
        "-1.5\n-2.0",
    ),
}


@pytest.mark.parametrize("claim", CLAIMS)
def test_lightning_and_accelerate(claim, framework):
    program, printed = CLAIMS[claim]
    assert framework("lightning").output(LIGHTNING + program) == printed


RANKS = """
import os, torch, torch.distributed as dist
from accelerate import Accelerator
def main(rank):
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE="2", LOCAL_WORLD_SIZE="2",
                      MASTER_ADDR="127.0.0.1", GLOO_SOCKET_IFNAME="lo", OMP_NUM_THREADS="1")
    dist.init_process_group("gloo", "file://" + os.path.abspath("store"), rank=rank, world_size=2)
    accelerator, x = Accelerator(cpu=True), torch.tensor([rank + 1.0])
    for way in ("net(x)", "accelerator.unwrap_model(model)(x)", "model.forward(x)",
                "model(x) + model.module(2 * x)"):
        net = torch.nn.Linear(1, 1)
        model = accelerator.prepare(net)
        assert isinstance(model, torch.nn.parallel.DistributedDataParallel)
        eval(way).sum().backward()
        both = [torch.empty(1, 1), torch.empty(1, 1)]
        dist.all_gather(both, net.weight.grad)
        if rank == 0:
            print(torch.equal(*both), flush=True)
torch.multiprocessing.start_processes(main, nprocs=2, start_method="fork")
"""


def test_only_the_wrapper_averages_gradients(framework):
    assert framework("lightning").output(RANKS).split() == ["False", "False", "True", "True"]
