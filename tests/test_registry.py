import re
import sys

import pytest

from mlint.catalog.listing import loaded
from mlint.catalog.reference import reference_pages
from mlint.catalog.registry import registry
from tests.support import BUG, ROOT, script

PICKLES = "from pickle import loads\nloads(data)\n"
DECLARES = '"""A rule."""\nfrom mlint.plugin import rule\nr = rule({!r}, {!r})(lambda scope: ())\n'


def test_every_rule_module_is_found():
    paths = (path.relative_to(ROOT / "rules") for path in (ROOT / "rules").rglob("*.py"))
    expected = {
        ".".join(["mlint_rules", *path.with_suffix("").parts])
        for path in paths
        if not any(part.startswith("_") for part in path.parts)
    }
    assert {rule.module for rule in registry()} == {*expected, ""}


def test_a_listed_rule_says_what_the_loaded_one_does():
    def told(rule):
        texts = rule.code, rule.name, rule.summary, rule.explanation
        return *texts, rule.opt_in, rule.fixes, rule.level

    assert [told(loaded(rule)) for rule in registry()] == [told(rule) for rule in registry()]


def test_the_rule_reference_is_current():
    docs = ROOT / "docs"
    paths = [docs / "rules.md", *docs.glob("rules/*")]
    written = {path.relative_to(docs).as_posix(): path.read_text("utf-8") for path in paths}
    current = written == reference_pages()
    assert current, "run scripts/generate-docs"


def test_the_index_links_each_rule_to_its_heading():
    pages = reference_pages()
    links = re.findall(r"\[(\w+)\]\((rules/[\w-]+\.md)#\w+-([\w-]+)\)", pages["rules.md"])
    assert sorted(code for code, _, _ in links) == [rule.code for rule in registry()]
    for code, page, name in links:
        assert f"\n## {code} {name}\n" in pages[page]


def test_a_plugin_rule_is_a_rule_like_any_other(project):
    project.add_plugin().write({"a.py": PICKLES, "b.py": PICKLES + "# mlint: ignore-file[XY100]"})
    assert project.mlint().found == ["a.py:2:1 XY100"]
    assert project.mlint("--ignore=no-pickle").status == 0
    assert "XY100" in project.mlint("--list-rules").out
    assert "Use a format that holds only data." in project.mlint("--explain=XY100").out
    assert project.run(script("flake8"), "--select=XY").found == ["./a.py:2:1 XY100"]


def test_a_rule_that_raises_costs_one_ml000(project):
    result = project.add_plugin().write({"a.py": BUG + "fault('raise')\n"}).mlint()
    assert result.codes == ["ML000", "ML201"]
    assert "XY200 (fault) raised ZeroDivisionError" in result.out
    assert "MLINT_TRACEBACK=1" in result.out and "faults.py" not in result.err


def test_the_author_of_a_rule_can_see_its_traceback(project):
    project.add_plugin().write({"a.py": "fault('raise')\n"})
    result = project.mlint(env={"MLINT_TRACEBACK": "1"})
    assert 'faults.py", line' in result.err and "ZeroDivisionError: on purpose" in result.err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import absent", "failed to load: ModuleNotFoundError: No module named 'absent'"),
        ("raise SystemExit", "failed to load: SystemExit"),
        ("", "holds no rule"),
        (DECLARES.format("ML201", "mine"), "reuses the code or name of ML201 global-module-patch"),
        (DECLARES.format("XY1", "syntax-error"), "reuses the code or name of E999"),
        (DECLARES.format("xy", "mine"), "must be capital letters then digits"),
    ],
)
def test_a_bad_plugin_is_named(project, source, message):
    result = project.add_plugin("bad", "acme").write({"../site/bad.py": source}).mlint()
    assert result.status == 2
    assert "plugin 'acme' (bad)" in result.err and message in result.err


def test_a_rule_whose_site_is_written_out_is_imported_on_a_match(project):
    program = (
        "import sys, mlint\n"
        "for name in ('forward', 'hybrid_forward'):\n"
        "    mlint.lint_text(f'class A:\\n    def {name}(self, F, x): return x\\n')\n"
        "    print('mlint.domains.mxnet' in sys.modules)\n"
    )
    assert project.run(sys.executable, "-c", program).out.split() == ["False", "True"]


def test_a_plugin_may_import_libcst_after_a_worker_has(project):
    plugin = '''"""A rule."""
from mlint.plugin import Report, rule

@rule("XY1", "late")
def check(scope):
    import libcst as cst
    from libcst import matchers

    class Rename(cst.CSTTransformer):
        def leave_Name(self, old, new):
            return new.with_changes(value="g")

    for call in scope.calls:
        if matchers.matches(call, matchers.Call(matchers.Name("f"))):
            renamed = call.visit(Rename())
            assert renamed.deep_equals(cst.parse_expression("g( 1)")) and renamed != call
            code = cst.Module([]).code_for_node(renamed)
            yield Report(call, code, repr(cst.Name("h")).split()[1])
'''
    project.add_plugin("late", "acme").write({"../site/late.py": plugin, "a.py": "f( 1)\n"})
    assert project.mlint("a.py").out == "a.py:1:1: XY1 g( 1); value='h',\n"
