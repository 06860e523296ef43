"""Lookups that rest on an outside base or an argument, and patches made by a helper."""

import contextlib
import torch
from torch import nn
from torch.utils.data import Subset


class Timed(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, batch):
        return self.model(batch)

    def __getattr__(self, name):
        if hasattr(self.model, name):  # expect: ML202
            return getattr(self.model, name)
        return super().__getattr__(name)


class Transparent(nn.DataParallel):
    def __getattr__(self, name):
        return getattr(self.module, name)  # expect: ML202


def override(target, name, replacement):
    setattr(target, "_saved" + name, getattr(target, name))
    setattr(target, name, replacement)


def traced(self, name):
    return self._saved__getattr__(name)


def start_tracing():
    override(nn.Module, "__getattr__", traced)  # expect: ML201


class Split(Subset):
    def __getattr__(self, name):
        return getattr(self.dataset, name)  # expect: ML203


def give_hook(cls):
    cls.__setattr__ = traced


give_hook(nn.Module)  # expect: ML201
give_hook(Timed)


@contextlib.contextmanager
def swapped(target, name, replacement):
    before = getattr(target, name)
    setattr(target, name, replacement)
    try:
        yield
    finally:
        setattr(target, name, before)


def trace_once(model):
    with swapped(nn.Module, "__getattr__", traced):  # opt-in: ML204
        model()


def stop_tracing():
    nn.Module.__getattr__ = nn.Module._before


def remember():
    nn.Module._before = nn.Module.__getattr__


class KeepsItems(dict):
    def __init__(self, defaults):
        self.defaults = defaults

    def __setattr__(self, name, value):
        self[name] = value

    def __getattr__(self, name):
        return self[name] if name in self else getattr(self.defaults, name)


class HalfGuarded:
    def __init__(self, model):
        self._model = model

    @property
    def model(self):
        return self._model

    def __getattr__(self, name):
        if name == "_model":
            raise AttributeError(name)
        return getattr(self.model, name)  # expect: ML203


class GuardsItsPrivateName:
    def __init__(self, model):
        self.__model = model

    def __getattr__(self, name):
        if name == "_GuardsItsPrivateName__model":
            raise AttributeError(name)
        return getattr(self.__model, name)


class CommentsSetNothing:
    def __init__(self):
        """setattr(self, "inner", None)"""

    def __getattr__(self, name):
        return getattr(self.inner, name)  # expect: ML202


class AsksAnotherFirst(nn.Module):
    def __init__(self, settings: dict):
        super().__init__()
        self.settings, self.body = settings, nn.ReLU()

    def __getattr__(self, name):
        if hasattr(self.settings, name):
            return getattr(self.settings, name)
        return getattr(self.body, name)  # expect: ML202


for patched in (nn.Module, nn.Linear):
    patched.__delattr__ = traced  # expect: ML201
