import keras
import numpy as np
import torch
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import classification_report, f1_score, r2_score, recall_score
from sklearn.metrics import roc_auc_score as auc
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import LabelBinarizer
from sklearn.tree import DecisionTreeClassifier


def labels_of_classifiers(X, y, table):
    search = GridSearchCV(Pipeline([("model", DecisionTreeClassifier())]), {}).fit(X, y)
    metrics.log_loss(y, search.best_estimator_.predict(X))  # expect: ML706
    auc(y, y_score=cross_val_predict(LogisticRegression(), X, y))  # expect: ML706
    for name, model in {"forest": RandomForestClassifier()}.items():
        metrics.roc_curve(y, model.fit(X, y).predict(X))  # expect: ML706
    table["guess"] = DecisionTreeClassifier(max_depth=2).fit(X, y).predict(X)
    auc(table["y"], table["guess"])  # expect: ML706
    out_of_fold = np.zeros(len(y))
    for train, test in KFold().split(X):
        out_of_fold[test] = LogisticRegression().fit(X[train], y[train]).predict(X[test])
    auc(y, out_of_fold)  # expect: ML706


def labels_of_scores(X, y, network):
    scores = network.predict(X)
    auc(y, (scores > 0.5).astype("int32").ravel())  # expect: ML706
    auc(y, np.argmax(scores, axis=1))  # expect: ML706
    auc(y, [1 if score >= 0.5 else 0 for score in scores])  # expect: ML706
    auc(y, [round(score) for score in scores])  # expect: ML706
    auc(y, 0.5 < scores)  # expect: ML706
    auc(y, LabelBinarizer().fit(y).transform(scores.argmax(1)))  # expect: ML706
    auc(y, torch.sigmoid(network.head(X)).round())  # expect: ML706
    auc(y, 1 * (scores > 0.5))  # expect: ML706


def in_torch(model, loader):
    guesses, answers = [], []
    for x, y in loader:
        _, guess = torch.max(model(x), 1)
        guesses.extend(guess.cpu().numpy())
        answers.extend(y.cpu().numpy())
    auc(answers, guesses)  # expect: ML706
    return f1_score(guesses, answers, average="weighted")  # expect: ML707


def of_named_output(result):
    logits, labels = result
    auc(labels.argmax(-1), logits)
    return auc(labels, logits.argmax(-1))  # expect: ML706


def report(truth, output):
    return auc(truth, output)  # expect: ML706


def reported_both_ways(X, y):
    model = LogisticRegression().fit(X, y)
    return report(y, model.predict_proba(X)[:, 1]), report(y, model.predict(X))


def scores(X, y, unknown):
    for model in (Ridge(), keras.Sequential(), unknown, DecisionTreeClassifier()):
        auc(y, model.predict(X))
    model = LogisticRegression().fit(X, y)
    auc(y, model.predict_proba(X)[:, 1].round(3))
    auc(y, cross_val_predict(model, X, y, method="predict_proba"))
    auc(y, (model.predict(X) + RandomForestClassifier().predict(X)) / 2)
    auc(y, model.predict_proba(X) if hasattr(model, "predict_proba") else model.predict(X))
    auc(y, X[:, 0] > 3)
    auc(model.predict(X) == y, X[:, 0])
    for threshold in (0.3, 0.5):
        auc(y, model.predict_proba(X)[:, 1] > threshold)


def swapped(X, y, model):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    guess = model.fit(X_train, y_train).predict(X_test)
    classification_report(guess.argmax(1), y_test.argmax(1))  # expect: ML707
    r2_score(np.exp(guess), np.exp(y_test))  # expect: ML707
    recall_score(y_true=guess, y_pred=y_test)  # expect: ML707
    auc(LogisticRegression().predict(X_test), y_test)  # expect: ML707


def by_names(y_pred, y_true, table):
    metrics.precision_score(y_pred.values, y_true)  # expect: ML707
    r2_score(table["prediction"], table["target"])  # expect: ML707
    r2_score(y_pred, table)
    return recall_score(y_pred=y_pred, y_true=y_true)


def misnamed(preds, labels):
    return recall_score(preds, labels)


def the_same_either_way(X, y, model, teacher, saved_predictions):
    guess = model.predict(X)
    misnamed(y, guess)
    metrics.accuracy_score(guess, y)
    metrics.confusion_matrix(guess, y)
    f1_score(guess, y)
    f1_score(guess, y, average=None)
    recall_score(guess, y, average="weighted")
    metrics.precision_score(guess, y, average="micro")
    metrics.fbeta_score(guess, y, beta=1)
    r2_score(teacher.predict(X), guess)
    r2_score(guess, saved_predictions)
