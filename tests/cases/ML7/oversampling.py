import keras
import numpy as np
import pandas as pd
import scipy.signal
import tensorflow as tf
import torch
from imblearn.over_sampling import SMOTE as Balancer
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn import model_selection
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.model_selection import train_test_split as split
from sklearn.utils import resample
from torch.utils.data import DataLoader, TensorDataset


def then_split(X, y, model):
    X, y = Balancer().fit_resample(X, y)  # expect: ML701
    a, b, c, d = split(X, y)
    return f1_score(d, model.fit(a, c).predict(b))


def by_hand(table, model):
    rare = table[table.left == 1].sample(900, replace=True)  # expect: ML701
    train, test = split(pd.concat([table[table.left == 0], rare]).reset_index(drop=True))
    model.fit(train.drop(columns="left"), train.left)
    print((model.predict(test.drop("left", axis=1)) == test.left).mean())


def stacked(common, rare, y, model):
    more = resample(rare, n_samples=len(common))  # expect: ML701
    X = np.vstack((common, more))
    for train, test in KFold().split(X):
        print(model.fit(X[train], y[train]).score(X[test], y[test]))


def training_part_in_folds(X, y, model):
    X_train, X_test, y_train, y_test = split(X, y)
    X_even, y_even = Balancer().fit_resample(X_train, y_train)  # expect: ML701
    print(model_selection.cross_validate(model, X=X_even, y=y_even))


def searched(X, y, model):
    X, y = Balancer().fit_resample(X, y)  # expect: ML701
    search = GridSearchCV(model, {})
    search.fit(X, y)
    print(search.best_score_)


def validated(X, y):
    X, y = Balancer().fit_resample(X, y)  # expect: ML701
    keras.Sequential().fit(X, y, validation_split=0.2)


def returned(X, y):
    X, y = Balancer().fit_resample(X, y)  # expect: ML701
    return split(X, y)


def loaded(X, y):
    X, y = Balancer().fit_resample(X, y)  # expect: ML701
    X_train, X_test, y_train, y_test = split(X, y)
    for batch in DataLoader(TensorDataset(torch.tensor(X_test), torch.tensor(y_test))):
        print(batch)


def by_group(table, model, rmse):
    even = table.groupby("y").apply(lambda rows: rows.sample(9, replace=True))  # expect: ML701
    train, test = split(even)
    print(rmse(test.y, model.fit(train[["a"]], train.y).predict(test[["a"]])))


def out_of_fold(X, y, model):
    X, y = Balancer().fit_resample(X, y)  # expect: ML701
    guesses = np.zeros(len(y))
    for train, test in list(KFold().split(X)):
        guesses[test] = model.fit(X[train], y[train]).predict(X[test])
    print(f1_score(y, guesses))


def as_datasets(X, y, network):
    X, y = Balancer().fit_resample(X, y)  # expect: ML701
    a, b, c, d = split(X, y)
    network.fit(a, c, validation_data=tf.data.Dataset.from_tensor_slices((b, d)).batch(8))


class Experiment:
    def __init__(self, X, y, is_balanced):
        if is_balanced:
            X, y = Balancer().fit_resample(X, y)  # expect: ML701
        self.X_train, self.X_test, self.y_train, self.y_test = split(X, y)

    def run(self, model):
        return model.fit(self.X_train, self.y_train).score(self.X_test, self.y_test)


def after_the_split(X, y, model):
    counted, _ = Balancer().fit_resample(X, y)
    X_train, X_test, y_train, y_test = split(X, y)
    X_train, y_train = Balancer().fit_resample(X_train, y_train)
    search = GridSearchCV(model, {}).fit(X_train, y_train)
    return len(counted), search.best_params_, search.score(X_test, y_test)


def in_each_fold(X, y, model):
    for train, test in KFold().split(X):
        X_fold, y_fold = Balancer().fit_resample(X[train], y[train])
        print(model.fit(X_fold, y_fold).score(X[test], y[test]))
    return cross_val_score(make_pipeline(Balancer(), model), X, y)


def no_copies(X, y, model):
    cross_val_score(model, *RandomUnderSampler().fit_resample(X, y))
    cross_val_score(model, resample(X, replace=False), y)
    cross_val_score(model, scipy.signal.resample(X, 10), y)
    cross_val_score(model, X.sample(frac=1), y)


def grouped(table, model):
    table = table.sample(900, replace=True)
    return cross_val_score(model, table[["a"]], table.y, groups=table.id, cv=GroupKFold())


def never_measured(X, y, model):
    X_train, X_test, y_train, y_test = split(*Balancer().fit_resample(X, y))
    print(model.fit(X_train, y_train).predict(X_test) == 1)
