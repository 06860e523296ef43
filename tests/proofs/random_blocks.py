"""Seeded random Gluon blocks whose loop counts can all be read from their source.

Every value has the shape (2, 2), so any two can be combined. Nothing here knows which blocks fail.
"""

import random
import textwrap

DENSE = "nn.Dense(2, in_units=2)"

HEADER = f"""\
import functools
import operator

from mxnet.gluon import nn


def accumulate(start, layers, source):
    for layer in layers:
        start = start + layer(source)
    return start


class _Residual(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.body = {DENSE}

    def hybrid_forward(self, F, x):
        return x + self.body(x)


class _Base(nn.HybridBlock):
    def make(self, count, layer):
        stack = nn.HybridSequential()
        for _ in range(count):
            stack.add(layer())
        return stack

    def step(self, total, term):
        return total + term
"""

LAYERS = [DENSE] * 6 + ["_Residual()", "nn.Activation('tanh')", "nn.BatchNorm(in_channels=2)"]

CONTAINERS = [
    "{s} = nn.HybridSequential()\nfor _ in range({n}):\n    {s}.add({layer})",
    "{s} = nn.HybridSequential()\nfor rate in {rates}:\n    {s}.add({layer})",
    "{s} = nn.HybridSequential()\n{s}.add(*[{layer} for _ in range(1, {n} + 1)])",
    "{s} = [{layer} for _ in range({n})]\nfor child in {s}:\n    self.register_child(child)",
    "with self.name_scope():\n    {s} = self.make({n}, lambda: {layer})",
]

# Each of these loops binds `layer` to the members of the container in turn.
LOOPS = [
    "for layer in {s}:",
    "for index, layer in enumerate({s}):",
    "for index in range(len({s})):\n    layer = {s}[index]",
    "for layer, rate in zip({s}, range(9)):",
    "for layer in list({s})[1:]:",
]

TERMS = ["layer({v})"] * 6 + [
    "F.relu(layer({v}))",
    "0.5 * layer({v})",
    "layer({v}) * {v}",
    "layer({v}) * {w}",
    "layer({v} + {w})",
    "layer(F.tanh({v}))",
    "layer({v}) * ({v} > 0)",
    "layer(F.BlockGrad({v}))",
    "layer({w})",
    "{s}[0]({v})",
]

UPDATES = ["{a} + {term}"] * 8 + [
    "F.elemwise_add({a}, {term})",
    "self.step({a}, {term})",
    "{term} + {a}",
    "{a} + {term} + {w}",
    "{a} + {v} + {term}",
    "{a} + layer({a})",
    "layer({a}) + {v}",
    "{a} - {term}",
    "0.9 * {a} + {term}",
    "F.relu({a} + {term})",
    "F.identity({a}) + {term}",
    "F.broadcast_add({a}, {term})",
    "F.add_n({a}, {term})",
]

STARTS = ["{v}"] * 6 + ["{v} + {w}", "{w} + {v}", "{w}", "F.identity({v})", "F.zeros_like({v})"]

BRANCHES = ["{term}", "{v} + {term}", "{v} + {term}", "{term} + {v}", "F.relu({v} + {term})"]

JOINS = [
    "F.concat(*parts, dim=1).slice_axis(axis=1, begin=0, end=2)",
    "F.stack(*parts).mean(axis=0)",
    "F.add_n(*parts)",
    "{v} + F.add_n(*parts)",
    "sum(parts)",
    "sum(parts, {v})",
    "sum(parts) + {v}",
    "functools.reduce(operator.add, parts, {v})",
    "functools.reduce(lambda left, right: left + right, [{v}] + parts)",
    "functools.reduce(F.elemwise_add, parts + [{v}])",
]

SIMPLE = ["{v}", "{v} + {w}", "{v} * {w}", "F.tanh({v})", "{s}[0]({v})", "{v} + {s}[0]({v})"]

FORMS = [
    *["{a} = {start}\n{loop}\n    {a} = {update}"] * 5,
    "{a} = {start}\n{loop}\n    if self.deep:\n        {a} = {update}",
    "{a} = {start}\nfor index, layer in enumerate({s}):\n    if index % 3 == 2:\n        continue"
    "\n    {a} = {update}",
    "parts = []\n{loop}\n    parts.append({branch})\n{a} = {join}",
    "parts = [{branch} for layer in {s}]\n{a} = {join}",
    "{a} = sum(({term} for layer in {s}), {start})",
    "{a} = accumulate({start}, {s}, {v})",
    "{a} = {start} + {unrolled}",
    *["{a} = {simple}"] * 2,
]


def random_block(seed):
    """The source of a module whose class `Block` takes two inputs."""
    rng = random.Random(seed)
    init, forward, values = [f"self.deep = {rng.random() < 0.7}"], [], ["x", "y"]
    for number in range(rng.randint(1, 3)):
        count = rng.randint(2, 11)
        words = {"s": f"self.stack{number}", "a": f"value{number}", "n": count}
        words |= {"rates": tuple(range(count)), "layer": rng.choice(LAYERS)}
        words |= {"v": rng.choice([*values, values[-1], "x"]), "w": rng.choice(values)}
        words["unrolled"] = " + ".join(f"{words['s']}[{i}]({words['v']})" for i in range(count))
        parts = {"term": TERMS, "start": STARTS, "loop": LOOPS, "update": UPDATES}
        parts |= {"branch": BRANCHES, "join": JOINS, "simple": SIMPLE}
        for name, choices in parts.items():
            words[name] = rng.choice(choices).format(**words)
        init.append(rng.choice(CONTAINERS).format(**words))
        forward.append(rng.choice(FORMS).format(**words))
        values.append(words["a"])
    last, other = values[-1], rng.choice(values)
    result = rng.choice([last, f"{last} * {other}", f"{other} + {last}", ", ".join(values[2:])])
    return "\n".join(
        [
            f"{HEADER}\n\nclass Block(_Base):\n    def __init__(self):\n        super().__init__()",
            textwrap.indent("\n".join(init), " " * 8),
            "\n    def hybrid_forward(self, F, x, y):",
            textwrap.indent("\n".join(forward), " " * 8),
            f"        return {result}\n",
        ]
    )
