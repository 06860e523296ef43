from textwrap import indent

from tests.proofs.generated_fixes import prove_fixes

DATA = """\
import numpy as np
import pandas as pd
from sklearn import decomposition, metrics, preprocessing
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
X = pd.DataFrame(np.random.default_rng({seed}).normal(size=(80, 3)), columns=list("abc"))
y = (X.a + X.b * X.c > 0.5).astype(int)
train, test, y_train, y_test = train_test_split(X, y, random_state=0)
"""


def placed(rng, body):
    """At the top level, in a function or in a method."""
    return rng.choice(
        [
            body,
            f"def main(train, test):\n{indent(body, '    ')}main(train, test)\n",
            f"class A:\n def b(self, train, test):\n{indent(body, '  ')}A().b(train, test)\n",
        ]
    )


def refitted(rng):
    step = rng.choice(
        [
            "preprocessing.StandardScaler()",
            "preprocessing.MinMaxScaler()",
            "preprocessing.RobustScaler()",
            "decomposition.PCA(2)",
        ]
    )
    columns = rng.choice(["", ".values", '[["a", "b"]]', ".iloc[:, :2]"])
    again = rng.choice(
        [
            f"step.fit_transform(test{columns})",
            f"(step  # the same one\n    .fit_transform(  # again\n test{columns},\n))",
            f"step.fit_transform(X=test{columns})",
            f"step.fit_transform(test{columns}, y_test)",
            f"{step}.fit_transform(test{columns})",
        ]
    )
    # With a fit on other columns in between, `transform` would raise.
    between = rng.choice(["", "", "", "step.fit(np.ones((5, 7)).cumsum(0))\n"])
    body = (
        f"step = {step}\nlearned = step.fit_transform(train{columns})\n{between}asked = {again}\n"
        "LogisticRegression().fit(learned, y_train).predict(asked)\n"
        f"print(np.allclose(asked, {step}.fit(train{columns}).transform(test{columns})))\n"
    )
    return DATA.format(seed=rng.randrange(99)) + placed(rng, body)


def swapped(rng):
    name, options = rng.choice(
        [
            ("recall_score", ""),
            ("r2_score", ""),
            ("classification_report", ", digits=3"),
            ("f1_score", ', average="weighted"'),
            ("roc_auc_score", ""),
        ]
    )
    guess = rng.choice(
        [
            "guess",
            "model.predict(  # held out\n    test)",
            "(model.predict_proba(test)[:, 1] > 0.5)",
            "(  # as a list\n  guess\n  .tolist()  # é\n)",
            "(kept := guess)",
        ]
    )
    truth = rng.choice(["y_test", "(y_test)", "y_test.values", "[each for each in y_test]"])
    arguments = rng.choice(["{}, {}", "\n  {},  # first\n  {}  # second\n", "y_true={}, {k}={}"])
    arguments = arguments.format(guess, truth, k="y_score" if "auc" in name else "y_pred")
    body = (
        "model = LogisticRegression().fit(train, y_train)\nguess = model.predict(test)\n"
        f"score = metrics.{name}({arguments}{options})\n"
        f"print(score == metrics.{name}(y_test, guess{options}))\n"
    )
    return DATA.format(seed=rng.randrange(99)) + placed(rng, body)


def reshuffled(rng):
    arguments = rng.choice(
        [
            "60",
            "60, 1",
            "(60),",
            "60, 1, True",
            "buffer_size=60, seed=2  # fixed\n",
            "\n  60,  # all\n  reshuffle_each_iteration=True,\n",
            "60, reshuffle_each_iteration=None, name='a'",
        ]
    )
    before = rng.choice(["", "", ".map(abs)", ".shuffle(9)"])
    after = rng.choice(["", ".prefetch(1)", ".batch(2).unbatch()"])
    body = (
        f"rows = tf.data.Dataset.range(60){before}.shuffle({arguments}){after}\n"
        "train, test = rows.take(40), rows.skip(40)\n"
        "print(set(train.as_numpy_iterator()).isdisjoint(test.as_numpy_iterator()))\n"
    )
    return "import tensorflow as tf\ntrain = test = None\n" + placed(rng, body)


def test_ml704_fixes(framework):
    prove_fixes(framework("sklearn"), "ML704", refitted, programs=16, cured="True".__eq__)


def test_ml705_fixes(framework):
    prove_fixes(framework("tensorflow"), "ML705", reshuffled, programs=10, cured="True".__eq__)


def test_ml707_fixes(framework):
    prove_fixes(framework("sklearn"), "ML707", swapped, programs=12, cured="True".__eq__)
