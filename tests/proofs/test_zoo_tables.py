"""The entries about torchvision's models and the schedulers of transformers."""

import json
import re

from mlint.facts import losses, modes, schedulers

MODELS = """
import json, re, sys, types
# Only detection needs torchvision's compiled operators, and they do not load beside a CPU torch.
sys.modules["torchvision._meta_registrations"] = types.ModuleType("left_out")
import torch
from torch import nn
from torchvision import models
heads, modal = json.load(sys.stdin)

def smallest(matches):
    # Of each family, as its members differ only in their sizes.
    names = filter(matches, models.list_models(models))
    size = lambda name: models.get_model_weights(name).DEFAULT.meta["num_params"]
    family = lambda name: re.match(r"[a-z_]*[a-z](_v\\d)?", name)[0]
    return {family(name): name for name in sorted(names, key=size, reverse=True)}.values()

def built(name):
    with torch.device("cpu" if "regnet" in name else "meta"):  # RegNet computes its widths.
        return models.get_model(name).to("meta")

class Head(nn.Module):
    def forward(self, x):
        self.output = x + 1
        return self.output

for start, head in heads.items():
    for name in smallest(lambda name: name.startswith(start)) or [f"none for {start}"]:
        model = built(name)
        assert isinstance(getattr(model, head), nn.Module), name
        setattr(model, head, new := Head())
        with torch.no_grad():
            assert model(torch.ones(2, 3, 224, 224, device="meta")) is new.output, name

found = smallest(lambda name: re.fullmatch(modal, f"torchvision.models.{name}"))
for name in found:
    is_modal = lambda layer: isinstance(layer, nn.BatchNorm2d) or getattr(layer, "p", 0) > 0
    assert any(layer.training and is_modal(layer) for layer in built(name).modules()), name
print(*found)
"""

SCHEDULERS = """
import inspect, json, sys, torch
from transformers import optimization
names, lengths, low = json.load(sys.stdin)
NEEDS = dict(name="linear", num_warmup_steps=2, num_training_steps=9)
for name in names:
    function, optimizer = getattr(optimization, name), torch.optim.SGD([torch.ones(1)], lr=1.0)
    parameters, rates = list(inspect.signature(function).parameters), []
    scheduler = function(optimizer=optimizer, **{k: NEEDS[k] for k in NEEDS if k in parameters})
    for _ in range(10):
        first = optimizer.param_groups[0]["lr"]
        optimizer.step()
        rates.append(optimizer.param_groups[0]["lr"])
        assert rates[-1] == first, name
        scheduler.step()
    assert max(rates) == 1 and (name not in low or rates[0] == 0), name
    for position, keyword in lengths.get(name, ()):
        assert parameters[position] == keyword and rates[8] > rates[9] == 0, name
print(len(names))
"""


def test_heads_and_modes_of_torchvision(framework):
    tables = json.dumps([losses.ZOO_HEADS, modes.MODAL_ZOO.pattern])
    modal = framework("zoo").output(MODELS, stdin=tables).split()
    families = re.search(r"\((alexnet[\w|]+)\)", modes.MODAL_ZOO.pattern)[1].split("|")
    assert all(any(name.startswith(family) for name in modal) for family in families)


def test_schedulers_of_transformers(framework):
    names = sorted(name for name in schedulers.SCHEDULERS if name[0].islower())
    low = [name for name in names if schedulers.STARTS_LOW.fullmatch(name)]
    tables = json.dumps([names, schedulers.LENGTHS, low])
    assert framework("zoo").output(SCHEDULERS, stdin=tables) == "4"
