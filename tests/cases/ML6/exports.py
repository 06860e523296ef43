import contextlib

import torch
import torchvision
from torch import nn

EXAMPLE = torch.ones(1, 4)


def build():
    return nn.Sequential(nn.Linear(4, 4), nn.Dropout(0.5))


def saved(file):
    torch.jit.save(torch.jit.trace(build(), EXAMPLE), file)  # expect: ML608


def too_late(weights):
    net = torchvision.models.resnet18().to("cpu")
    net.load_state_dict(weights)
    with torch.no_grad():
        traced = torch.jit.trace(net, EXAMPLE)  # expect: ML608
    return traced.eval()


def again(file):
    model = build()
    model.eval()
    model(EXAMPLE)
    model.train()
    program = torch.export.export(model, (EXAMPLE,))  # expect: ML608
    torch.export.save(program, file)


def by_method(file):
    model = build()
    torch.jit.trace_module(model, {"forward": EXAMPLE}).save(file)  # expect: ML608


def in_eval(file):
    model, other = build().eval(), build()
    other.train(False)
    torch.jit.trace(model, EXAMPLE).save(file)
    torch.jit.trace(other, EXAMPLE).save(file)


@contextlib.contextmanager
def evaluating(module):
    module.eval()
    yield
    module.train()


def quiet(file, given, configure):
    model, handed, trained = build(), build(), build()
    with evaluating(model):
        torch.jit.trace(model, EXAMPLE).save(file)
    configure(handed)
    torch.jit.trace(handed, EXAMPLE).save(file)
    torch.jit.trace(given, EXAMPLE).save(file)
    torch.jit.trace(nn.Sequential(nn.LayerNorm(4)), EXAMPLE).save(file)
    torch.jit.script(build()).save(file)
    traced = torch.jit.trace(trained, EXAMPLE)
    torch.optim.SGD(traced.parameters(), lr=0.1).step()
    traced.save(file)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.drop = nn.Dropout(0.5)

    def forward(self, x):
        return self.drop(x)


def built_in_the_call(file):
    torch.jit.trace(Net().eval(), EXAMPLE).save(file)
    torch.jit.trace(Net(), EXAMPLE).save(file)  # expect: ML608
