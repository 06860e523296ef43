import pytest

import mlint
from tests.support import ADVISORY, BUG, PATCH, script

SPLIT = "torch.nn.Module.__getattr__ = (\n    hook{}\n){}\n"

NOQA = [
    *(
        (f"{PATCH}  {comment}\n", hidden)
        for comment, hidden in {
            "# noqa": True,
            "# noqa:ML201": True,
            "# noqa: ML2": True,
            "# type: ignore # NOQA:E1 ML201 why": True,
            "# noqa: E1,ML201": True,
            "# noqa: ML": True,
            "# noqa: any-name": True,
            "# noqa : E1": True,
            "# noqa:  E1": True,
            '; "# noqa"': True,
            "#noqa": False,
            "# noqa: ml201": False,
            "# noqa: E501": False,
            "# noqa: E1 # noqa: ML201": False,
            "# flake8: noqa": False,
        }.items()
    ),
    (SPLIT.format("", "  # noqa"), False),
    ("torch.nn.Module.__getattr__ = \\\n    hook  # noqa\n", True),
    ("torch.nn.Module.__getattr__ = f('''\n''')  # noqa\n", True),
    (f"{PATCH}\n# flake8: noqa\n", True),
    (f"  # FLAKE8= NOQA: E1\n{PATCH}\n", True),
]


def codes(text, **options):
    return [finding.code for finding in mlint.lint_text(text, **options)]


@pytest.mark.parametrize(("text", "hidden"), NOQA)
def test_noqa(project, text, hidden):
    assert codes(text) == ([] if hidden else ["ML201"])


def test_real_flake8_reads_noqa_the_same_way(project):
    project.write({f"{number:02}.py": text for number, (text, _) in enumerate(NOQA)})
    shown = [f"./{number:02}.py" for number, (_, hidden) in enumerate(NOQA) if not hidden]
    assert project.run(script("flake8"), "--select=ML", "--jobs=1").paths == shown


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        (f"{PATCH}  # mlint: ignore", True),
        (f"{PATCH}  # mlint: ignore[ML201] the reason", True),
        (f"{PATCH}  # noqa: E501  #mlint:ignore[ML001, global-module-patch]", True),
        (f"{PATCH}  # mlint: ignore[ml2]", True),
        (f"{PATCH}  # mlint: ignore[ML204]", False),
        (f"{PATCH}  # mlint: ignore[]", False),
        (f"{PATCH}  # mlint: ignore[ML204", False),
        (f"{PATCH}  # mlint: ignore ML204", False),
        (f"{PATCH}; '# mlint: ignore'", False),
        (SPLIT.format("  # mlint: ignore[ML201]", ""), True),
        (SPLIT.format("", "  # mlint: ignore[ML201]"), True),
        (f"# mlint: ignore[ML201]\n{PATCH}", False),
        (f"{PATCH}\nx = 1  # mlint: ignore[ML201]", False),
        (f"if x:  # mlint: ignore[ML201]\n    {PATCH}", False),
        (f"{PATCH}\n# mlint: ignore-file[ML201]", True),
        (f"# mlint: ignore-file\n{PATCH}", True),
        (f"# mlint: ignore-file[ML204]\n{PATCH}", False),
    ],
)
def test_mlint_comments(project, text, hidden):
    assert codes(text) == ([] if hidden else ["ML201"])


@pytest.mark.parametrize("comment", ["noqa", "noqa: E9", "mlint: ignore", "mlint: ignore-file"])
def test_only_its_own_code_hides_a_syntax_error(project, comment):
    assert codes(f"# flake8: noqa\nx = = 1  # {comment}") == ["E999"]
    assert codes("# mlint: ignore-file[E999]\nx = '''") == []


def test_disable_noqa(project):
    project.write({"a.py": f"# flake8: noqa\n{PATCH}  # noqa\n{PATCH}  # mlint: ignore\n"})
    assert project.mlint("--disable-noqa", "--strict").codes == ["ML201", "ML201"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("x = 1  # mlint: ignore", "suppresses nothing on this statement"),
        ("x = 1  # mlint: ignore-file[ML201]", "no `ML201` finding to suppress in this file"),
        (f"{PATCH}  # mlint: ignore[ML201, ML204]", "no `ML204` finding"),
        ("x = 1  # mlint: ignore[ML2011]", "did you mean 'ML201'?"),
        ("x = 1  # mlint: ignore[ML201", "malformed"),
    ],
)
def test_unused_suppressions(project, text, complaint):
    assert codes(text) == []
    [finding] = mlint.lint_text(text, strict=True)
    assert (finding.code, finding.column) == ("ML001", text.index("#") + 1)
    assert complaint in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "x = 1  # noqa: ML201",
        f"{PATCH}  # mlint: ignore[ML201]",
        f"{ADVISORY}# mlint: ignore-file[ML204]",
        "x = 1  # mlint: ignore[ML201, ML001]",
    ],
)
def test_suppressions_that_are_not_reported(project, text):
    assert codes(text, select=["ML001"]) == []


def test_a_file_that_was_not_checked_has_no_unused_suppressions(project):
    assert codes(f"# mlint: ignore-file[ML201]\n{BUG}(", strict=True) == ["E999"]
