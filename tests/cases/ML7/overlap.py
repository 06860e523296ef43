import keras
import lightgbm as lgb
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score, train_test_split
from torch.utils.data import DataLoader, SubsetRandomSampler, random_split
from torchvision.datasets import MNIST


def on_the_whole(table):
    X, y = table[["a", "b"]].values, table["y"]
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    forest = RandomForestClassifier()
    forest.fit(X, y)  # expect: ML703
    return accuracy_score(y_test, forest.predict(X_test))


def on_the_frame(table, features, model):
    train, test = train_test_split(table)
    model.fit(table[features], table.y)  # expect: ML703
    return model.score(test[features], test.y)


def in_folds(X, y, model):
    for number, (train, test) in enumerate(KFold().split(X)):
        model.fit(X, y)  # expect: ML703
        print(model.score(X.iloc[test], y.iloc[test]))


def by_row_numbers(X, y, model, clusters):
    train, test = train_test_split(range(len(X)))
    model.fit(X, y)  # expect: ML703
    clusters.fit(X)
    return model.score(X[test], y[test]), clusters.score(X[test])


def watched(X, y):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    lgb.train({}, lgb.Dataset(X, y), valid_sets=[lgb.Dataset(X_test, y_test)])  # expect: ML703


def refitted_at_the_end(X, y, unlabelled, model):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    model.fit(X, y)
    print(model.score(X, y), cross_val_score(model, X_test, y_test))
    for depth in range(3):
        model.fit(X_train, y_train)
    print(model.score(X_test, y_test))
    model.fit(X, y)
    return model.predict(unlabelled), model.predict(X_test)


def refitted_out_of_sight(X, y, model, retrain):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    model.fit(X, y)
    retrain(model, X_train, y_train)
    return model.score(X_test, y_test)


def other_rows(X, y, model):
    X_train, X_test, y_train, y_test = train_test_split(X, y, shuffle=False)
    model.fit(X[:100], y[:100]).score(X_test, y_test)
    model.fit(X.drop(X_test.index), y_train).score(X_test, y_test)
    X = X_train
    model.fit(X, y_train).score(X_test, y_test)


def split_on_request(X, y, model, validates):
    watched = None
    if validates:
        X, X_val, y, y_val = train_test_split(X, y)
        watched = (X_val, y_val)
    model.fit(X, y, validation_data=watched)


def split_again_and_again(X, y, model):
    for _ in range(3):
        X, X_val, y, y_val = train_test_split(X, y)
        model.fit(X, y).score(X_val, y_val)


def build():
    return keras.Sequential([keras.layers.Dense(1)])


def one_network(X, y):
    net = build()
    for train, test in KFold().split(X):
        net.fit(X[train], y[train], validation_data=(X[test], y[test]))  # expect: ML703


def network_goes_on(X, y):
    net = build()
    net.fit(X, y)  # expect: ML703
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    net.fit(X_train, y_train)
    return net.evaluate(X_test, y_test)


def fresh_networks(X, y, reset):
    net, forest = build(), RandomForestClassifier()
    start = net.get_weights()
    for train, test in KFold().split(X):
        net.set_weights(start)
        net.fit(X[train], y[train], validation_data=(X[test], y[test]))
        forest.fit(X[train], y[train]).score(X[test], y[test])
    net = build()
    for train, test in KFold().split(X):
        reset(net)
        net.fit(X[train], y[train], validation_data=(X[test], y[test]))
    for train, test in KFold().split(X):
        net = build()
        net.fit(X[train], y[train], validation_data=(X[test], y[test]))
    net = build()
    for train, test in TimeSeriesSplit().split(X):
        net.fit(X[train], y[train], validation_data=(X[test], y[test]))


def loaders(dataset):
    train_set, val_set = random_split(dataset, [0.8, 0.2])
    print(len(val_set))
    train_loader = DataLoader(train_set, shuffle=True)
    val_loader = DataLoader(train_set)  # expect: ML703
    return train_loader, val_loader


def named_loaders():
    trainset, testset = MNIST(train=True), MNIST(train=False)
    return {
        "train": DataLoader(trainset),
        "test": DataLoader(dataset=trainset),  # expect: ML703
    }


class Data:
    def __init__(self, dataset):
        self.train_set, self.val_set = random_split(dataset, [0.8, 0.2])
        self.train_loader = DataLoader(self.train_set)
        self.val_loader = DataLoader(self.train_set)  # expect: ML703


class DataModule:
    def setup(self, stage):
        self.train_set = MNIST(train=True)
        self.val_set = MNIST(train=False)

    def train_dataloader(self):
        return DataLoader(self.train_set)

    def val_dataloader(self):
        return DataLoader(self.train_set)  # expect: ML703


def shared_on_purpose(first, second):
    train_set, test_set = MNIST(train=True), MNIST(train=False)
    train_loader = DataLoader(train_set)
    val_loader = DataLoader(train_set, sampler=SubsetRandomSampler(second))
    train_eval_loader = DataLoader(train_set)
    return train_loader, val_loader, train_eval_loader


def no_set_is_left_over():
    train_set, test_set = MNIST(train=True), MNIST(train=False)
    train_loader = DataLoader(train_set)
    val_loader = DataLoader(train_set)
    return train_loader, val_loader, DataLoader(test_set)
