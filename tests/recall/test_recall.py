import pytest

from tests.realcode.conftest import demo  # noqa: F401
from tests.realcode.options import chosen_codes
from tests.recall.__main__ import Mutant, level_found, main
from tests.recall.code import Code
from tests.recall.registry import all_mutations


@pytest.mark.parametrize("mutation", all_mutations(), ids=lambda each: each.name)
def test_a_mutation_plants_its_rules_bug_in_its_example(mutation, tmp_path):
    assert mutation.word in mutation.example
    code = Code(mutation.example)
    [edits, *_] = mutation.plant(code)
    mutant = Mutant(mutation, tmp_path / "example.py", 1, code.text, code.edited(edits))
    assert level_found(mutant, chosen_codes(None))
    # What the file held before is not found anew.
    assert not level_found(mutant._replace(before=mutant.after), chosen_codes(None))


def test_a_bug_is_planted_in_a_notebook_and_a_miss_is_listed(demo, tmp_path, capsys):  # noqa: F811
    main([*demo, "--select", "ML511"])
    assert "| ML511 | drop zero grad | 1 of 1 (100%) | 1 |" in capsys.readouterr().out

    [notebook] = (tmp_path / "scratch").glob("*/train.ipynb")
    notebook.write_text(notebook.read_text().replace("%time x = 1", "# mlint: ignore-file[ML511]"))
    main([*demo, "--select", "ML511", "--context", "0"])
    shown = capsys.readouterr().out
    assert f"missed: ML511 drop_zero_grad {notebook}:cell 3:4\n" in shown
    assert "-    optimizer.zero_grad()\n+    pass\n" in shown
    assert "| 0 of 1 (0%) | 0 |" in shown
