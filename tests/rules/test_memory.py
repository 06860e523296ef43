"""The levels of the shared-memory rules, and which of their fixes are safe."""

from textwrap import dedent, indent

import pytest

from tests.rules.support import fixed, only

IMPORTS = "import copy\nimport numpy as np\nimport torch\nfrom torch import nn\n"
KEEP = "def keep(array):\n    return nn.Parameter(torch.from_numpy(array))\n"
HALVE = "def halve(array):\n    t = torch.from_numpy(array)\n    t /= 2\n    return t\n"
HOLD = "class Box:\n    def __init__(self, array):\n        self.t = torch.from_numpy(array)\n"


def in_function(body):
    return "def main(given, path, frame):\n" + indent(dedent(body), "    ") + "\n"


@pytest.mark.parametrize(
    ("code", "helper"), [("ML301", KEEP), ("ML303", HALVE)], ids=lambda c: c[:9]
)
@pytest.mark.parametrize(
    ("caller", "level"),
    [
        ("pass", "warning"),
        ("f(given)", "warning"),
        ("a = np.ones(3)\nf(a)\nprint(a.shape, len(a))", "warning"),
        ("for _ in range(3):\n    a = np.ones(3)\n    f(a)", "warning"),
        ("for row in given:\n    f(row)", "warning"),
        ("a = np.ones(3)\nf(a)\nprint(a)", "error"),
        ("for _ in range(3):\n    f(given)", "error"),
        ("for _ in range(3):\n    for row in given:\n        f(row)", "error"),
        ("f(np.load(path, mmap_mode='r+'))", "error"),
        ("f(frame.values)", "error"),
        ("f(TABLE)", "error"),
    ],
)
def test_an_error_needs_another_user(code, helper, caller, level):
    call = in_function(caller.replace("f(", helper[4 : helper.index("(") + 1]))
    assert only(code, f"{IMPORTS}TABLE = np.ones(3)\n{helper}{call}").level == level


@pytest.mark.parametrize(
    ("later", "level"), [("print(given)", "warning"), ("given[0] = 1", "error")]
)
def test_a_plain_attribute_needs_a_write(later, level):
    assert only("ML301", IMPORTS + HOLD + in_function(f"Box(given)\n{later}")).level == level


def test_the_exit_hang_needs_an_export_or_an_old_torch():
    text = IMPORTS + in_function("return nn.Parameter(torch.from_numpy(np.ones(3)))")
    assert only("ML302", text).level == "warning"
    assert only("ML302", text, torch_version=(1, 4)).level == "warning"
    assert only("ML302", text, torch_version=(1, 10)).level == "error"
    assert (
        only("ML302", f"{text}def save(m):\n    torch.onnx.export(m, (), 'f')\n").level == "error"
    )


@pytest.mark.parametrize(("bar", "level"), [("0.0", "warning"), ("given(model)", "error")])
def test_a_placeholder_that_may_stay(bar, level):
    body = f"""\
        model, top = nn.Linear(1, 1), {bar}
        best = model.state_dict()
        for _ in range(3):
            path.step()
            if frame(model) > top:
                best = copy.deepcopy(model.state_dict())
        model.load_state_dict(best)"""
    assert only("ML304", IMPORTS + in_function(body)).level == level


@pytest.mark.parametrize(
    ("making", "later", "is_safe"),
    [
        ("a = np.ones(3)\na[0] = 2\na *= a.sum()", "print(a.shape)", True),
        ("a = np.ndarray((3,), buffer=given)", "pass", False),
        ("a = np.real(given)", "pass", False),
        ("a = np.exp(given, given)", "pass", False),
        ("a = given[path()]", "pass", False),
        ("a = np.ones(3)", "print(a)", False),
        ("a = np.ones(3)\ngiven.append(a[:1])", "pass", False),
        ("a = np.ones(3)\ngiven.view = a.T", "pass", False),
        ("a = np.ones(3)\npair = (a, 1)", "return pair", False),
    ],
)
def test_a_clone_is_safe_only_where_that_is_shown(making, later, is_safe):
    body = f"{making}\nweight = nn.Parameter(torch.from_numpy(a))\n{later}"
    assert only("ML302", IMPORTS + in_function(body)).fix.safe is is_safe


def test_a_leaf_stays_a_leaf():
    body = "path.register_buffer('b', torch.from_numpy(given).requires_grad_())"
    assert "(given).clone().requires_grad_()" in fixed("ML301", IMPORTS + in_function(body))
