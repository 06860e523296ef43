"""Every row of the tables on tracing is executed. Each program prints the rows that do not hold."""

from mlint.facts import host, jax_api, modes, tensorflow_api

PRELUDE = """
import functools, importlib, inspect

def named(name):
    root, *parts = name.split(".")
    found = importlib.import_module(root)
    for part in parts:
        if not hasattr(found, part):
            importlib.import_module(f"{found.__name__}.{part}")
        found = getattr(found, part)
    return found

def expect(row, holds):
    if not holds:
        print(row)

def times_run(use):
    runs = []
    use(lambda *given: runs.append(1) or given[-1])
    return len(runs)
"""


def assert_holds(environment, program, **tables):
    rows = {k: sorted(v) if isinstance(v, frozenset) else v for k, v in tables.items()}
    given = "".join(f"{name} = {table!r}\n" for name, table in rows.items())
    assert environment.output(PRELUDE + given + program, seconds=600) == ""


KEYS = """
import jax, jax.numpy as jnp, numpy as np
from scipy.stats import spearmanr

two = jnp.ones(2)
GIVEN = {
    "truncated_normal": (-1, 1), "multivariate_normal": (jnp.zeros(1), jnp.eye(1)),
    "categorical": (two,), "pareto": (2.0,), "rayleigh": (1.0,), "weibull_min": (1.0, 1.0),
    "geometric": (0.3,), "triangular": (0.0, 0.5, 1.0), "randint": ((), 0, 5), "choice": (5,),
    "permutation": (5,), "rademacher": ((),),
}
keys = jax.random.split(jax.random.key(0), 4000)

def drawn(name, **options):
    draw = lambda key: getattr(jax.random, name)(key, *GIVEN.get(name, ()), **options)
    return np.asarray(jax.jit(jax.vmap(draw))(keys)).reshape(len(keys), -1)[:, 0]

def related(one, other):
    return abs(spearmanr(one, other)[0]) > 0.15

leaders = {group: drawn(group) for group in GROUPS if group != "split"}
for group, leader in leaders.items():
    for name in GROUPS[group]:
        mine = drawn(name)
        for other in leaders:
            expect((name, other), related(mine, leaders[other]) == (other == group))
expect("weighted", related(drawn("choice", p=jnp.ones(5) / 5), leaders[WEIGHTED]))
expect("distinct", related(drawn("choice", replace=False), leaders[DISTINCT]))
expect("split", (jax.random.split(keys[0], 5)[:2] == jax.random.split(keys[0])).all())
for name in CONSUMERS:
    expect(name, next(iter(inspect.signature(named(name)).parameters)) == "key")
for name, keyword in REORDERINGS.items():
    one, other = (named(name)(keys[0], **{keyword: n * jnp.arange(9)}) for n in (1, 10))
    expect(name, (10 * one == other).all())
"""


def test_the_samplers_of_a_group_and_no_others_depend_on_each_other(framework):
    assert_holds(
        framework("jax"),
        KEYS,
        GROUPS={group: sorted(names) for group, names in jax_api.KEY_GROUPS.items()},
        WEIGHTED=jax_api.WEIGHTED_CHOICE,
        DISTINCT=jax_api.DISTINCT_CHOICE,
        CONSUMERS=jax_api.KEY_CONSUMERS,
        REORDERINGS=jax_api.REORDERINGS,
    )


JAX = """
import collections, jax, jax.numpy as jnp, flax.linen as nn, optax
from flax.training.train_state import TrainState

x = jnp.ones(1)

def thrice(function):
    return [jax.block_until_ready(function(x)) for _ in range(3)]

def scalar(body):
    return lambda x: body(x).sum()

for name, keyword in COMPILERS.items():
    expect(name, times_run(lambda body: thrice(named(name)(scalar(body)))) == 1)
    expect(name, next(iter(inspect.signature(named(name)).parameters)) == keyword)
for name in TRANSFORMS:
    # A new function each time, as `checkpoint` remembers those that it has seen.
    transformed = lambda body: lambda x: named(name)(scalar(body))(x)
    expect(name, times_run(lambda body: thrice(transformed(body))) == 3)
    expect(name, times_run(lambda body: thrice(jax.jit(transformed(body)))) == 1)
for keyword, given in [*((each, 1) for each in POSITIONS), (NAMES, "n")]:
    compiler = jax.pmap if "broadcast" in keyword else jax.jit
    compiler(lambda x, n: expect(keyword, n == 2) or x, **{keyword: given})(x, 2)

for name, (position, keyword, carry) in LOOPS.items():
    expect(name, list(inspect.signature(named(name)).parameters)[position] == keyword)
    seen = []
    def body(*given):
        seen.append(given[carry].shape)
        return (given[carry] + 1, None) if "scan" in name else given[carry] + 1
    if "scan" in name:
        named(name)(body, x, length=5)
    else:
        named(name)(*((0, 5) if "fori" in name else (lambda x: x[0] < 6,)), body, x)
    expect(name, seen == [(1,)])

for name in CALLBACKS:
    def use(body):
        shape = () if "debug" in name else (x,)
        thrice(jax.jit(lambda x: named(name)(body, *shape, x)))
        jax.effects_barrier()
    expect(name, times_run(use) == 3)

for name in AT_UPDATES:
    given = {"apply": jnp.exp, "min": 0.0}.get(name, 5.0)
    array = jnp.full(1, 2.0)
    expect(name, getattr(array.at[0], name)(given)[0] != 2 and array[0] == 2)
for name, keyword in UPDATING.items():
    params = {"w": x}
    expect(name, named(name)(updates={"w": x}, **{keyword: params})["w"] == 2 and params["w"] == 1)
state = TrainState.create(apply_fn=print, params={"w": x}, tx=optax.sgd(1.0))
pair = collections.namedtuple("Pair", "step")(0)
for name in STATE_UPDATES:
    old = pair if name == "_replace" else state
    given = {"grads": {"w": x}} if name == "apply_gradients" else {"step": 1}
    expect(name, getattr(old, name)(**given).step == 1 and old.step == 0)
stepped = state.apply_gradients(grads={"w": x})
for name in FIXED:
    old, new = (x, x + 1) if hasattr(x, name) else (state, stepped)
    expect(name, getattr(old, name) == getattr(new, name))
for name in ARRAY_METHODS:
    expect(name, callable(getattr(x, name)))
for name in SELECTIONS:
    flag = jnp.array([True])
    given = ([flag, ~flag], [x, 2 * x]) if name == "jax.numpy.select" else (flag, x, 2 * x)
    expect(name, named(name)(*given)[0] in (1, 2))

for name in BASES:
    class Dropping(named(name)):
        @nn.compact
        def __call__(self, x):
            return nn.Dropout(0.5, deterministic=False)(x)
    masks = [
        Dropping().apply({}, jnp.ones(64), rngs={"dropout": jax.random.key(seed)})
        for seed in (0, 0, 1)
    ]
    expect(name, (masks[0] == masks[1]).all() and (masks[0] != masks[2]).any())
"""


def test_what_jax_traces_and_copies(framework):
    assert_holds(
        framework("jax"),
        JAX,
        COMPILERS=jax_api.COMPILERS,
        TRANSFORMS=jax_api.TRANSFORMS,
        POSITIONS=jax_api.STATIC_POSITIONS,
        NAMES=jax_api.STATIC_NAMES,
        LOOPS=jax_api.LOOPS,
        CALLBACKS=jax_api.CALLBACKS,
        AT_UPDATES=jax_api.AT_UPDATES,
        UPDATING=jax_api.UPDATING_FUNCTIONS,
        STATE_UPDATES=jax_api.STATE_UPDATES,
        FIXED=jax_api.FIXED_ATTRIBUTES,
        ARRAY_METHODS=jax_api.ARRAY_METHODS,
        SELECTIONS=jax_api.SELECTIONS,
        BASES=jax_api.APPLIED_BASES,
    )


TENSORFLOW = """
import keras, numpy as np, tensorflow as tf

tf.autograph.set_verbosity(0)
Dataset, x = named(DATASET), tf.ones([2, 2])
thrice = lambda function: [function(x) for _ in range(3)]
expect(FUNCTION, times_run(lambda body: thrice(named(FUNCTION)(func=body))) == 1)
for name in CALLBACKS:
    def use(body):
        if "generator" in name:
            data = named(name)(lambda: (body(n) for n in range(3)), tf.int64)
        else:
            data = Dataset.range(3).map(lambda n: named(name)(body, [n], tf.int64))
        list(data)
    expect(name, times_run(use) == 3)

single = lambda n: Dataset.from_tensors(n)
always = lambda n: n >= 0
FUNCTIONS = {"map": lambda n: n, "filter": always, "flat_map": single, "interleave": single}
for name, keyword in TRACERS.items():
    def use(body):
        list(getattr(Dataset.range(9), name)(**{keyword: lambda n: FUNCTIONS[name](body(n))}))
    expect(name, times_run(use) == 1)
GIVEN = {
    "apply": [lambda data: data.take(1)], "concatenate": [Dataset.range(2)], "shard": [2, 0],
    "take_while": [always], "with_options": [tf.data.Options()],
    **{name: [function] for name, function in FUNCTIONS.items()},
    **{name: [] for name in ("cache", "enumerate", "unbatch", "unique")},
}
for name in TRANSFORMS:
    data = Dataset.range(9).batch(3) if name in ("unbatch", "rebatch") else Dataset.range(9)
    before = str(list(data))
    made = getattr(data, name)(*GIVEN.get(name, [2]))
    expect(name, isinstance(made, Dataset) and made is not data and str(list(data)) == before)

image = tf.random.uniform([4, 4, 3])
DRAWN_FROM = {
    "shuffle": [tf.range(9)], "categorical": [tf.zeros([9, 9]), 9], "gamma": [[9], 2.0],
    "poisson": [[9], 9.0], "dropout": [image, 0.5], "random_crop": [image, [2, 2, 3]],
    "random_brightness": [image, 0.4], "random_hue": [image, 0.4],
    "random_contrast": [image, 0.5, 1.5], "random_saturation": [image, 0.5, 1.5],
}
tf.random.set_seed(0)
for name in STATEFUL:
    given = DRAWN_FROM.get(name.rpartition(".")[2], [image if "flip" in name else [9]])
    draw = tf.function(lambda: named(name)(*given, seed=1), autograph=False)
    expect(name, len({draw().numpy().tobytes() for _ in range(20)}) > 1)

def counted(base, **options):
    runs = dict.fromkeys(METHODS, 0)
    def counting(method):
        def run(self, given):
            runs[method] += 1
            return given if method == "call" else {"loss": 0.0}
        return run
    own = METHODS if base != "Layer" else ["call"]
    made = type("Counting", (getattr(keras, base),), {name: counting(name) for name in own})
    dense = keras.layers.Dense(1)
    if base == "Model":
        model = made()
    else:
        model = made([dense]) if base == "Sequential" else keras.Sequential([made(), dense])
    model.compile(loss="mse", **options)
    return model, runs

def run_twelve_batches(model, loop):
    data = [np.ones((12, 1), "float32")] * (1 if "predict" in loop else 2)
    if loop.endswith("on_batch"):
        return [getattr(model, loop)(*data) for _ in range(12)]
    getattr(model, loop)(*data, batch_size=1, verbose=0)

for base, loop in [*(("Model", each) for each in KERAS_LOOPS), *((each, "fit") for each in BASES)]:
    model, runs = counted(base)
    run_twelve_batches(model, loop)
    expect((base, loop), 0 < max(runs.values()) < 6)
model, runs = counted("Model", run_eagerly=True)
run_twelve_batches(model, "fit")
expect("run_eagerly", runs["train_step"] == 12)
"""


def test_what_tensorflow_traces_and_copies(framework):
    assert tensorflow_api.TELLING_TRANSFORMS <= tensorflow_api.DATASET_TRANSFORMS
    assert_holds(
        framework("tensorflow"),
        TENSORFLOW,
        FUNCTION=tensorflow_api.FUNCTION,
        CALLBACKS=tensorflow_api.CALLBACKS,
        DATASET=tensorflow_api.DATASET,
        TRACERS=tensorflow_api.DATASET_TRACERS,
        TRANSFORMS=tensorflow_api.DATASET_TRANSFORMS,
        STATEFUL=tensorflow_api.STATEFUL_RANDOM,
        BASES=tensorflow_api.KERAS_BASES,
        METHODS=tensorflow_api.KERAS_TRACED_METHODS,
        KERAS_LOOPS=tensorflow_api.KERAS_LOOPS,
    )


HOST = """
import time

def vary(draw, name):
    shapes = [(), (9,), (1.0, 9.0), (1, 9), (0.5,), (9, 0.5), (range(9),), (range(9), 2)]
    shapes += [(9, [0.5, 0.5]), ([0.0], [[1.0]]), ([1.0, 1.0],), (0.0, 0.5, 1.0)]
    def once(given):
        if name == "shuffle":
            draw(items := list(range(9)))
            return str(items)
        return repr(draw(*given))
    for given in shapes:
        try:
            if len({once(given) for _ in range(30)}) > 1:
                return True
        except (TypeError, ValueError, IndexError):
            pass

for name in DRAWS:
    expect(name, vary(named(name), name.rpartition(".")[2]))
for name in METHODS:
    made = (named(each)(0) for each in GENERATORS)
    holders = [named("numpy.random"), *made]
    expect(name, any(vary(getattr(each, name), name) for each in holders if hasattr(each, name)))
for name in GENERATORS:
    expect(name, named(name)(7).random() == named(name)(7).random())
for name in CLOCKS:
    first = named(name)()
    sum(range(3_000_000))
    expect(name, named(name)() > first)
"""


def test_host_values_differ_from_call_to_call(framework):
    assert_holds(
        framework("jax"),
        HOST,
        DRAWS=host.DRAWS,
        METHODS=host.GENERATOR_DRAWS,
        GENERATORS=host.GENERATORS,
        CLOCKS=host.CLOCKS,
    )


RECORDERS = """
import torch

x = torch.ones(64)
for name, keyword in RECORDERS.items():
    for is_training in (True, False):
        model = torch.nn.Sequential(torch.nn.Dropout(0.5)).train(is_training)
        given = {"inputs": {"forward": x}} if "module" in name else {"example_inputs": x}
        if "export" in name:
            served = named(name)(**{keyword: model}, args=(x,)).module()
        else:
            served = named(name)(**{keyword: model}, **given, check_trace=False).eval()
        expect(name, bool((served(x) == 0).any()) == is_training)
for name in KEEPERS:
    expect(name, callable(named(name)))
"""


def test_a_trace_and_an_export_keep_the_mode(framework):
    recorders, keepers = modes.MODE_RECORDERS, modes.RECORD_KEEPERS
    assert_holds(framework("torch"), RECORDERS, RECORDERS=recorders, KEEPERS=keepers)
