"""Executes mlint/facts/estimators.py and frames.py. Each function takes one entry of a table."""

import builtins
import importlib
import json
import sys
import warnings

import imblearn.combine
import imblearn.ensemble
import imblearn.over_sampling
import lightgbm
import numpy as np
import pandas as pd
import scipy.sparse
import torch
import xgboost
from sklearn import compose, metrics, model_selection, pipeline, utils
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

warnings.simplefilter("ignore")
rng = np.random.default_rng(0)
X = rng.random((120, 4))
y = (X[:, 0] + rng.normal(0, 0.25, 120) > 0.75).astype(int)
ROWS = np.arange(120)
KNOWN = dict(utils.all_estimators())
MODULES = [imblearn.over_sampling, imblearn.combine, imblearn.ensemble, xgboost, lightgbm]
MODULES += [model_selection, pipeline, compose]
MODEL = LogisticRegression()
NEEDS = {
    "SMOTENC": {"categorical_features": [0]},
    "KMeansSMOTE": {"cluster_balance_threshold": 0.01, "kmeans_estimator": 1},
    "NuSVC": {"nu": 0.2},
    "SelectKBest": {"k": 1},
    "SelectPercentile": {"percentile": 25},
    "GenericUnivariateSelect": {"mode": "k_best", "param": 1},
    "SequentialFeatureSelector": {"estimator": MODEL, "n_features_to_select": 1},
    "OrdinalEncoder": {"handle_unknown": "use_encoded_value", "unknown_value": -1},
    "LGBMClassifier": {"verbose": -1},
    "BalancedBaggingClassifier": {"estimator": MODEL},
    "RUSBoostClassifier": {"estimator": DecisionTreeClassifier(max_depth=2)},
    **{name: {"estimator": MODEL} for name in ("RFE", "RFECV", "SelectFromModel")},
    "OneVsRestClassifier": {"estimator": MODEL},
    **{f"{kind}Classifier": {"estimators": [("a", MODEL)]} for kind in ("Voting", "Stacking")},
}


def find(name):
    return KNOWN.get(name) or next(getattr(m, name) for m in MODULES if hasattr(m, name))


def make(name, **options):
    made = find(name)(**NEEDS.get(name, {}), **options)
    small = {"random_state": 0, "n_jobs": 1, "n_estimators": 3}
    return made.set_params(**{k: v for k, v in small.items() if k in made.get_params()})


def differ(one, other):
    one, other = (each.toarray() if scipy.sparse.issparse(each) else each for each in (one, other))
    return np.shape(one) != np.shape(other) or not np.allclose(one, other)


def folds(name):
    return [tuple(map(set, pair)) for pair in find(name)().split(X, y, ROWS // 4)]


def splitters(name):
    return all(not train & test for train, test in folds(name))


def revisits(name):
    (train, _), *later = folds(name)
    return any(train & test for _, test in later)


def keeps_groups(name):
    return all(not {r // 4 for r in a} & {r // 4 for r in b} for a, b in folds(name))


def split_functions(name):
    if name == "random_split":
        parts = torch.utils.data.random_split(ROWS, [0.8, 0.2])
        return not set(parts[0]) & set(parts[1])
    a, b, c, d = model_selection.train_test_split(ROWS, ROWS)
    return set(a) == set(c) and set(b) == set(d) and len(a) > len(b) and not set(a) & set(b)


def cross_validations(name):
    model = LogisticRegression()
    find(name)(model, X, y)
    return not hasattr(model, "coef_")


def searches(name):
    search = find(name)(MODEL, {"C": [1, 2]}).fit(X, y)
    return search.best_score_ and search.cv_results_ and set(search.predict(X)) <= {0, 1}


def oversamplers(name):
    return make(name).fit_resample(X, y)[1].sum() > y.sum()


def stateful(name):
    """The same rows come out differently after a fit on others."""
    asked, more = X[:60], np.vstack([X[:60], X[60:] * [1, 9, 3, -0.0] + y[60:, None]])
    if name in ("CountVectorizer", "TfidfVectorizer", "LabelEncoder", "LabelBinarizer"):
        asked, more = ["bb", "cc", "dd"], ["aa", "bb", "cc", "dd"]
    elif name == "DictVectorizer":
        asked, more = [{"b": 1}], [{"a": 1}, {"b": 1}]
    elif name == "TfidfTransformer":
        asked, more = [[1, 1], [1, 1]], [[1, 0], [1, 1]]
    return differ(*(make(name).fit(each).transform(asked) for each in (asked, more)))


def supervised(name):
    rows = (X * 3).round() if name == "TargetEncoder" else X
    other = (X[:, 3] > 0.5).astype(int)
    return differ(*(make(name).fit(rows, labels).transform(rows) for labels in (y, other)))


def selectors(name):
    chooser = make(name).fit(X, y)
    kept = X[:, chooser.get_support()]
    return not differ(kept, chooser.transform(X)) and len(chooser.get_feature_names_out())


def cross_fitters(name):
    """Each row is its own category, so only its own label could tell."""
    own, encoder = ROWS[:, None], make(name)
    crossed, direct = encoder.fit_transform(own, y), encoder.transform(own)
    return metrics.roc_auc_score(y, crossed) < 0.6 and metrics.roc_auc_score(y, direct) == 1


def composites(name):
    step = (StandardScaler(), [0, 1, 2, 3]) if "olumn" in name else (StandardScaler(),)
    is_named = name[0].isupper()
    made = find(name)([("a", *step)]) if is_named else find(name)(step if step[1:] else step[0])
    return not differ(made.fit_transform(X), StandardScaler().fit_transform(X))


def classifiers(name):
    rows = (X * 3).astype(int) if name == "CategoricalNB" else X
    return set(make(name).fit(rows, y).predict(rows)) <= {0, 1}


def trees(name):
    return set(make(name).fit(X, y).predict_proba(X + 0.01).ravel()) == {0, 1}


def pruning(keyword):
    limit = 0.05 if keyword.endswith(("fraction_leaf", "decrease", "alpha")) else 3
    tree = DecisionTreeClassifier(**{keyword: 30 if keyword.endswith("split") else limit})
    return not set(tree.fit(X, y).predict_proba(X).ravel()) <= {0, 1}


def ranking_metrics(name):
    scores = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
    return str(getattr(metrics, name)(y, scores)) != str(getattr(metrics, name)(y, scores > 0.5))


def is_symmetric(case):
    name, _, average = case.partition(" ")
    guess = (X[:, 0] > 0.5).astype(int)
    pair = (np.eye(2)[y], np.eye(2)[guess]) if average == "samples" else (y, guess)
    options = {"average": None if average == "None" else average} if average else {}
    options |= {"beta": 2} if name == "fbeta_score" else {}
    results = (getattr(metrics, name)(*each, **options) for each in (pair, pair[::-1]))
    return len({str(np.round(r, 9) if isinstance(r, float) else r) for r in results}) == 1


def metric_functions(name):
    return callable(getattr(metrics, name))


COLUMN = np.array([[3.0], [1.0], [2.0]], dtype="float32")
FRAME = pd.DataFrame({"a": COLUMN.ravel()})
ARGUMENTS = {
    "astype": [float],
    "reshape": [-1],
    "expand_dims": [0],
    "to": ["cpu"],
    "fillna": [0],
    "replace": [9, 8],
    "rename": [str],
    "set_index": [FRAME.index],
    "select_dtypes": ["number"],
    "sort_values": ["a"],
    "merge": [FRAME],
    "join": [FRAME[[]]],
    "head": [2],
    "tail": [2],
    "query": ["a > 1"],
    "sample": [2],
    "drop": [0],
}


def applied(operation, tables):
    """To the first of the tables that it works on."""
    module, _, word = operation.rpartition(".")
    for table in tables:
        try:
            if operation.startswith("."):
                found = getattr(table, word)
                if word in ("loc", "iloc", "values"):
                    return found[:]
                return found(*ARGUMENTS.get(word, ()))
            function = getattr(importlib.import_module(module) if module else builtins, word)
            return function(table, *ARGUMENTS.get(word, ()))
        except (AttributeError, TypeError, ValueError):
            continue
    raise AssertionError(operation)


def numbers(table):
    if isinstance(table, xgboost.DMatrix | lightgbm.Dataset):
        table = table.get_data() if isinstance(table, xgboost.DMatrix) else table.data
    if isinstance(table, torch.utils.data.Dataset | torch.utils.data.DataLoader):
        table = [float(row[0]) for row in table]
    if isinstance(table, pd.DataFrame):
        table = table.iloc[:, -1]
    return np.ravel(table.toarray() if scipy.sparse.issparse(table) else table).tolist()


TENSOR, SPARSE = torch.tensor(COLUMN), scipy.sparse.csr_matrix(COLUMN)
TABLES = (FRAME, FRAME["a"], COLUMN, TENSOR, SPARSE)


def conversions(operation):
    tables = (COLUMN,) if operation.startswith(("torch", "numpy")) else TABLES
    return numbers(applied(operation, tables)) == [3, 1, 2]


def row_keepers(operation):
    tables = (TENSOR,) if operation.startswith("torch") else TABLES
    return sorted(numbers(applied(operation, tables))) == [1, 2, 3]


def row_pickers(operation):
    return set(numbers(applied(operation, TABLES))) < {1, 2, 3}


def concatenations(operation):
    table = {"scipy": SPARSE, "torch": TENSOR, "pandas": FRAME}.get(operation.split(".")[0], COLUMN)
    return sorted(numbers(applied(operation, [[table, table]]))) == [1, 1, 2, 2, 3, 3]


def one_hots(operation):
    module, _, word = operation.rpartition(".")
    options = {"classes": [0, 1, 2]} if "binarize" in word else {}
    made = getattr(importlib.import_module(module), word)([2, 0, 1], **options)
    return np.argmax(np.array(made), 1).tolist() == [2, 0, 1]


def argmaxes(operation):
    return int(applied(operation, [TENSOR])) == 0


def roundings(operation):
    return float(applied(operation, [torch.tensor(0.7), 0.7])) == 1


if __name__ == "__main__":
    asked = json.load(sys.stdin)
    print(json.dumps({f: [e for e in names if globals()[f](e)] for f, names in asked.items()}))
