from textwrap import indent

from tests.proofs.generated_fixes import prove_fixes

UPDATES = [
    "{}.at[0].set(5.0)",
    "{}.at[0].add(2.0).at[1].multiply(3.0)",
    "({}  # The array.\n    .at[1]\n    .max(7.0))",
    "{}.at[:1].set(  # Only the first.\n    9.0\n)",
    "optax.apply_updates({}, jnp.ones(2))",
]
# Each prints whether the update arrived. Some leave no place that an assignment could reach.
HOLDERS = [
    ("x", "x = jnp.ones(2)\n{}\nshow(x)", ""),
    ("x", "def f(x):\n{}\n    return x\nshow(f(jnp.ones(2)))", "    "),
    ("x", "x = jnp.ones(2)\ndef f():\n{}\n    return x\nshow(f())", "    "),
    ("x", "x = jnp.ones(2)\ndef f():\n    global x\n{}\nf()\nshow(x)", "    "),
    ("x", "def f(x):\n{}\nx = jnp.ones(2)\nf(x)\nshow(x)", "    "),
    ("x", "rows = [jnp.ones(2)]\nfor x in rows:\n{}\nshow(rows[0])", "    "),
    ("x", "x = jnp.ones(2)\nfor _ in range(2):\n{}\nshow(x)", "    "),
    ("box['w']", "box = {{'w': jnp.ones(2)}}\n{}\nshow(box['w'])", ""),
    ("box[0]", "box = (jnp.ones(2),)\n{}\nshow(box[0])", ""),
    ("pair.w", "pair = namedtuple('Pair', 'w')(jnp.ones(2))\n{}\nshow(pair.w)", ""),
    (
        "self.w",
        "class Model:\n    def __init__(self):\n        self.w = jnp.ones(2)\n"
        "    def step(self):\n{}\nmodel = Model()\nmodel.step()\nshow(model.w)",
        " " * 8,
    ),
]


def discarded_update(rng):
    place, program, margin = rng.choice(HOLDERS)
    statement = rng.choice(UPDATES).format(place) + rng.choice(["", "  # Why.", "; pass"])
    return (
        "from collections import namedtuple\nimport jax.numpy as jnp\nimport optax\n"
        "show = lambda array: print(bool((array != 1).any()))\n"
        f"{program.format(indent(statement, margin))}\n"
    )


def test_a_fixed_update_arrives(framework):
    prove_fixes(framework("jax"), "ML606", discarded_update, programs=30, cured="True".__eq__)


def discarded_transform(rng):
    chain = rng.choice([".batch(2)", ".repeat(2)", ".map(lambda n: n + 1).cache()", ".skip(1)"])
    statement = rng.choice([f"data{chain}", f"(data  # All of it.\n        {chain})"])
    return (
        "import tensorflow as tf\ndef load(training):\n    data = tf.data.Dataset.range(4)\n"
        f"    if training:\n        {statement}\n    return data\n"
        "print(str(list(load(True))) != str(list(load(False))))\n"
    )


def test_a_fixed_dataset_is_transformed(framework):
    tensorflow = framework("tensorflow")
    prove_fixes(tensorflow, "ML606", discarded_transform, programs=6, cured="True".__eq__)


SIGNATURES = {
    "h": "h",
    "h,": "h",
    "*inputs": "inputs[0]",
    "h, gain=(1)": "h * gain",
    "h, **options": "h",
    "h, *, gain=1": "h * gain",
    "h, /": "h",
}
LOOPS = [
    ("for factor in factors:", "factor"),
    ("for i in range(2):", "factors[i]"),
    ("for i, factor in enumerate(factors):", "(factor + 0 * i)"),
    ("for i in range(2):\n    factor = factors[i]", "factor"),
]


def late_bound_checkpoint(rng):
    signature, given = rng.choice(list(SIGNATURES.items()))
    head, factor = rng.choice(LOOPS)
    result, before, inside = f"{given} * {factor}", "", ""
    form = rng.choice(["lambda", "def", "factory", "earlier"])
    definition = f"def stage({signature}  # Its input.\n):\n    return {result}\n"
    function = "stage"
    if form == "lambda":
        function = f"lambda {signature}: {result}"
    elif form == "factory":
        inside, function = f"def make():\n{indent(definition, '    ')}    return stage\n", "make()"
    else:
        before, inside = (definition, "") if form == "earlier" else ("", definition)
    option = f"use_reentrant={rng.random() < 0.5}"
    call = f"x = checkpoint(  # Saves memory.\n    {function}, x, {option})\n"
    body = f"{before}{head}\n{indent(inside + call, '    ')}"
    if rng.random() < 0.7:
        body = f"def run(x):\n{indent(body, '    ')}    return x\nx = run(x)\n"
    return (
        "import torch\nfrom torch.utils.checkpoint import checkpoint\n"
        "factors = [torch.tensor(2.0), torch.tensor(3.0)]\n"
        f"x = start = torch.ones((), requires_grad=True)\n{body}"
        "x.backward()\nprint(start.grad.item())\n"
    )


def test_a_fixed_checkpoint_gives_the_right_gradient(framework):
    trials = prove_fixes(framework("torch"), "ML607", late_bound_checkpoint, cured="6.0".__eq__)
    assert {trial.before.printed for trial in trials} == {"9.0"}
