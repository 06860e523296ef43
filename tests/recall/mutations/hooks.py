"""Attribute hooks."""

import ast
import re

from tests.recall.code import FUNCTIONS, mentions, spelled, statements
from tests.recall.registry import mutation

WRAPPERS = """
from torch import nn
class Wrapper(nn.Module):
    def __init__(self):
        super().__init__()
        self.module = nn.Linear(2, 2)
    def __getattr__(self, name):
        try:
            return super().__getattr__(name)
        except AttributeError:
            return getattr(self.module, name)
class Proxy:
    def __init__(self, dataset):
        self.dataset = dataset
    def __getattr__(self, name):
        if name == "dataset":
            raise AttributeError(name)
        return getattr(self.dataset, name)
"""


def _hooks(code):
    for owner in code.nodes(ast.ClassDef):
        for each in owner.body:
            if isinstance(each, FUNCTIONS) and each.name == "__getattr__":
                yield owner, statements(each)


@mutation("ML202", word="__getattr__", example=WRAPPERS)
def forward_before_super(code):
    for _, body in _hooks(code):
        if len(body) == 1 and isinstance(body[0], ast.Try) and body[0].handlers:
            fallback = body[0].handlers[0].body[-1]
            asks_super = mentions(body[0].body[0], r"^return super\(.*\)\.__getattr__")
            if asks_super and mentions(fallback, r"^return getattr\(self\.\w*(module|model), "):
                yield [code.replace(body[0], spelled(fallback))]


@mutation("ML203", word="__getattr__", example=WRAPPERS)
def drop_proxy_guard(code):
    for owner, body in _hooks(code):
        if len(body) != 2 or not mentions(body[0], r"^if .*:\s+raise AttributeError.*$"):
            continue
        read = re.fullmatch(r"return getattr\(self\.(\w+), \w+\)", spelled(body[1]))
        is_plain = all(mentions(base, r"^(object|[\w.]*Dataset)$") for base in owner.bases)
        if read and is_plain and not mentions(owner, r"def __(setstate|reduce|new)"):
            defaults = rf"^(def )?{read[1]}\b.*[=(]|^@property\ndef {read[1]}\b"
            if not any(mentions(each, defaults) for each in owner.body):
                yield [code.remove(body[0])]
