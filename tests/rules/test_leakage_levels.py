"""Code that also does it the right way may be a lesson, so it does not stop a commit."""

import pytest

from tests.rules.support import lint

SPLIT = """
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler()
model = SVC().fit(scaler.fit_transform(X_train), y_train)
asked = scaler.transform(X_test)
"""
CUT = """
rows = tf.data.Dataset.range(9).shuffle(9, reshuffle_each_iteration={})
train, test = rows.take(6), rows.skip(6)
"""
# The right way, something that only looks like it, and the bug.
CASES = {
    "ML701": (
        "cross_val_score(make_pipeline(SMOTE(), SVC()), X, y)",
        "cross_val_score(make_pipeline(PCA(), SVC()), X, y)",
        "X, y = SMOTE().fit_resample(X, y)\ncross_val_score(SVC(), X, y)",
    ),
    "ML702": (
        "cross_val_score(make_pipeline(SelectKBest(), SVC()), X, y)",
        "cross_val_score(make_pipeline(PCA(), SVC()), X, y)",
        "cross_val_score(SVC(), SelectKBest().fit_transform(X, y), y)",
    ),
    "ML704": (
        "model.score(asked, y_test)",
        "model.score(scaler.transform(X_train), y_train)",
        "model.score(X_test, y_test)",
    ),
    "ML705": (CUT.format(False), "", CUT.format(True)),
    "ML706": (
        "roc_auc_score(y_test, model.decision_function(asked))",
        "roc_curve(y_test, model.decision_function(asked))",
        "roc_auc_score(y_test, model.predict(asked))",
    ),
}


def levels(code, *lines):
    return [each.level for each in lint("\n".join([SPLIT, *lines])) if each.code == code]


@pytest.mark.parametrize("code", CASES)
def test_a_bug_next_to_the_right_way_is_a_warning(code):
    right, other, bug = CASES[code]
    assert levels(code, right, bug) == ["warning"]
    assert levels(code, other, bug) == ["error"]


def test_an_encoder_that_is_fitted_twice_is_a_warning():
    program = "SVC().fit({0}().fit_transform(X_train), y).predict({0}().fit_transform(X_test))"
    assert levels("ML704", program.format("OrdinalEncoder")) == ["warning"]
    assert levels("ML704", program.format("MinMaxScaler")) == ["error"]
