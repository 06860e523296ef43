"""Seeded programs for the fixes of ML501 to ML510. Each prints `cured` last if its bug is gone."""

from textwrap import dedent, indent

import pytest

from tests.proofs.generated_fixes import prove_fixes

IMPORTS = "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n"


def program(init, forward, verdict, header=IMPORTS, first=""):
    def body(lines):
        return indent(dedent(lines).strip("\n"), " " * 8)

    return (
        f"{header}class Net(nn.Module):\n"
        f"    def __init__(self, n=2):\n{body(first)}\n        super().__init__()\n{body(init)}\n"
        f"    def forward(self, x):\n{body(forward)}\n        return x\n"
        "net = Net()\n"
        "x = net(torch.linspace(-2, 2, 400).view(200, 2))\n"
        f"print('cured' if {verdict} else 'harm')\n"
    )


def discarded(rng):
    init = rng.choice(["self.t = torch.ones(2)", "self.register_buffer('t', torch.ones(2))"])
    init += "\nself.act = nn.ReLU()\nself.w = nn.Parameter(torch.ones(2))"
    forward, verdict = rng.choice(
        [
            ("x.clamp(0, 1)", "x.min() >= 0"),
            ("(x.clamp(\n    0,  # low\n    1))", "x.min() >= 0"),
            ("if x.dim(): F.relu(x)", "x.min() >= 0"),
            ("self.act(x)", "x.min() >= 0"),
            ("x.view(-1)", "x.dim() == 1"),
            ("x.unsqueeze(0).double(); y = 1", "x.dtype == torch.float64"),
            ("self.t.double()", "net.t.dtype == torch.float64"),
            ("self.w.clamp(0, 0.5)", "net.w.max() < 1"),
            ("self.w.data.clamp(0, 0.5)", "net.w.max() < 1"),
            ("self.w.data.long()", "not net.w.is_floating_point()"),
            ("self.w.sum().backward()\nself.w.grad.clamp(0, 0.5)", "net.w.grad.max() < 1"),
            ("self.w.sum().backward()\nself.w.grad.unsqueeze(0)", "net.w.grad.dim() == 2"),
        ]
    )
    return program(init, forward + rng.choice(["", "  # meant to last"]), verdict)


def dropout(rng):
    rate = rng.choice(["0.5", "self.p", "self.p if self.p else 0.3", "(self.p or 0.2)"])
    attend = "F.scaled_dot_product_attention(x[None], x[None], x[None]"
    forward = rng.choice(
        [
            f"x = F.dropout(x, {rate})",
            f"x = F.dropout(\n    x,  # input\n    p={rate},  # rate\n)",
            f"x = F.dropout(input=x, p={rate}, inplace=False)",
            f"x = [F.dropout(x, {rate}) for _ in range(2)][0]",
            f"def inner(y):\n    return F.dropout(y, {rate})\nx = inner(x)",
            "x = self.drop(x)",
            f"x = {attend}, None, {rate})[0]",
            f"x = {attend}, dropout_p={rate}, is_causal=True)[0]",
        ]
    )
    init = "self.p = 0.5\nself.drop = partial(F.dropout, p=0.5)"
    verdict = "torch.equal(net.eval()(x), net(x)) and not torch.equal(net.train()(x), net(x))"
    return program(init, forward, verdict, f"from functools import partial\n{IMPORTS}")


LAYER = "nn.Linear(2, 2)"
LISTS = [
    f"self.h = [{LAYER} for _ in range(n)]",
    f"self.h = {LAYER}, {LAYER}",
    f"self.h = []  # filled below\nfor _ in range(n):\n    self.h.append({LAYER})",
    f"self.h = [{LAYER}]\nself.h += [{LAYER}]",
    f"made = [{LAYER}, {LAYER}]\nself.h = made",
    f"made = [{LAYER}]\nself.h = made\nmade.append({LAYER})",
    f"self.h = [{LAYER}, {LAYER}, torch.relu]",
]
LIST_USES = [
    "for layer in self.h:\n    x = layer(x)",
    "x = self.h[1](self.h[-1](x))",
    "for layer in reversed(self.h[:len(self.h)]):\n    x = layer(x)",
    "for layer in [torch.relu] + list(self.h):\n    x = layer(x)",
    "x = (self.h * 2)[3](x)",
    "x = (self.h[:1] * 2)[1](x)",
    "x = self.h[self.h.index(self.h[0])](x)",
    "self.h = [layer for layer in self.h]",
]
DICTS = [
    f"self.h = {{'a': {LAYER}, 'b': {LAYER}}}",
    f"self.h = dict(a={LAYER}, b={LAYER})",
    f"self.h = {{key: {LAYER} for key in ('a', 'b')}}",
    f"self.h = {{'a': {LAYER}}}\nself.h[f'b{{n}}'] = {LAYER}",
    f"self.h = {{'a': {LAYER}}}\nself.h[f'b.{{n}}'] = {LAYER}",
    f"self.h = {{'a': {LAYER}, 'train': {LAYER}}}",
    f"self.h = {{'a': {LAYER}, 0: {LAYER}}}",
]
DICT_USES = [
    "x = self.h['a'](x) if 'a' in self.h else x",
    "for key, layer in self.h.items():\n    x = layer(x)",
    "x = sum(layer(x) for layer in self.h.values())",
    "x = self.h.get('a')(x)",
    "x = (self.h | {})['a'](x)",
    "x = self.h[next(reversed(self.h))](x)",
]


def containers(rng):
    inits, usages = rng.choice([(LISTS, LIST_USES), (DICTS, DICT_USES)])
    init, usage = rng.choice(inits), rng.choice(usages[: rng.choice([3, 9])])
    late_import = "from torch.nn import Linear, Module\n"
    is_early, is_bare = rng.random() < 0.1, rng.random() < 0.3
    parts = ("pass", init) if is_early else (init, "")
    text = program(parts[0], usage, "len(net.state_dict()) == 4", first=parts[1])
    if is_bare and "torch." not in init + usage:
        text = text.replace(IMPORTS, late_import).replace("nn.M", "M").replace("nn.L", "L")
        text = text.replace("x = net(", "import torch\nx = net(")
    return text


def freeze(rng):
    subject = rng.choice(["self.fc", "self.fc.weight", "self.body[0]"])
    slips = ["require_grad", "requires_grad_"] + ["requires_grad"] * 2 * ("weight" not in subject)
    value = rng.choice(["False", "False", "(  # for good\n    False)", "n > 2", "0", "None"])
    name = rng.choice(slips)
    init = f"self.fc = {LAYER}\nself.body = nn.Sequential(self.fc)\n{subject}.{name} = {value}"
    forward = rng.choice(["x = self.body(x)"] * 4 + [f"print({subject}.{name})"])
    return program(init + "  # frozen", forward, "not net.fc.weight.requires_grad")


def repeated(rng):
    group = rng.choice(
        [f"[{LAYER}]", f"[{LAYER},]", f"[{LAYER}, nn.ReLU()]", f"[\n    {LAYER},  # one\n]"]
    )
    product = rng.choice(
        [
            "{} * 4",
            "2 * n * {}",
            "{} * n * 2",
            "n * {} * (n + 0)",
            "({} * n) * n",
            "{} * ((n - 1) * 4)",
            "{} * (  # depth\n    n + 2)",
            "{} * (n +  # depth\n    2)",
        ]
    ).format(group)
    holder = rng.choice(["nn.ModuleList({})", "nn.Sequential(*{})", "nn.ModuleList([] + {})"])
    init = f"self.h = {holder.format(product)}"
    return program(init, "x = self.h[-1](x)", "len(list(net.parameters())) == 8")


def joined(rng):
    contexts = rng.sample(["torch.no_grad()", "torch.autocast('cpu')"], 2)
    header = rng.choice(
        [
            "{} and {}",
            "({}) and ({})",
            "({} and {})",
            "(({} and {}))",
            "({} and {}) as entered",
            "{} and {} as entered",
            "({}  # and why\n      and {})",
            "{} and \\\n        {}",
            "torch.device('cpu'), {} and {}",
            "({} and {}), torch.device('cpu')",
            "torch.device('cpu') and ({} and {})",
        ]
    ).format(*contexts)
    verdict = "not x.requires_grad and x.dtype == torch.bfloat16"
    return program(f"self.fc = {LAYER}", f"with {header}:\n    x = self.fc(x)", verdict)


GENERATORS = {
    "ML501": discarded,
    "ML502": dropout,
    "ML503": containers,
    "ML505": freeze,
    "ML507": repeated,
    "ML510": joined,
}


@pytest.mark.parametrize("code", GENERATORS)
def test_a_fix_cures_its_bug_and_breaks_nothing(framework, code):
    def is_cured(printed):
        return printed.endswith("cured")

    trials = prove_fixes(framework("torch"), code, GENERATORS[code], cured=is_cured)
    assert all(trial.before.printed.endswith("harm") for trial in trials)
