"""Ways to patch nn.Module, and to put it back."""

import contextlib
import unittest
from unittest import mock

import flax.linen
import pytest
import torch
from torch import nn
from torch.nn import Module as Base

_saved = None
_originals = {}


def hook(module, name): ...


def renamed_import():
    Base.__delattr__ = hook  # expect: ML201


def local_import():
    import torch.nn.modules.module as internals

    internals.Module.__getattribute__ = hook  # expect: ML201


def several_names():
    for name in ("__getattr__", "__setattr__"):
        setattr(nn.Module, name, hook)  # expect: ML201


def rebinds_the_class(patched):
    torch.nn.Module = patched  # expect: ML201


def started():
    mock.patch("torch.nn.Module.__getattr__", hook).start()  # expect: ML201


def started_by_name():
    running = mock.patch.object(nn.Module, "__setattr__", hook)  # expect: ML201
    running.start()


def started_and_stopped(model):
    patcher = mock.patch.object(nn.Module, "__setattr__", hook)  # opt-in: ML204
    patcher.start()
    try:
        model()
    finally:
        patcher.stop()


def install():
    global _saved
    _saved = nn.Module.__getattr__
    nn.Module.__getattr__ = hook  # expect: ML201


def uninstall():
    nn.Module.__getattr__ = _saved


def install_with_table():
    _originals["setattr"] = nn.Module.__setattr__
    nn.Module.__setattr__ = hook  # expect: ML201


def uninstall_with_table():
    nn.Module.__setattr__ = _originals["setattr"]


def restored_by_helper(model):
    nn.Module.__getattr__ = hook  # opt-in: ML204
    try:
        model()
    finally:
        uninstall()


@contextlib.contextmanager
def no_finally():
    before = nn.Module.__getattr__
    nn.Module.__getattr__ = hook  # expect: ML201
    yield
    nn.Module.__getattr__ = before


def patched_inside_try(model):
    before = nn.Module.__getattr__
    try:
        nn.Module.__getattr__ = hook  # opt-in: ML204
        return model()
    finally:
        setattr(nn.Module, "__getattr__", before)


@pytest.fixture
def patched_for_a_test():
    before = nn.Module.__getattr__
    nn.Module.__getattr__ = hook  # opt-in: ML204
    yield
    nn.Module.__getattr__ = before


def test_with_monkeypatch(monkeypatch):
    monkeypatch.setattr(nn.Module, "__getattr__", hook)  # opt-in: ML204


@mock.patch("torch.nn.Module.__getattr__", hook)  # opt-in: ML204
def test_decorated(): ...


class Tracing:
    def __enter__(self):
        self.before = nn.Module.__getattr__
        nn.Module.__getattr__ = hook  # opt-in: ML204

    def __exit__(self, *error):
        nn.Module.__getattr__ = self.before


class Suite(unittest.TestCase):
    def setUp(self):
        self.addCleanup(setattr, nn.Module, "__getattr__", nn.Module.__getattr__)
        nn.Module.__getattr__ = hook  # opt-in: ML204


def other_things(model: nn.Module = None):
    flax.linen.Module.__getattr__ = hook
    nn.Linear.__getattr__ = hook
    type(model).__getattr__ = hook
    model.__getattr__ = hook


def __getattr__(name):
    return getattr(nn.Module, name)
