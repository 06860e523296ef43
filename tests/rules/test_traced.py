"""What the markers of the cases cannot say: levels, and files that are skipped by their names."""

import pytest

from tests.rules.support import lint

HEAD = """
from jax.random import normal, split, uniform
def noise(key):
    return normal(key)
def forked(key):
    return normal(split(key)[0])
"""


@pytest.mark.parametrize(
    ("code", "level"),
    [
        ("a, b = normal(key), uniform(key)", "error"),
        ("a, b = noise(key), uniform(key)", "error"),
        ("a, b = noise(key), noise(key)", "warning"),
        ("a, b = forked(key), split(key)", "warning"),
        ("a, b = split(key)\nc, d = split(key)\ne = normal(b) + uniform(d)", "error"),
        ("a, b = split(key)\nc, d = split(key)\ne = noise(b) + noise(d)", "error"),
        ("a, b = split(key)\nc, d = split(key)\ne = model.init(b), normal(d)", "warning"),
        ("def f(key):\n    a = normal(key)\n    return a + normal(key)", "error"),
        ("def f(key):\n    if normal(key) > 0:\n        return normal(key)", "error"),
        ("def f(key, o):\n    o.x += normal(key)\n    o.y[0] -= normal(key)", "error"),
        ("def f(key):\n    a = 2 * normal(key)\n    a = normal(key)\n    return a", "warning"),
        ("a, b = normal(key), model.init(other, normal(key))", "warning"),
        ("a = normal(key)\n# %%\nb = normal(key)", "warning"),
    ],
)
def test_a_reused_key_is_an_error_where_the_harm_is_certain(code, level, tmp_path):
    text = f"{HEAD}{code}\n"
    assert [(f.code, f.level) for f in lint(text, tmp_path / "a.py")] == [("ML601", level)]


@pytest.mark.parametrize("name", ["test_a.py", "a_test.py", "tests/a.py"])
def test_a_test_may_repeat_a_key(name, tmp_path):
    text = f"{HEAD}a = normal(key) - normal(key)\nb = [normal(other) for _ in range(2)]\n"
    assert {f.code for f in lint(text, tmp_path / "a.py")} == {"ML601", "ML602"}
    assert not lint(text, tmp_path / name)
