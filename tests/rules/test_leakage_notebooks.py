"""ML7 in notebooks as people leave them, through the installed script."""

import json

from tests.support import markdown_cell, notebook

MESSY = notebook(
    markdown_cell("# Churn"),
    "%matplotlib inline\n!pip install imblearn\nfrom numpy import *\nfrom sklearn.metrics import *",
    'df = pd.read_csv("churn.csv")\nX, y = df.drop("left", axis=1), df.left\ndf.head()',
    "X_train, X_test, y_train, y_test = train_test_split(X, y)\n"
    "model = LogisticRegression().fit(X_train, y_train)\nmodel.score(X_test, y_test)",
    "%%time\nX, y = SMOTE().fit_resample(X, y)",
    "this cell was never finished(",
    "X_train, X_test, y_train, y_test = train_test_split(X, y)",
    "%time model = SVC().fit(X_train, y_train)",
    "guess = model.predict(X_test)\nroc_auc_score(y_test, guess)",
    "model = Ridge().fit(X_train, y_train)\nroc_auc_score(y_test, model.predict(X_test))",
)


def test_the_trail_names_the_cell_of_each_step(project):
    found = project.write({"a.ipynb": MESSY}).mlint("--format=json", "--select=ML7").json
    trails = [(f["code"], f["cell"], [step["cell"] for step in f["related"]]) for f in found]
    assert trails == [("ML701", 5, [7, 9]), ("E999", 6, []), ("ML706", 9, [9])]


def test_fixes_reach_the_right_cells(project):
    cells = [
        "X_train, X_test, y_train, y_test = train_test_split(X, y)\nscaler = StandardScaler()",
        "X_train = scaler.fit_transform(X_train)",
        "%%time\nX_test = scaler.{}(X_test)  # the same",
        "guess = SVC().fit(X_train, y_train).predict(X_test)\nprint(classification_report({}))",
    ]

    def written(method, arguments):
        return notebook(*cells[:2], cells[2].format(method), cells[3].format(arguments))

    project.write({"a.ipynb": written("fit_transform", "guess, y_test")})
    assert project.mlint("--fix", "--unsafe-fixes").status == 0
    assert json.loads(project.read("a.ipynb")) == json.loads(written("transform", "y_test, guess"))
