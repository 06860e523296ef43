"""Forms from research code that look like a bug, and are none or only may be one."""

from textwrap import dedent

import pytest

from tests.rules.support import lint

TWO_OBJECTIVES = """
    import accelerate
    accelerator = accelerate.Accelerator(gradient_accumulation_steps=4)
    optimizer = torch.optim.SGD(model.parameters())
    for batch in loader:
        with accelerator.accumulate(model):
            accelerator.backward(first(batch))
            {}
            optimizer.zero_grad()
            accelerator.backward(second(batch))
            optimizer.step()
"""
THRESHOLD = """
    def score(labels):
        labels = labels{}
        array = labels.detach(){}.numpy()
        array[array > 0] = 1
        return array.sum(), loss(labels)
"""
SNAPSHOT = """
    model = nn.Linear(1, 1)
    for epoch in range(9):
        loss.backward()
        optimizer.step()
        if epoch % 2:
            {0} = model.state_dict()
    {1}
"""
GETTER = """
    class Rows(Dataset):
        def __init__(self, fields):
            self.fields = fields
        def __getattr__(self, name):
            {} self.fields[name]
"""
FILLED = """
    model = nn.Linear(1, 1)
    for epoch in range(9):
        loss.backward()
        optimizer.step()
        state = {}
        state["best"] = model.state_dict()
        torch.save(state, path)
        small = {}
        for key, value in state.items():
            small[key] = value
        torch.save(small, path)
"""
TREE = """
    def show(path, parent=None, max_depth=2):
        node = Node(path, parent)
        if node.depth > max_depth:
            return
        for child in path.children:
            show(child, node, max_depth)
"""
ENTRY = """
    class Env:
        def to(self, device):
            self.__dict__["spec"] = self.__dict__["spec"].to(device)
"""
MIXES = """
    def {}(x):
        batch, heads, queries, keys = x.size()
        return x.view(batch, heads, keys, queries)
"""
FORWARD = """
    class {}(nn.Module):
        def __init__(self):
            self.fc, self.spare = nn.Linear(2, 2), nn.Linear(2, 2)
            self.table = torch.eye(2)
            {}
        def forward(self, x: torch.Tensor, mask: torch.Tensor):
            {}
"""
BUFFER = """
    SHARES = np.ones(2)
    class Net(nn.Module):
        def __init__(self):
            self.register_buffer("shares", torch.from_numpy(SHARES), persistent={})
        def forward(self, x):
            {}
"""
REWOUND = """
    class Probe:
        def __init__(self):
            self.model = nn.Linear(1, 1)
        def run(self, x):
            self.saved = self.model.state_dict()
            self.look(x)
            self.rewind()
        def look(self, x):
            {}
        def rewind(self):
            self.model.load_state_dict(self.saved)
"""
SEARCH = """
    {}
    search = GridSearchCV(SVC(), grid).fit(SelectKBest().fit_transform(X, y), y)
    print(search.best_score_)
"""
VOTE = """
    model = VotingClassifier([("a", LogisticRegression())]{}).fit(X, y)
    roc_auc_score(y_test, model.predict(X_test))
"""


def forward(body, setup="", name="Net"):
    return FORWARD.format(name, setup, body)


@pytest.mark.parametrize(
    ("code", "text", "levels"),
    [
        ("ML517", TWO_OBJECTIVES.format("optimizer.step()"), []),
        ("ML517", TWO_OBJECTIVES.format("pass"), ["error"]),
        ("ML303", THRESHOLD.format("", ""), ["error"]),
        ("ML303", THRESHOLD.format("", ".cpu()"), ["warning"]),
        ("ML303", THRESHOLD.format(".to(device='cuda')", ".cpu()"), []),
        ("ML304", SNAPSHOT.format("best", "model.load_state_dict(best)"), ["error"]),
        ("ML304", SNAPSHOT.format("best", ""), ["warning"]),
        ("ML304", SNAPSHOT.format("last_state", "model.load_state_dict(last_state)"), ["warning"]),
        ("ML203", GETTER.format("return"), ["error"]),
        ("ML203", GETTER.format("yield"), []),
        ("ML304", FILLED, []),
        ("ML103", TREE, []),
        ("ML102", ENTRY, []),
        ("ML522", MIXES.format("turn"), ["error"]),
        ("ML522", MIXES.format("relative_shift"), []),
        ("ML301", BUFFER.format(True, "return x * self.shares"), ["error"]),
        ("ML301", BUFFER.format(False, "return x * self.shares"), ["warning"]),
        ("ML301", BUFFER.format(False, "self.shares.add_(x)"), ["error"]),
        ("ML304", REWOUND.format("print(self.model(x))"), ["warning"]),
        ("ML304", REWOUND.format("self.model(x).backward(); self.optimizer.step()"), ["error"]),
        ("ML501", forward("x.view_as(mask)"), ["warning"]),
        ("ML501", forward("x.view(-1)"), ["error"]),
        ("ML501", forward("x.float(); x = x.to(mask.dtype)"), ["warning"]),
        ("ML501", forward("x.float(); x = x.to(mask.device)"), ["error"]),
        ("ML501", forward("mask = mask[:2]; mask.to(x.device)"), ["warning"]),
        ("ML501", forward("mask.to(self.device)"), ["error"]),
        ("ML501", forward("self.table.to(x.device)"), ["error"]),
        ("ML501", forward("self.b.to(x.device)", "self.register_buffer('b', ones)"), ["warning"]),
        ("ML502", forward("return F.mse_loss(F.dropout(x), mask)"), ["warning"]),
        ("ML502", forward("x = F.dropout(x); return F.mse_loss(x, mask), x"), ["error"]),
        ("ML502", forward("return F.dropout(x)", name="SpeechPrenet"), ["warning"]),
        ("ML505", forward("return self.fc(x)", "self.spare.requires_grad = False"), ["warning"]),
        ("ML505", forward("return self.fc(x)", "self.fc.requires_grad = False"), ["error"]),
        ("ML702", SEARCH.format("X, X_test, y, y_test = train_test_split(a, b)"), ["warning"]),
        ("ML702", SEARCH.format("X, y = load()"), ["error"]),
        ("ML706", VOTE.format(""), ["warning"]),
        ("ML706", VOTE.format(", voting='soft'"), ["error"]),
    ],
)
def test_level(code, text, levels):
    assert [each.level for each in lint(dedent(text)) if each.code == code] == levels


@pytest.mark.parametrize(("package", "level"), [("testing", "warning"), ("models", "error")])
@pytest.mark.parametrize(
    ("code", "body"),
    [
        ("ML501", "self.fc(x); return x"),
        ("ML508", "return nn.Linear(2, 2)(x)"),
        ("ML512", "return F.cross_entropy(x.softmax(1), mask)"),
        ("ML513", "return F.nll_loss(self.fc(x), mask)"),
    ],
)
def test_a_model_for_tests_need_not_learn(tmp_path, package, level, code, body):
    folder = tmp_path / "tests" / package
    folder.mkdir(parents=True)
    (folder / "__init__.py").touch()
    findings = lint(dedent(forward(body)), folder / "test_net.py")
    assert [each.level for each in findings if each.code == code] == [level]
