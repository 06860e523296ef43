import json

import pytest

from tests.editors.client import Notebook, codes, server
from tests.support import BUG, PATCH, notebook

TITLE = ("markdown", "# Don't (")
IMPORTS = "%matplotlib inline\nimport numpy as np\nimport torch"
MAKE = "%%time\n!echo it's (\ntensor = torch.from_numpy(np.ones(3))"
STORE = "!echo it's (\n'😀'; weight = torch.nn.Parameter(tensor)"
FIXABLE = "def make():\n    return torch.nn.Parameter(torch.from_numpy(np.ones(3)))"


@pytest.fixture
def client(project):
    with server(project, {"notebookDocument": {"synchronization": {}}}) as client:
        yield client


@pytest.fixture
def opened(client, project):
    return lambda *cells: Notebook(client, (project.root / "un été.ipynb").as_uri(), *cells)


def test_the_cells_are_one_program(client, opened):
    assert client.offers["notebookDocumentSync"]["notebookSelector"]
    book = opened(TITLE, IMPORTS, ("sql", "select ("), MAKE, "", STORE, "x = (")
    assert book.codes == [[], [], [], [], [], ["ML302"], ["E999"]]
    [found] = client.shown(book.uris[5])
    assert found["range"]["start"] == {
        "line": 1,
        "character": STORE.split("\n")[1].index("torch") + 1,
    }
    assert "[cell" not in found["message"]
    place = found["relatedInformation"][0]["location"]
    assert (place["uri"], place["range"]["start"]) == (book.uris[3], {"line": 2, "character": 9})
    assert "# ML302" in client.hover(book.uris[5], 1, 20)["contents"]["value"]
    assert client.hover(book.uris[3], 1, 20) is None


def test_findings_follow_typing_and_cells_that_move(client, opened):
    book = opened("\f'😀'; import os as torch", PATCH)
    assert book.codes == [[], []]
    book.type(0, 0, 14, 20, "")
    assert book.codes == [[], ["ML201"]]
    book.execute(0)
    book.splice(0, 0, TITLE)
    book.splice(0, 3, 1, 2, 0)
    assert book.codes == [[], ["ML201"], []]
    book.type(0, 0, 14, 19, "os as torch")
    assert book.codes == [[], [], []]
    book.splice(0, 1, BUG)
    assert book.codes == [["ML201"], ["ML201"], []]
    deleted = book.uris[1]
    book.splice(1, 1)
    assert (book.codes, client.shown(deleted)) == ([["ML201"], []], [])
    book.close()
    assert book.codes == [[], []]


def test_each_action_edits_the_right_cell_and_removes_the_finding(client, opened):
    wanted = {
        "Fix ML302": (3, STORE.replace("(tensor)", "(tensor.clone())")),
        "Suppress ML302 here": (3, f"{STORE}  # mlint: ignore[ML302]"),
        "Suppress ML302 in this notebook": (1, f"# mlint: ignore-file[ML302]\n{IMPORTS}"),
    }
    for title, (index, text) in wanted.items():
        book = opened(TITLE, IMPORTS, MAKE, STORE, "weight")
        assert client.actions(book.uris[2], 1) == []
        [action] = [each for each in client.actions(book.uris[3], 1) if title in each["title"]]
        expected = book.texts
        expected[index] = text
        book.apply(action)
        assert (book.texts, book.codes) == (expected, [[]] * 5)
        book.close()


def test_a_fix_may_add_an_import_to_another_cell(client, opened, project):
    model = (
        "class Net(Module):\n"
        "    def __init__(self):\n"
        "        super().__init__()\n"
        "        self.layers = [Linear(1, 1)]"
    )
    book = opened("from torch.nn import Linear, Module", model)
    before = notebook(*book.texts)
    fix = client.actions(book.uris[1], 3)[0]
    assert set(fix["edit"]["changes"]) == set(book.uris)
    book.apply(fix)
    after = json.loads(project.mlint("--fix", "--unsafe-fixes", "-", stdin=before).out)
    assert book.texts == ["".join(cell["source"]) for cell in after["cells"]]
    assert book.codes == [[], []]


def test_on_save_each_cell_gets_only_its_own_fixes(client, opened):
    book = opened(TITLE, IMPORTS, *(FIXABLE.replace("make", name) for name in "abc"))
    assert client.actions(book.uris[1], 0, only=["source.fixAll"]) == []
    book.apply(*client.actions(book.uris[3], 0, only=["source.fixAll"]))
    assert book.codes == [[], [], ["ML302"], [], ["ML302"]]
    for [action] in [client.actions(book.uris[n], 0, only=["source.fixAll"]) for n in (2, 4)]:
        book.apply(action)
    assert book.codes == [[]] * 5
    assert [text.count(".clone()") for text in book.texts] == [0, 0, 1, 1, 1]


def test_settings_and_imports_apply_to_a_notebook(client, opened, project):
    def after_saving(files):
        project.write(files)
        client.notify("workspace/didChangeWatchedFiles", changes=[])
        return book.codes

    book = opened(TITLE, "from base import Module", "Module.__getattr__ = hook")
    assert book.codes == [[], [], []]
    assert after_saving({"base.py": "from torch.nn import Module"}) == [[], [], ["ML201"]]
    assert after_saving({"pyproject.toml": "[tool.mlint]\nexclude = ['*.ipynb']"}) == [[], [], []]
    assert after_saving({"pyproject.toml": "[tool.mlint]\nexclud = []"}) == [[], ["ML000"], []]


def test_a_new_notebook_and_one_that_is_opened_as_text(client):
    book = Notebook(client, "untitled:Untitled-1.ipynb")
    book.splice(0, 0, "import torch", PATCH)
    assert book.codes == [[], ["ML201"]]

    text = notebook("import torch", PATCH)
    uri = client.open("raw.ipynb", text)
    [found] = client.shown(uri)
    line = found["range"]["start"]["line"]
    assert codes([found]) == ["ML201"] and PATCH in text.split("\n")[line]
    assert client.actions(uri, 0) == client.actions(uri, line) == []
