import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold, train_test_split
from sklearn.preprocessing import LabelEncoder, MinMaxScaler, Normalizer, StandardScaler


def fitted_again(X, y, model):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    scaler = StandardScaler()
    model.fit(scaler.fit_transform(X_train), y_train)
    scaler.fit(X_test)  # expect: ML704
    return model.score(scaler.transform(X_test), y_test)


def two_objects(train, test, model):
    model.fit(TfidfVectorizer().fit_transform(train.text).toarray(), train.y)
    return model.predict(TfidfVectorizer().fit_transform(test.text).toarray())  # expect: ML704


def by_column(train, test, model, columns):
    prepare = ColumnTransformer([("numbers", MinMaxScaler(), columns)])
    model.fit(pd.DataFrame(prepare.fit_transform(train)), train.y)
    return model.predict(pd.DataFrame(prepare.fit_transform(test)))  # expect: ML704


def scaled(table):
    table[["age"]] = StandardScaler().fit_transform(table[["age"]])  # expect: ML704
    return table.drop(columns="y")


def in_a_helper(model):
    train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
    return model.fit(scaled(train), train.y).predict(scaled(test))


def in_one_loop(model):
    train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
    for table in (train, test):
        table["town"] = LabelEncoder().fit_transform(table["town"])  # expect: ML704
    return model.fit(train[["town"]], train.y).predict(test[["town"]])


def returned(X, y):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    scaler = StandardScaler()
    X_train = scaler.fit_transform(X_train)
    X_test = scaler.fit_transform(X_test)  # expect: ML704
    return X_train, X_test, y_train, y_test


class Study:
    def __init__(self, X, y, model):
        X_train, X_test, self.y_train, self.y_test = train_test_split(X, y)
        self.scaler, self.model = StandardScaler(), model
        self.X_train = self.scaler.fit_transform(X_train)
        self.X_test = self.scaler.fit_transform(X_test)  # expect: ML704

    def run(self):
        self.model.fit(self.X_train, self.y_train)
        return self.model.score(self.X_test, self.y_test)


class Service:
    def __init__(self, model):
        self.scaler, self.model = StandardScaler(), model

    def train(self, X, y):
        self.model.fit(self.scaler.fit_transform(X), y)

    def answer(self, X):
        return self.model.predict(self.scaler.fit_transform(X))  # expect: ML704


def left_raw(X, y, model):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    model.fit(StandardScaler().fit_transform(X_train), y_train)
    guess = model.predict(X_test)  # expect: ML704
    return guess, model.score(X_test, y_test)


def one_fit(X, y, model):
    X = StandardScaler().fit_transform(X)
    for train, test in KFold().split(X):
        scaler = MinMaxScaler()
        print(scaler.fit_transform(X[test]).max())
        model.fit(scaler.fit_transform(X[train]), y[train])
        print(model.score(scaler.transform(X[test]), y[test]))
        print(model.score(scaler.fit_transform(X[train]), y[train]))


def learns_nothing_that_matters(X_train, X_test, y, model):
    for step in (Normalizer(), SimpleImputer()):
        model.fit(step.fit_transform(X_train), y).predict(step.fit_transform(X_test))


def labels(train, test, model):
    train["y"] = LabelEncoder().fit_transform(train["y"])
    test["y"] = LabelEncoder().fit_transform(test["y"])
    model.fit(train.drop(columns="y"), train["y"])
    return model.score(test.drop(columns="y"), test["y"])


def by_hand(X, y, model):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    scaler = StandardScaler()
    model.fit(scaler.fit_transform(X_train), y_train)
    model.predict((X_test - scaler.mean_) / scaler.scale_)
    X_test["a"] = (X_test["a"] - scaler.mean_) / scaler.scale_
    return model.predict(X_test)


def on_request(X, y, model, scales):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    scaler = StandardScaler()
    if scales:
        X_train = scaler.fit_transform(X_train)
    model.fit(X_train, y_train)
    return model.predict(scaler.transform(X_test) if scales else X_test)


def a_model_for_each(X, Z, y, model):
    for table in (X, Z):
        X_train, X_test, y_train, y_test = train_test_split(table, y)
        model.fit(X_train, y_train).score(X_test, y_test)
        scaler = StandardScaler()
        model.fit(scaler.fit_transform(X_train), y_train).score(scaler.transform(X_test), y_test)
