"""The tables of losses, gradients and axes, on the real frameworks."""

import json
from pathlib import Path

from mlint.facts import axes, gradients, losses

TABLES = json.dumps(
    {
        name: table
        for module in (axes, gradients, losses)
        for name, table in vars(module).items()
        if name.isupper()
    },
    default=sorted,
)

ON_TENSORFLOW = """
import json, sys
import keras, numpy as np, tensorflow as tf
tables, eye = json.load(sys.stdin), tf.eye(3)
def named(table, package):
    return [name for name in tables[table] if name.startswith(package)]
def function(name):
    is_of_version_1 = name.endswith("_v2") and "compat" not in name
    return eval(("tf.compat.v1." if is_of_version_1 else "tf.") + name.partition(".")[2])
def layer(name, *given):
    return getattr(keras.layers, name.partition(".")[2])(*given)

for name in named("SOFTMAXES", "tensorflow") + named("SIGMOIDS", "tensorflow"):
    assert np.allclose(function(name)(200 * eye - 100), eye), name
for name in named("WANTS_LOGITS", "tensorflow"):
    extra = {"pos_weight": 1.0} if "weighted" in name else {}
    labels = tf.range(3) if "sparse" in name else eye
    cost = lambda x: np.mean(function(name)(labels=labels, logits=x, **extra))
    assert cost(200 * eye - 100) < 1e-6 and cost(eye) > 0.5, name
    assert tables["WANTS_LOGITS"][name] == [1, "logits"], name
    assert np.mean(function(name)(labels, eye, **extra)) == cost(eye), name
for name in tables["TENSORFLOW_SOFTMAXES"]:
    assert np.allclose(np.sum(function(name)(tf.random.normal([2, 3, 4])), -1), 1), name
given = {"cast": ["float64"], "expand_dims": [0], "reshape": [[-1]], "clip_by_value": [0, 1]}
for name in named("KEEPS_SCALE", "tensorflow") + named("CLAMPS", "tensorflow"):
    assert np.sum(function(name)(eye, *given.get(name.partition(".")[2], []))) == 3, name
for name in named("KEEPS_SHAPE", "tensorflow"):
    assert function(name)(eye).shape == (3, 3), name
given = {"keras.Dropout": [0.5], "keras.Reshape": [(3, 1)], "keras.Activation": ["tanh"]}
for name in tables["KERAS_KEEPS_SCALE"]:
    assert np.sum(layer(name, *given.get(name, []))(eye)) == 3, name
for name in named("KEEPS_SHAPE", "keras"):
    assert layer(name, *given.get(name, []))(eye).shape == (3, 3), name
for name in tables["KERAS_LINEAR_LAYERS"]:
    rank = 2 if name == "keras.Dense" else int(name[-2]) + 2
    built = layer(name, *[5, 1][: 1 + (rank > 2)])
    assert built(tf.ones([2] * rank)).shape[-1] == 5, name
    assert built.activation is keras.activations.linear, name
for name in named("LAST_AXIS_LAYERS", "keras"):
    position, keyword = tables["LAST_AXIS_LAYERS"][name]
    assert position == 0 and getattr(layer(name, *[5, 1][: 1 + ("Conv" in name)]), keyword) == 5
for name, cls in tables["KERAS_CROSS_ENTROPIES"].items():
    labels, wrong = tf.range(3) if "parse" in name else eye, tf.Variable(1 - 3 * eye)
    for loss, learns in [(keras.losses.get(name), False), (getattr(keras.losses, cls)(True), True)]:
        with tf.GradientTape() as tape:
            value = loss(labels, 2 * wrong)
        assert bool(np.any(tape.gradient(value, wrong))) == learns or "Bin" not in cls, name
        assert learns or np.mean(loss(labels, eye)) < 1e-5, name
print("all hold")
"""


def test_torch_entries(framework):
    assert framework("torch").output(Path(__file__).with_name("run_outputs.py"), stdin=TABLES) == ""


def test_tensorflow_and_keras_entries(framework):
    assert framework("tensorflow").output(ON_TENSORFLOW, stdin=TABLES) == "all hold"
