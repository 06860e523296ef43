"""The ML4 messages and fix, and the tracer's limits. The findings are in tests/cases/ML4."""

from textwrap import dedent, indent

import pytest

from tests.rules.support import fixed, lint, only

LOOP = "acc = x\nfor layer in self.layers:\n    acc = acc + layer(x)\nreturn acc"


def block(body, count="count", api="F"):
    return (
        "class Bank(HybridBlock):\n"
        "    def __init__(self, count=2):\n"
        f"        self.layers = [nn.Dense(2) for _ in range({count})]\n"
        f"    def hybrid_forward(self, {api}, x):\n{indent(dedent(body), ' ' * 8)}\n"
    )


def codes(text):
    return [finding.code for finding in lint(text) if finding.code in ("ML000", "ML401", "ML403")]


@pytest.mark.parametrize(
    ("body", "count", "words"),
    [
        (LOOP, "9", "`x` starts a sum and is used at least 10 times, so the first"),
        (LOOP, "count", "so with 7 iterations or more the first"),
        (LOOP, "count + 2", "with 7 iterations or more"),
        (LOOP.replace("self.layers", "self.layers[2:]"), "count", "with 7 iterations or more"),
        (LOOP.replace("layer(x)", "layer(x) * x"), "count", "with 4 iterations or more"),
        ("return F.concat(*[x + f(x) for f in self.layers])", "count", "with 4 iterations or more"),
    ],
)
def test_the_message_says_when_it_fails(body, count, words):
    assert words in only("ML401", block(body, count)).message


@pytest.mark.parametrize(
    ("body", "old", "new"),
    [
        (LOOP, "acc = x", "acc = api.identity(x)"),
        (LOOP.replace("= x", "= (x)  # why"), "= (x)", "= api.identity((x))"),
        (LOOP.replace("= x", "= x + api.relu(x)"), "= x +", "= api.identity(x) +"),
        ("return sum((f(x) for f in self.layers), x)", ", x)\n", ", api.identity(x))\n"),
        ("return api.concat(*[x + f(x) for f in self.layers])", "[x +", "[api.identity(x) +"),
        (
            "v = x\nfor f in self.layers:\n    x = x + f(v)\nreturn x",
            "v = x",
            "v = api.identity(x)",
        ),
    ],
)
def test_the_fix_copies_one_use_with_the_methods_own_api(body, old, new):
    text = block(body, api="api")
    assert only("ML401", text).fix.safe
    assert fixed("ML401", text) == text.replace(old, new)
    assert codes(fixed("ML401", text)) == []


def test_the_fix_never_copies_what_may_be_a_number():
    body = "start = x if self.residual else 0\n" + LOOP.replace("acc = x", "acc = start")
    assert "F.identity(x) if self.residual else 0" in fixed("ML401", block(body))


def test_no_fix_where_f_is_out_of_reach():
    helper = "def mix(self, x):\n" + indent(LOOP, "    ")
    assert only("ML401", block("return self.mix(x)") + indent(helper, "    ")).fix is None


def test_no_fix_where_the_start_is_written_in_place():
    assert only("ML401", block(LOOP.replace("acc = x", "acc = x\nacc[:, 0] = 0"))).fix is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x.detach()", "`.detach` of `x` works only eagerly"),
        ("x *= 2", "write `a = a * b`"),
        ("nd.relu(x)", "`nd.relu` on a graph value"),
        ("bool(x.sum())", "the truth test of `bool(x.sum())`"),
    ],
)
def test_an_eager_only_message_names_the_operation(line, message):
    assert message in only("ML403", block(line)).message


def test_a_sum_of_900_terms():
    terms = " + ".join(f"self.layer{number}(x)" for number in range(900))
    assert codes(block(f"return x + {terms}")) == ["ML401"]


@pytest.mark.parametrize(
    "body",
    [
        "y = x" + ".relu()" * 200,
        "y = " + " or ".join(["self.flag"] * 900),
        "if self.k == 0:\n    pass\n"
        + "".join(f"elif self.k == {n}:\n    pass\n" for n in range(900)),
        "".join(f"if self.flag{n}:\n    x = F.relu(x)\n" for n in range(300)),
        "for i in range(10**12):\n    x = F.relu(x)",
        "while True:\n    x = F.relu(x)",
        "def again(v):\n    return again(v) + again(v)\nagain(x)",
        "items = [x]\nitems.append(items)\nF.concat(*items)\nitems == items + items",
        "items = [x]\nfor _ in range(200):\n    items = [items, items] * 200\nF.concat(items)",
        "n = 2\nfor _ in range(200):\n    n = n**n",
    ],
    ids=lambda body: body[:24],
)
def test_the_trace_gets_past_awkward_code(body):
    assert codes(block(f"{body}\nreturn F.relu(x).shape")) == ["ML403"]


def test_what_was_seen_before_a_limit_is_still_reported():
    loops = "".join(f"{'    ' * depth}for _ in range(200):\n" for depth in range(6))
    assert codes(block(f"print(x.shape)\n{loops}{'    ' * 6}x = x * 2")) == ["ML403"]
