"""Generated code of any length, for the measurements that need no corpus."""

HEADER = "import numpy as np\nimport torch\nfrom torch import nn\n"

_BLOCK = '''

class Block{n}(nn.Module):
    """A residual block with a gate."""

    def __init__(self, width, bias=True):
        super().__init__()
        self.width = width
        self.norm = nn.LayerNorm(width)
        self.first = nn.Linear(width, 4 * width, bias=bias)
        self.second = nn.Linear(4 * width, width, bias=bias)

    def forward(self, x, mask=None):
        hidden = torch.relu(self.first(self.norm(x)))
        if mask is not None:
            hidden = hidden * mask.unsqueeze(-1)
        return x + self.second(hidden) / np.sqrt({n} + 1)

    def extra_repr(self):
        return f"width={{self.width}}"
'''
_BUG = """

def load{n}(layer, array):
    tensor = torch.from_numpy(array)
    layer.weight = nn.Parameter(tensor)
"""
_STEP = """\
    if scale > {n}:
        total = total + {n}
    else:
        tensor = tensor.view(-1)
"""


def ordinary(lines):
    """Model code in which no rule has anything to look at."""
    return HEADER + "".join(_BLOCK.format(n=n) for n in range(lines // _BLOCK.count("\n")))


def with_findings(lines, findings=1):
    return ordinary(lines) + "".join(_BUG.format(n=n) for n in range(findings))


def one_function(lines):
    """A value that has to be followed through every branch to its finding."""
    steps = "".join(_STEP.format(n=n) for n in range(lines // _STEP.count("\n")))
    start = "def load(layer, array, scale, total):\n    tensor = torch.from_numpy(array)\n"
    return f"{HEADER}{start}{steps}    layer.weight = nn.Parameter(tensor)\n"


def many_findings(count):
    """One `forward` with this many each of ML302, ML501 and ML502."""
    lines = (
        "self.w{n} = nn.Parameter(torch.from_numpy(np.ones({n})))",
        "x.clamp(0, {n})",
        "x = torch.nn.functional.dropout(x, 0.1)",
    )
    body = "".join(f"        {line.format(n=n)}\n" for n in range(count) for line in lines)
    return f"{HEADER}class Net(nn.Module):\n    def forward(self, x):\n{body}        return x\n"


def call_chain(depth):
    """A tensor that is made at the far end of a chain of helpers."""
    helpers = "".join(f"def f{n}(a):\n    return f{n + 1}(a)\n" for n in range(depth))
    last = f"def f{depth}(a):\n    return torch.from_numpy(a)\n"
    return f"{HEADER}{helpers}{last}def keep(array):\n    return nn.Parameter(f0(array))\n"


def analysis_cells():
    """A notebook that explores a table and tries ten models. It oversamples before its split."""
    yield (
        "%matplotlib inline\nimport pandas as pd\nfrom imblearn.over_sampling import SMOTE\n"
        "from sklearn import ensemble, metrics, model_selection, preprocessing"
    )
    yield 'df = pd.read_csv("rows.csv")\ndf.head()'
    for n in range(30):
        yield f'df["c{n}"] = df["c{n}"].fillna(df["c{n}"].median())\ndf["c{n}"].plot.hist(bins=30)'
    yield (
        'X, y = SMOTE().fit_resample(df.drop(columns="y"), df["y"])\n'
        "X_train, X_test, y_train, y_test = model_selection.train_test_split(X, y)\n"
        "scaler = preprocessing.StandardScaler()\n"
        "X_train, X_test = scaler.fit_transform(X_train), scaler.transform(X_test)"
    )
    for n in range(1, 11):
        yield f"model = ensemble.RandomForestClassifier(max_depth={n})\nmodel.fit(X_train, y_train)"
        yield "guess = model.predict(X_test)\nprint(metrics.classification_report(y_test, guess))"
        yield "metrics.roc_auc_score(y_test, model.predict_proba(X_test)[:, 1])"
