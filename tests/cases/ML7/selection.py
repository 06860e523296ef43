from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.feature_selection import *
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder


def then_split(X, y, model):
    X = SelectKBest(k=3).fit_transform(X, y)  # expect: ML702
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    return model.fit(X_train, y_train).score(X_test, y_test)


def on_the_parent(X, y, model):
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    lda = LDA().fit(X, y)  # expect: ML702
    return model.fit(lda.transform(X_train), y_train).score(lda.transform(X_test), y_test)


def by_name(table, model):
    X, y = table.drop(columns="y"), table["y"]
    chooser = RFE(model)
    chooser.fit(X, y)  # expect: ML702
    kept = X.columns[chooser.get_support()].tolist()
    return cross_val_score(model, table[kept], y)


def by_mask(X, y, model):
    chooser = RFE(model).fit(X, y)  # expect: ML702
    return cross_val_score(model, X.loc[:, chooser.support_], y)


def in_a_pipeline_of_its_own(X, y, model):
    steps = Pipeline([("scale", StandardScaler()), ("pick", SelectFdr())])
    return cross_val_score(model, steps.fit_transform(X, y), y)  # expect: ML702


def encoded(table, model):
    encoder = TargetEncoder().fit(table[["town"]], table.y)  # expect: ML702
    table["town"] = encoder.transform(table[["town"]])
    return cross_val_score(model, table.drop(columns="y"), table.y)


def by_a_fitted_model(X, y, forest, model):
    forest.fit(X, y)  # expect: ML702
    return cross_val_score(model, SelectFromModel(forest, prefit=True).transform(X), y)


def on_the_training_side(X, y, model):
    chooser = SelectKBest().fit(X, y)
    print(chooser.scores_)
    X_train, X_test, y_train, y_test = train_test_split(X, y)
    chooser.fit(X_train, y_train)
    return model.fit(chooser.transform(X_train), y_train).score(chooser.transform(X_test), y_test)


def harmless(X, y, model):
    cross_val_score(make_pipeline(SelectKBest(), model), X, y)
    cross_val_score(model, SelectKBest(k="all").fit_transform(X, y), y)
    cross_val_score(model, TargetEncoder().fit_transform(X, y), y)
    for step in (SimpleImputer(), StandardScaler(), PCA(), VarianceThreshold()):
        cross_val_score(model, step.fit_transform(X, y), y)
