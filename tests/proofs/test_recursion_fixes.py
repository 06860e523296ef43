"""The fixes that end a recursion, on seeded programs that run before and after."""

from textwrap import indent

from tests.proofs.generated_fixes import prove_fixes

ATTEMPT = """
def attempt(action):
    try:
        print(action())
    except RecursionError:
        print("overflow")
"""


def has_no_overflow(printed):
    return "overflow" not in printed


def text_walk(rng):
    tests = ["isinstance({}, Sequence)", "isinstance({}, (list, Iterable))"]
    test = rng.choice([*tests, "hasattr({}, '__iter__')"]).format("batch")
    test = rng.choice(["{}", "({})", "{} and len(batch) < 9", "type(batch) is set or {}"]).format(
        test
    )
    walk = rng.choice(
        [
            "[move(each) for each in batch]",
            "list(map(move, batch))",
            "[move(each) for _, each in enumerate(batch)]",
        ]
    )
    body = rng.choice(
        [
            f"if {test}:  # Any container.\n    return {walk}\nreturn batch",
            f"if not ({test}):\n    return batch  # A leaf.\nreturn {walk}",
            f"return {walk} if {test} else batch",
            f"is_nested = {test}\nif is_nested:\n    return {walk}\nreturn batch",
            f"if isinstance(batch, Sized) and {test}:\n    return {walk}\nreturn batch",
            f"if isinstance(batch, Sequence):\n    return tuple({walk})\n"
            f"if {test}:\n    return {walk}\nreturn batch",
        ]
    )
    return f"""from collections.abc import Iterable, Sequence, Sized
import torch
{ATTEMPT}
def move(batch):
    if torch.is_tensor(batch):
        return batch.double()
{indent(body, "    ")}

print(move([torch.ones(1), (2, [3])]))
attempt(lambda: move([torch.ones(1), ["a.png"]]))
"""


def module_wrapper(rng):
    asked = rng.choice(["name", "key"])
    base, start = rng.choice(
        [
            ("nn.Module", "super().__init__()\n        self.module = module"),
            ("nn.Module", "super().__init__()\n        self.add_module('module', module)"),
            ("nn.DataParallel", "super().__init__(module)"),
        ]
    )
    read = rng.choice(["self.module", "self.unwrapped", "self.inner()"])
    body = rng.choice(
        [
            f"return getattr({read}, {asked})",
            f"if hasattr({read}, {asked}):\n    return getattr({read}, {asked})\n"
            f"return super().__getattr__({asked})",
            f"if hasattr(self.head, {asked}):\n    return getattr(self.head, {asked})\n"
            f"return getattr({read}, {asked})",
        ]
    )
    opening = rng.choice(["", '"""Forward."""\n', "# Ask the child.\n"])
    return f"""from torch import nn
{ATTEMPT}
class Wrapper({base}):
    def __init__(self, module: nn.Module):
        {start}
        self.head = nn.ReLU()

    @property
    def unwrapped(self):
        return self.module

    def inner(self):
        return self.module

    def __getattr__(self, {asked}):
{indent(opening + body, " " * 8)}

attempt(lambda: Wrapper(nn.Linear(3, 1)).in_features)
"""


def proxy(rng):
    base = rng.choice(["", "", "(Dataset)", "(dict)"])
    stored = rng.choice(["inner", "_inner", "__inner"])
    read = rng.choice([f"self.{stored}", "self.wrapped", "self.unwrap()"])
    body = rng.choice(
        [
            f"return getattr({read}, name)",
            f"if name in self.extras:\n    return self.extras[name]\nreturn getattr({read}, name)",
            f"try:\n    return self.extras[name]\nexcept (KeyError, AttributeError):\n"
            f"    return getattr({read}, name)",
            f"if name in self.__dict__:\n    return self.__dict__[name]\n"
            f"return getattr({read}, name)",
        ]
    )
    # Asked on purpose, `__getattr__` gives the wrapped object's attribute of that name.
    extra, use = rng.choice(
        [
            ("", "proxy.size"),
            ("", "hasattr(proxy, 'other')"),
            ("__call__ = __getattr__", "proxy('inner'), proxy('_inner'), proxy('wrapped')"),
            ("def ask(self, name): return self.__getattr__(name)", "proxy.ask('inner')"),
        ]
    )
    opening = rng.choice(["", '"""Forward."""\n', "# Ask the wrapped one.\n"])
    return f"""import copy, pickle
from types import SimpleNamespace
from torch.utils.data import Dataset
{ATTEMPT}
class Proxy{base}:
    def __init__(self, inner):
        self.{stored} = inner
        self.extras = {{"tag": 1}}

    @property
    def wrapped(self):
        return self.{stored}

    def unwrap(self):
        return self.{stored}

    def __getattr__(self, name):
{indent(opening + body, " " * 8)}

    {extra}

proxy = Proxy(SimpleNamespace(size=3, inner=4, _inner=5, wrapped=6))
print({use})
"""


def copied_proxy(rng):
    copier = rng.choice(["copy.copy({})", "copy.deepcopy({})", "pickle.loads(pickle.dumps({}))"])
    lines = proxy(rng).splitlines()[:-1]
    return "\n".join([*lines, f"print({copier.format('proxy')}.size)\n"])


def test_turning_str_away(framework):
    trials = prove_fixes(framework("torch"), "ML101", text_walk, programs=20, cured=has_no_overflow)
    assert not any(has_no_overflow(trial.before.printed) for trial in trials)


def test_deferring_to_the_module(framework):
    trials = prove_fixes(framework("torch"), "ML202", module_wrapper, programs=16, cured="3".__eq__)
    assert {trial.before.printed for trial in trials} == {"overflow"}


def test_a_safe_guard_leaves_a_working_proxy_as_it_was(framework):
    trials = prove_fixes(framework("torch"), "ML203", proxy, programs=16)
    assert all(trial.before.ok for trial in trials)
    assert any(trial.safe for trial in trials)


def test_the_guard_lets_a_proxy_be_copied(framework):
    trials = prove_fixes(framework("torch"), "ML203", copied_proxy, programs=16, cured="3".__eq__)
    assert all(trial.before.error.startswith("RecursionError") for trial in trials)
