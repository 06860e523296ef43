"""Leaked rows and misused metrics."""

import ast

from tests.recall.code import called, keyword, receiver, spelled
from tests.recall.registry import mutation

STUDY = """
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
def study(X, y):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    scaler = StandardScaler()
    learned = scaler.fit_transform(X_train)
    asked = scaler.transform(X_test)
    print(LogisticRegression().fit(learned, y_train).score(asked, y_test))
    model = LogisticRegression()
    model.fit(X_train, y_train)
    print(model.score(X_test, y_test))
    print(classification_report(y_test, model.predict(X_test)))
    print(roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]))
"""
CUT = """
import tensorflow as tf
rows = tf.data.Dataset.range(9)
train, test = rows.take(6), rows.skip(6)
"""


def _splits(code):
    """Each split of two tables, its four names, and the calls that come before one is rebound."""
    for statement, _, value in code.assignments():
        names = [spelled(each) for each in getattr(statement.targets[0], "elts", ())]
        if called(value) != "train_test_split" or len(names) != 4 or len(value.args) != 2:
            continue
        scope = code.scope(statement)
        stored = (n for n in ast.walk(scope) if isinstance(getattr(n, "ctx", None), ast.Store))
        ends = [n.lineno for n in stored if spelled(n) in names and n.lineno > statement.end_lineno]
        lines = range(statement.end_lineno + 1, min(ends, default=10**9))
        calls = [c for c in code.nodes(ast.Call) if c.lineno in lines and code.scope(c) is scope]
        yield statement, names, sorted(calls, key=lambda call: call.lineno)


def _on(calls, method, rows):
    return [c for c in calls if called(c) == method and c.args and spelled(c.args[0]) == rows]


def _before_scored_splits(code, line):
    for statement, names, calls in _splits(code):
        tables = statement.value.args
        if _on(calls, "score", names[1]) and all(isinstance(each, ast.Name) for each in tables):
            yield [code.insert_before(statement, line.format(*map(spelled, tables)))]


@mutation("ML701", word="train_test_split", example=STUDY)
def oversample_before_split(code):
    line = "import imblearn; {0}, {1} = imblearn.over_sampling.SMOTE().fit_resample({0}, {1})"
    yield from _before_scored_splits(code, line)


@mutation("ML702", word="train_test_split", example=STUDY)
def select_before_split(code):
    line = "import sklearn; {0} = sklearn.feature_selection.SelectKBest().fit_transform({0}, {1})"
    yield from _before_scored_splits(code, line)


@mutation("ML703", word="train_test_split", example=STUDY)
def fit_on_everything(code):
    for statement, names, calls in _splits(code):
        for fit in _on(calls, "fit", names[0]):
            later = [c for c in calls if c.lineno > fit.lineno and receiver(c) == receiver(fit)]
            if len(fit.args) == 2 and _on(later[:1], "score", names[1]):
                wholes = zip(fit.args, statement.value.args, strict=True)
                yield [code.replace(part, code.source(whole)) for part, whole in wholes]


@mutation("ML704", word="fit_transform", example=STUDY)
def fit_again_on_test_rows(code):
    made = {target: called(value) for _, target, value in code.assignments()}
    used = [c for c in code.calls("predict", "score", "evaluate") if c.args]
    for statement, target, value in code.assignments():
        is_scaler = called(value) == "transform" and made.get(receiver(value), "").endswith(
            "Scaler"
        )
        is_used = any(spelled(c.args[0]) == target and c.lineno > statement.lineno for c in used)
        if is_scaler and is_used and "test" in spelled(value).lower():
            yield [code.replace(value.func, f"{receiver(value)}.fit_transform")]


@mutation("ML705", word="tensorflow", example=CUT)
def shuffle_before_cut(code):
    taken = {(receiver(each), *map(spelled, each.args)) for each in code.calls("take")}
    for skip in code.calls("skip"):
        if (name := receiver(skip)).isidentifier() and (name, *map(spelled, skip.args)) in taken:
            cuts = [each for each in code.calls("take", "skip") if receiver(each) == name]
            first = min((code.around(each, ast.stmt)[0] for each in cuts), key=lambda s: s.lineno)
            yield [code.insert_before(first, f"{name} = {name}.shuffle(1000)")]


@mutation("ML706", word="predict_proba", example=STUDY)
def rank_by_labels(code):
    metrics = code.calls("roc_auc_score", "roc_curve", "precision_recall_curve")
    ranked = [call.args[1] for call in metrics if call.args[1:]]
    names = set(map(spelled, ranked))
    for scores in [*ranked, *(value for _, name, value in code.assignments() if name in names)]:
        if isinstance(scores, ast.Subscript) and called(call := scores.value) == "predict_proba":
            yield [code.replace(scores, spelled(call).replace("predict_proba", "predict"))]


@mutation("ML707", word="sklearn", example=STUDY)
def swap_metric_arguments(code):
    for call in code.calls("classification_report", "r2_score", "recall_score", "precision_score"):
        if len(call.args) == 2 and not keyword(call, "average"):
            truth, guess = map(code.source, call.args)
            if "pred" in guess and "pred" not in truth:
                yield [code.replace(call.args[0], guess), code.replace(call.args[1], truth)]
