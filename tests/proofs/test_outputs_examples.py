from tests.proofs.example_pairs import prove_examples
from tests.proofs.generated_fixes import prove_fixes

OUTCOMES = {
    "ML512": ("loss: 5.909", "loss: 0.000"),
    "ML513": ("divergence: -1.636", "divergence: 0.000"),
    "ML516": ("gradient: 0.0", "gradient: 1000.0"),
    "ML521": ("same forecast: False", "same forecast: True"),
    "ML522": ("first pixel: [0.0, 0.0]", "first pixel: [0.0, 1.0]"),
    "ML523": ("the weights sum to 5.0", "the weights sum to 1.0"),
    "ML524": ("training sees: plain", "training sees: augmented"),
    "ML525": ("pretrained: True", "pretrained: False"),
}

test_examples = prove_examples("torch", OUTCOMES)


def softmax_into_loss(rng):
    softmax = rng.choice(
        ["F.softmax(x, dim=1)", "x.softmax(1)", "torch.softmax(x, -1)", "(x  # why\n).softmax(-1)"]
    )
    loss = rng.choice(["F.nll_loss({}, y)", "nn.NLLLoss()(input={}, target=y)"])
    return (
        "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n"
        f"x, y = torch.randn(3, {rng.randint(3, 9)}), torch.arange(3)\n"
        f"loss = {loss.format(softmax)}  # the loss\n"
        "print(torch.isclose(loss, F.cross_entropy(x, y)).item())\n"
    )


def test_log_softmax_fixes(framework):
    prove_fixes(framework("torch"), "ML513", softmax_into_loss, programs=12, cured="True".__eq__)


def linear_keras_head(rng):
    imports, package = rng.choice(
        [
            ("import keras", "keras."),
            ("import tensorflow as tf", "tf.keras."),
            ("from keras import Sequential, layers, losses", ""),
        ]
    )
    cls = f"{package}losses.BinaryCrossentropy"
    loss = rng.choice(
        [
            "'binary_crossentropy'",
            f"{package}losses.binary_crossentropy",
            f"{cls}()",
            f"{cls}(from_logits=False)",
            f"{cls}(  # named\n    name='loss')",
        ]
    )
    return (
        f"import numpy as np\n{imports}\n"
        f"model = {package}Sequential([{package}layers.Dense(1)])\n"
        f"model.compile('sgd', {rng.choice(['loss=', ''])}{loss}, run_eagerly=True)  # compiled\n"
        "model.build((None, 1))\n"
        "model.set_weights([np.array([[-2.0]]), np.zeros(1)])\n"
        "model.train_on_batch(np.ones((4, 1)), np.ones((4, 1)))\n"
        "print('stuck' if model.get_weights()[0].item() == -2 else 'learns')\n"
    )


def test_from_logits_fixes(framework):
    keras = framework("tensorflow")
    trials = prove_fixes(keras, "ML513", linear_keras_head, programs=12, cured="learns".__eq__)
    assert {trial.before.printed for trial in trials} == {"stuck"}


def test_keras_recovers_scores_and_a_single_softmax_is_constant(framework):
    program = """
import keras, numpy as np
def built(units, activation, loss):
    model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(units, activation=activation)])
    model.compile("sgd", loss=loss, run_eagerly=True)
    return model
sure = built(3, "softmax", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
sure.set_weights([100 * np.eye(3), np.zeros(3)])
print(sure.test_on_batch(np.eye(3), np.arange(3)) < 1e-6)
print((built(1, "softmax", "binary_crossentropy").predict_on_batch(np.eye(3)) == 1).all())
print(built(1, "sigmoid", "categorical_crossentropy").test_on_batch(np.eye(3), np.eye(3, 1)) < 1e-6)
"""
    assert framework("tensorflow").output(program).split() == ["True"] * 3
