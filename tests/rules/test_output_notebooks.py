"""The rules on outputs and losses, with the model, the loss and the loop in different cells."""

import pytest

from tests.support import markdown_cell, notebook

MODEL = """class Net(nn.Module):
    def __init__(self, classes):
        super().__init__()
        self.head = nn.Linear(8, classes)

    def forward(self, x):
        return {output}"""
LOOP = """%%time
for x, y in loader:
    optimizer.zero_grad()
    loss = criterion(model(x), y)
    loss = loss + 0.1 * {penalty}
    loss.backward()
    optimizer.step()"""
SOUND = {
    "output": "self.head(x)",
    "classes": 10,
    "loss": "CrossEntropyLoss",
    "penalty": "model(x).abs().mean()",
}


def findings(project, **changes):
    parts = SOUND | changes
    cells = notebook(
        markdown_cell("# Digits"),
        "%matplotlib inline\nimport torch\nfrom torch import nn",
        MODEL.format(**parts),
        "model = Net({classes})\noptimizer = torch.optim.Adam(model.parameters())".format(**parts),
        "criterion = nn.{loss}()\ncriterion".format(**parts),
        LOOP.format(**parts),
    )
    found = project.write({"a.ipynb": cells}).mlint("--format=json", "--select=ML5").json
    return [(f["code"], f["cell"], f["line"], {s["cell"] for s in f["related"]}) for f in found]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"output": "self.head(x).softmax(1)"}, ("ML512", 6, 4, {3, 6})),
        ({"loss": "NLLLoss"}, ("ML513", 6, 4, {3, 6})),
        ({"penalty": "model(x).abs().mean().item()"}, ("ML516", 6, 5, {6})),
        ({"classes": 1}, ("ML523", 6, 4, {3})),
    ],
)
def test_the_halves_of_a_bug_meet_across_cells(project, changes, expected):
    assert findings(project, **changes) == [expected]


@pytest.mark.parametrize(
    "changes", [{}, {"output": "self.head(x).log_softmax(1)", "loss": "NLLLoss"}]
)
def test_a_sound_notebook_is_quiet(project, changes):
    assert findings(project, **changes) == []
