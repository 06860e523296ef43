"""The tables behind ML7, and the reasons for its silences, on the real libraries."""

import json
from pathlib import Path

from mlint.facts import estimators, frames, tensorflow_api

AVERAGES = ("binary", "micro", "macro", "weighted", "samples", "None")
# For each question in run_estimators.py, the entries for which the answer is yes.
HOLDS = {
    "splitters": estimators.SPLITTERS,
    "revisits": estimators.REVISITING_SPLITTERS,
    "keeps_groups": estimators.GROUP_SPLITTERS,
    "split_functions": estimators.SPLIT_FUNCTIONS,
    "cross_validations": estimators.CROSS_VALIDATIONS,
    "searches": estimators.SEARCHES,
    "oversamplers": estimators.OVERSAMPLERS,
    "stateful": estimators.STATEFUL - estimators.SUPERVISED,
    "supervised": estimators.SUPERVISED,
    "selectors": estimators.SELECTORS,
    "cross_fitters": estimators.CROSS_FITTERS,
    "composites": estimators.COMPOSITES,
    "classifiers": estimators.CLASSIFIERS,
    "trees": estimators.TREES,
    "pruning": estimators.PRUNING,
    "ranking_metrics": estimators.RANKING_METRICS,
    "metric_functions": estimators.METRICS,
    "is_symmetric": {
        f"{name} {average}"
        for name, asymmetry in estimators.ASYMMETRIC_METRICS.items()
        for average in asymmetry.symmetric_averages
    },
    "conversions": frames.CONVERSIONS,
    "row_keepers": frames.ROW_KEEPERS - frames.CONVERSIONS,
    "row_pickers": frames.ROW_PICKERS,
    "concatenations": frames.CONCATENATIONS,
    "one_hots": frames.ONE_HOTS,
    "argmaxes": frames.ARGMAXES - {"tensorflow.argmax"},
    "roundings": frames.ROUNDINGS,
}
# And those for which it is no.
FAILS = {
    "revisits": estimators.SPLITTERS - estimators.REVISITING_SPLITTERS,
    "keeps_groups": {"ShuffleSplit"},
    "stateful": {"Normalizer", "PolynomialFeatures"},
    "supervised": {"StandardScaler", "PCA", "SimpleImputer", "VarianceThreshold"},
    "classifiers": {"Ridge"},
    "trees": {"RandomForestClassifier"},
    "is_symmetric": {
        f"{name} {average}".strip()
        for name, asymmetry in estimators.ASYMMETRIC_METRICS.items()
        for average in (AVERAGES if asymmetry.symmetric_averages else [""])
        if average not in asymmetry.symmetric_averages
        # Each row has one label here, which makes every metric by samples the accuracy.
        if average != "samples"
        # Swapped, it accepts only labels, and then gives the same wrong loss as in ML706.
        if name != "log_loss"
    },
}


def test_tables_of_estimators_and_frames(framework):
    asked = {name: sorted({*HOLDS[name], *FAILS.get(name, ())}) for name in HOLDS}
    program = Path(__file__).with_name("run_estimators.py")
    answers = json.loads(framework("sklearn").output(program, stdin=json.dumps(asked)))
    assert answers == {name: sorted(entries) for name, entries in HOLDS.items()}


def test_a_scaler_or_imputer_before_the_split_tells_nothing(framework):
    program = """
import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

gains = []
for seed in range(10):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(1000, 20)), rng.integers(0, 2, 1000)
    X[rng.random(X.shape) < 0.1] = np.nan
    steps = make_pipeline(SimpleImputer(), StandardScaler())
    early = cross_val_score(LogisticRegression(), steps.fit_transform(X, y), y).mean()
    gains.append(early - cross_val_score(make_pipeline(steps, LogisticRegression()), X, y).mean())
print(np.mean(gains))
"""
    assert float(framework("sklearn").output(program)) <= 0.001


def test_boosters_score_the_rows_that_they_watch(framework):
    program = """
import lightgbm, numpy as np, xgboost
X, y, seen = np.arange(80.0).reshape(40, 2), np.arange(40) % 2, [{}, {}]
rows = xgboost.DMatrix(X, y)
xgboost.train({"nthread": 1}, rows, 1, evals=[(rows, "a")], evals_result=seen[0], verbose_eval=0)
rows, record = lightgbm.Dataset(X, y), lightgbm.record_evaluation(seen[1])
lightgbm.train({"verbose": -1, "n_jobs": 1}, rows, 1, valid_sets=[rows], callbacks=[record])
model = xgboost.XGBClassifier(n_estimators=1, n_jobs=1).fit(X, y, eval_set=[(X, y)], verbose=0)
print(all([*seen, model.evals_result()]))
"""
    assert framework("sklearn").output(program) == "True"


def test_keras_goes_on_from_its_weights_until_they_are_reset(framework):
    program = f"""
import keras, numpy as np, tensorflow as tf
X = np.ones((8, 1))
inputs = keras.Input((1,))
makers = {{
    "Sequential": lambda: keras.Sequential([inputs, keras.layers.Dense(1)]),
    "Model": lambda: keras.Model(inputs, keras.layers.Dense(1)(inputs)),
    "load_model": lambda: makers["Model"]().save("a.keras") or keras.saving.load_model("a.keras"),
}}
def loss():
    return net.fit(X, X * 9, validation_split=0.5, verbose=0).history["val_loss"][0]
for name in {sorted(estimators.NETWORKS)}:
    net = makers[name]()
    net.compile("sgd", "mse", run_eagerly=True)
    net.save_weights("a.weights.h5")
    starts = {{"set_weights": net.get_weights(), "load_weights": "a.weights.h5"}}
    first = loss()
    assert loss() < first
for reset in {sorted(estimators.WEIGHT_RESETS)}:
    getattr(net, reset)(starts[reset])
    assert loss() == first
print(int(tf.argmax([1, 3, 2])))
"""
    assert framework("tensorflow").output(program) == "1"


def test_which_datasets_reshuffle(framework):
    program = f"""
import os, keras, numpy as np, tensorflow as tf
for n in range(24):
    os.makedirs(f"data/{{n:02}}")
    tf.io.write_file(f"data/{{n:02}}/a.txt", "a")
    tf.io.write_file(f"data/{{n:02}}/a.png", tf.io.encode_png(np.zeros((2, 2, 3), "uint8")))
    tf.io.write_file(f"data/{{n:02}}/a.wav", tf.audio.encode_wav(np.zeros((4, 1), "float32"), 8))
def load(name, **options):
    if name == "list_files":
        return tf.data.Dataset.list_files("data/*/a.txt", **options)
    return getattr(keras.utils, name)("data", verbose=False, **options).map(lambda x, y: y)
def changes(data):
    return str(list(data.as_numpy_iterator())) != str(list(data.as_numpy_iterator()))
for name in {sorted(estimators.SHUFFLING_SOURCES)}:
    assert changes(load(name, seed=1)) and not changes(load(name, shuffle=False)), name
rows = tf.data.Dataset.from_tensor_slices(range(99))
for name in {sorted(name[1:] for name in frames.DATASET_KEEPERS if name[0] == ".")}:
    kept = getattr(rows, name)(*([] if name == "cache" else [3]))
    assert sorted(np.ravel(list(kept.as_numpy_iterator()))) == list(range(99))
assert {tensorflow_api.DATASET_TRANSFORMS!r} <= set(dir(rows))
print(
    changes(rows.shuffle(99, seed=1).map(abs).batch(2).prefetch(1)),
    changes(rows.shuffle(99).cache()),
    changes(rows.shuffle(99, None, False)),
)
"""
    assert framework("tensorflow").output(program) == "True False False"
