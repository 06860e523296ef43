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
    ],
)
def test_level(code, text, levels):
    assert [each.level for each in lint(dedent(text)) if each.code == code] == levels
