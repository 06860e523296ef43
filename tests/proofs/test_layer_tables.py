"""Execute the tables about layers, their containers and their signatures on real torch."""

from mlint.facts import layers, torch_api
from mlint.facts.names import table

SIGNATURES = """
import inspect, torch
for name, parameters in {signatures!r}.items():
    cls = eval(name)
    cls = torch.nn.RNNBase if issubclass(cls, torch.nn.RNNBase) else cls
    real = list(inspect.signature(cls).parameters)
    listed = parameters.replace("| ", "").split()
    assert [each for each in real if each != "mode"][: len(listed)] == listed, name
for name, position in {altering!r}.items():
    real = list(inspect.signature(eval(name)).parameters)
    assert position == (real.index("inplace") if "inplace" in real else None), name
    layer = eval(name)(*{{"GroupNorm": (1, 2), "LayerNorm": (2,)}}.get(name[9:], ()))
    x = torch.randn(2, 2, 2)
    kept = x.clone()
    assert layer(x).shape == x.shape and torch.equal(x, kept), name
print("ok")
"""
CONTAINERS = """
import torch
for name, methods in {containers!r}.items():
    new = torch.nn.ReLU if "Module" in name else lambda: torch.nn.Parameter(torch.ones(1))
    key = "a" if name.endswith("Dict") else 0
    for method, counts in methods.items():
        for count in counts:
            box = eval(name)({{key: new()}} if key else [new()])
            given = {{"append": [new()], "extend": [[new()]]}}.get(method, [key, new()])
            getattr(box, method)(*given[:count])
print("ok")
"""
TENSORS = """
import numpy, torch
live = torch.ones(2, requires_grad=True)
given = dict(from_numpy=(numpy.ones(2),), full=((2,), 1), linspace=(0, 1, 2), randint=(2, (2,)))
given |= dict(tensor=([1.0],), zeros_like=(live,), rand_like=(live,))
for name in {factories!r}:
    assert not getattr(torch, name)(*given.get(name, (2,))).requires_grad, name
for name in {whole!r}:
    assert not getattr(live, name)().is_floating_point(), name
print("ok")
"""


def test_signatures(framework):
    program = SIGNATURES.format(signatures=layers.SIGNATURES, altering=layers.ALTERING_LAYERS)
    assert framework("torch").output(program) == "ok"


def test_methods_of_containers(framework):
    assert framework("torch").output(CONTAINERS.format(containers=layers.CONTAINER_METHODS)) == "ok"


def test_tensors_that_need_no_gradient(framework):
    factories = sorted(torch_api.FROM_SCRATCH | table("zeros_like rand_like FloatTensor"))
    assert all(torch_api.is_factory(f"torch.{name}") for name in factories)
    program = TENSORS.format(factories=factories, whole=sorted(torch_api.TO_WHOLE_NUMBERS))
    assert framework("torch").output(program) == "ok"


MAPPING = """
import re, torch
names = [name for name in dir(torch.nn) if re.fullmatch({pattern!r}, "torch.nn." + name)]
for name in names:
    rank = int(name[-2]) + 2 if name[-2].isdigit() else 3
    given = (4, 4, 1) if "Conv" in name else dict(Linear=(4, 4), Flatten=()).get(name, (2,))
    layer, x = getattr(torch.nn, name)(*given), torch.randn([4] * rank)
    before = [each.clone() for each in (x, *layer.state_dict().values())]
    assert not torch.equal(layer(x), x), name
    assert all(map(torch.equal, before, (x, *layer.state_dict().values()))), name
print(len(names))
"""


def test_mapping_layers_only_give_a_result(framework):
    assert framework("torch").output(MAPPING.format(pattern=layers.MAPPING_LAYERS.pattern)) == "21"
