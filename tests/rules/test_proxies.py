"""ML203's level, and when its guard is safe."""

import pytest

from tests.rules.support import fixed, only

PROXY = """
import copy, pickle, multiprocessing, gym, torch

class Proxy{base}:
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name)
{rest}
"""
HOLDER = "class Agent:\n    def __init__(self): self.proxy = Proxy(1)\n"


@pytest.mark.parametrize(
    ("base", "rest", "level"),
    [
        ("", "", "warning"),
        ("", "proxy = Proxy(1)\ncopy.deepcopy([1])", "warning"),
        ("", "copy.copy([Proxy(1)])", "warning"),
        ("", "torch.save(Proxy(1).state_dict(), 'p')", "warning"),
        ("(gym.Env)", "", "warning"),
        ("(torch.utils.data.Dataset)", "", "error"),
        ("", "    def __len__(self): ...\n    def __getitem__(self, i): ...", "error"),
        ("", "    def clone(self): return copy.copy(self)", "error"),
        ("", "def save(it): pickle.dumps({'it': it})\nsave(Proxy(1))", "error"),
        ("", f"{HOLDER}copy.deepcopy(Agent())", "error"),
        ("", "multiprocessing.Process(target=print, args=(Proxy(1),))", "error"),
        ("", "with multiprocessing.Pool() as pool: pool.map(print, [Proxy(1)])", "error"),
    ],
)
def test_level(base, rest, level):
    assert only("ML203", PROXY.format(base=base, rest=rest)).level == level


@pytest.mark.parametrize(
    ("rest", "safe"),
    [
        ("", True),
        ("    __getitem__ = __getattr__", False),
        ("    def get(self, name): return self.__getattr__(name)", False),
        ("    def close(self): del self.inner", False),
    ],
)
def test_the_guard_is_safe_only_where_that_is_shown(rest, safe):
    assert only("ML203", PROXY.format(base="", rest=rest)).fix.safe is safe


def test_the_guard_names_the_property_too():
    rest = "    @property\n    def model(self): return self.inner"
    source = PROXY.format(base="", rest=rest).replace("getattr(self.inner", "getattr(self.model")
    assert 'if name in ("inner", "model"):' in fixed("ML203", source)
