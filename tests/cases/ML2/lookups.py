"""Reads inside __getattr__."""

import abc
import dataclasses
from collections.abc import Mapping
from typing import Generic, TypeVar

import pytorch_lightning as pl
import torch
from somewhere import Unreadable
from torch import nn

T = TypeVar("T")


class ThroughProperty(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("table", torch.zeros(3))

    @property
    def size(self):
        return len(self.table)  # expect: ML202

    def __getattr__(self, name):
        if self.size and name == "first":
            return 0
        return super().__getattr__(name)


class ForwardsEverything(nn.Module):
    def __init__(self, wrapped):
        super().__init__()
        self.wrapped = wrapped

    def __getattr__(self, name):
        return getattr(self.wrapped, name)  # expect: ML202


class Lit(pl.LightningModule):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(1))

    def __getattr__(self, name):
        if hasattr(self.scale, name):  # expect: ML202
            return 1
        return super().__getattr__(name)


class Lazy(nn.Module):
    def attach(self, extras):
        self.extras = extras

    def __getattr__(self, name):
        if name in getattr(self, "extras", {}):  # expect: ML202
            return 1
        return super().__getattr__(name)


class Typo:
    def __init__(self, inner):
        self._inner = inner

    def __getattr__(self, name):
        return getattr(self.inner_, name)  # expect: ML202


class SameName:
    def __getattr__(self, name):
        return getattr(self, name, None)  # expect: ML202


class NameGuarded(nn.Module):
    def __init__(self, inner: nn.Module):
        super().__init__()
        self.inner = inner

    def __getattr__(self, name):
        if name in ("inner", "other"):
            return super().__getattr__(name)
        return getattr(self.inner, name)


class ChildrenFirst(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = nn.Linear(1, 1)

    def __getattr__(self, name):
        if name in self.__dict__.get("_modules", {}):
            return self.__dict__["_modules"][name]
        return getattr(self.inner, name)


class PlainSettings(nn.Module):
    def __init__(self, settings):
        super().__init__()
        self.settings = settings

    def __getattr__(self, name):
        if name in self.settings:  # opt-in: ML205
            return self.settings[name]
        return super().__getattr__(name)


class OnlyForOneName(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(1, 1)

    def __getattr__(self, name):
        if name == "classifier":
            return self.head
        return super().__getattr__(name)


class Renames:
    def __getattr__(self, name):
        if name.startswith("old_"):
            return getattr(self, name[4:])
        raise AttributeError(name)


class Abstract(abc.ABC, Generic[T]):
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        if name in self.__dict__:
            return self.__dict__[name]
        try:
            return getattr(self.inner, name)  # expect: ML203
        except AttributeError:
            raise AttributeError(name) from None


class GuardsTheWrongName:
    def __init__(self, inner):
        object.__setattr__(self, "inner", inner)

    def __getattr__(self, name):
        if name == "__deepcopy__":
            raise AttributeError(name)
        return getattr(self.inner, name)  # expect: ML203


@dataclasses.dataclass
class Record:
    values: dict

    def __getattr__(self, name):
        return self.values[name]  # expect: ML203


class Slotted(Mapping):
    __slots__ = ("data",)

    def __init__(self, data):
        self.data = data

    def __getattr__(self, name):
        return self.data[name]  # expect: ML203


class ThroughItems:
    def __init__(self, data):
        self.data = data

    def __getitem__(self, key):
        return self.data[key]  # expect: ML203

    def __getattr__(self, name):
        return self[name]


class DropsIt:
    def __init__(self, handle):
        self.handle = handle

    def __getstate__(self):
        state = self.__dict__.copy()
        del state["handle"]
        return state

    def __setstate__(self, state):
        self.__dict__.update(state)

    def __getattr__(self, name):
        return getattr(self.handle, name)  # expect: ML203


def make_proxy():
    class Local:
        def __init__(self, inner):
            self.inner = inner

        def __getattr__(self, name):
            return getattr(self.inner, name)  # expect: ML203

    return Local


class Holder:
    def __init__(self, inner):
        self.inner = inner


class Underscores(Holder):
    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.inner, name)


class GuardInHelper(Holder):
    def refuse_special(self, name):
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)

    def __getattr__(self, name):
        self.refuse_special(name)
        return getattr(self.inner, name)


class LooksInDict(Holder):
    def __getattr__(self, name):
        if "inner" not in vars(self):
            raise AttributeError(name)
        return getattr(self.inner, name)


class Defaulted(Holder):
    inner = None

    def __getattr__(self, name):
        return getattr(self.inner, name)


class Reduces(Holder):
    def __reduce__(self):
        return type(self), (self.inner,)

    def __getattr__(self, name):
        return getattr(self.inner, name)


class UnknownBase(Holder, Unreadable):
    def __getattr__(self, name):
        return getattr(self.inner, name)


class AttributeDict(dict):
    def __getattr__(self, name):
        return self[name] if name in self.keys() else self.get(name)


class CopiesItselfFirst:
    def __init__(self, query):
        self._query = query

    def __copy__(self):
        return CopiesItselfFirst(self.__dict__["_query"])

    def __getattr__(self, name):
        import copy

        return copy.copy(self)._query.narrowed(name)


class RestoredByAHelper:
    def __init__(self, inner):
        self.inner = inner

    def __setstate__(self, state):
        restore_with_defaults(self, state)

    def __getattr__(self, name):
        return getattr(self.inner, name)
