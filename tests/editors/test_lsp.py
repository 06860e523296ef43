from itertools import count

import pytest

import mlint
from tests.editors.client import codes, edited, server
from tests.support import ADVISORY, BUG, FIXABLE, PATCH, posix_only

PATCHING = "from base import Module\nModule.__getattr__ = hook\n"


def applied(text, action):
    [edits] = action["edit"]["changes"].values()
    return edited(text, edits)


def test_diagnostics_as_you_type(project):
    with server(project) as client:
        uri = client.open("un été.py", FIXABLE)
        [diagnostic] = client.diagnostics(uri)
        assert [diagnostic[key] for key in ("code", "source", "severity")] == ["ML302", "mlint", 2]
        place = diagnostic["relatedInformation"][0]["location"]
        assert (place["uri"], place["range"]["start"]["line"]) == (uri, 3)
        for length in range(len(BUG) + 1):
            client.change(uri, BUG[:length])
        assert codes(client.diagnostics(uri)) == ["ML201"]
        client.change(uri, "x = (")
        assert [(d["code"], d["severity"]) for d in client.diagnostics(uri)] == [("E999", 1)]
        client.notify("textDocument/didClose", textDocument={"uri": uri})
        assert client.diagnostics(uri) == []
        assert codes(client.diagnostics(client.open("untitled:Untitled-1", BUG))) == ["ML201"]


def test_severity_follows_the_level(project):
    with server(project.configure("strict = true")) as client:
        found = client.diagnostics(client.open("a.py", ADVISORY + PATCH))
    assert [(each["code"], each["severity"]) for each in found] == [("ML204", 2), ("ML201", 1)]


def test_hover_on_a_finding_explains_its_rule(project):
    with server(project) as client:
        uri = client.open("a.py", BUG)
        assert client.hover(uri, 0, 3) is None
        assert client.hover(uri, 1, len(PATCH)) is None
        assert client.hover("file:///never-opened.py", 1, 3) is None
        hover = client.hover(uri, 1, 3)
        assert hover["range"] == client.diagnostics(uri)[0]["range"]
    explained = project.mlint("--explain", "ML201").out
    assert hover["contents"] == {"kind": "markdown", "value": explained}


@pytest.mark.parametrize(("encoding", "column"), [(None, 8), ("utf-8", 13), ("utf-32", 7)])
def test_columns_on_a_line_that_is_not_ascii(project, encoding, column):
    with server(project, encoding and {"general": {"positionEncodings": [encoding]}}) as client:
        [diagnostic] = client.diagnostics(client.open("a.py", f"\f\n'é日😀'; {PATCH}"))
    assert diagnostic["range"] == {
        "start": {"line": 1, "character": column},
        "end": {"line": 1, "character": column + len("torch.nn.Module.__getattr__")},
    }


def test_each_action_removes_the_finding(project):
    text = "#!/bin/python\n" + FIXABLE.replace("weight", "'😀'; weight").replace("\n", "\r\n")
    with server(project) as client:
        uri = client.open("a.py", text)
        assert client.actions(uri, 1) == []
        fix, here, whole_file = client.actions(uri, 5)
        [fix_all] = client.actions(uri, 0, only=["source.fixAll"])
    assert fix["isPreferred"] and ".clone()" in applied(text, fix)
    assert (
        applied(text, fix) == applied(text, fix_all) == project.mlint("--fix", "-", stdin=text).out
    )
    assert applied(text, here).endswith("(tensor)  # mlint: ignore[ML302]\r\n")
    assert applied(text, whole_file).startswith("#!/bin/python\n# mlint: ignore-file[ML302]\n")
    for action in (fix, here, whole_file):
        assert mlint.lint_text(applied(text, action)) == []


def test_a_suppression_goes_where_a_comment_can(project):
    texts = {
        PATCH: "hook  # mlint: ignore[ML201]",
        f"{PATCH}  # mlint: ignore[ML001] why\n": "# mlint: ignore[ML001, ML201] why\n",
        PATCH.replace("hook", "\\\n  f('''\n''')\n"): "''')  # mlint: ignore[ML201]\n",
    }
    with server(project) as client:
        for text, ending in texts.items():
            result = applied(text, client.actions(client.open("a.py", text), 0)[0])
            assert result.endswith(ending) and mlint.lint_text(result) == []


def test_settings_and_imports_are_read_again_on_save(project):
    def after_saving(files):
        project.write(files)
        client.notify("textDocument/didSave", textDocument={"uri": uri})
        return client.diagnostics(uri)

    with server(project) as client:
        uri = client.open("a.py", PATCHING)
        assert client.diagnostics(uri) == []
        assert codes(after_saving({"base.py": "from torch.nn import Module"})) == ["ML201"]
        assert after_saving({"pyproject.toml": "[tool.mlint]\nexclude = ['a.py']"}) == []
        [error] = after_saving({"pyproject.toml": "[tool.mlint]\nexclud = []"})
        assert error["code"] == "ML000" and "did you mean 'exclude'?" in error["message"]


def test_an_edit_sees_files_that_have_changed_unannounced(project):
    def after(change):
        change()
        client.change(uri, f"{PATCHING}# {next(edits)}\n")
        return codes(client.diagnostics(uri))

    def write(name, text):
        project.write({name: text})

    edits = count()
    write("base.py", "from core import Module")
    with server(project) as client:
        uri = client.open("a.py", PATCHING)
        assert client.diagnostics(uri) == []
        assert after(lambda: write("core.py", "from torch.nn import Module")) == ["ML201"]
        assert after(lambda: None) == ["ML201"]
        assert after(lambda: write("core.py", "from other.nn import Module")) == []
        assert after(lambda: write("base.py", "from torch.nn import Module")) == ["ML201"]
        assert after((project.root / "base.py").unlink) == []


def test_an_unsaved_text_counts_for_its_own_check_alone(project):
    saved, unsaved = (f"from {name}.nn import Module as Root\n" for name in ("other", "torch"))
    project.write({"a.py": saved + PATCHING, "base.py": "from a import Root as Module"})
    with server(project) as client:
        uri = client.open("a.py", saved + PATCHING)
        assert client.diagnostics(uri) == []
        for text, expected in ((unsaved, ["ML201"]), (saved, []), (unsaved, ["ML201"])):
            client.change(uri, text + PATCHING)
            assert codes(client.diagnostics(uri)) == expected
        assert client.diagnostics(client.open("b.py", PATCHING)) == []


@posix_only
def test_the_server_outlives_a_crash(project):
    with server(project.add_plugin()) as client:
        uri = client.open("a.py", "fault('segfault')")
        assert codes(client.diagnostics(uri)) == ["ML000"]
        client.change(uri, BUG)
        assert codes(client.diagnostics(uri)) == ["ML201"]


def test_a_plugin_that_cannot_load_is_a_finding_with_nothing_to_explain(project):
    with server(project.add_plugin("no_such_module")) as client:
        uri = client.open("a.py", BUG)
        assert codes(client.diagnostics(uri)) == ["ML000"]
        assert client.hover(uri, 0, 0) is None
