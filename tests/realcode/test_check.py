import pytest

from tests.realcode.__main__ import main
from tests.realcode.labels import LABELS, read_labels
from tests.realcode.options import chosen_codes
from tests.realcode.precision import LEVELS, is_precise
from tests.realcode.projects import DATA, read_groups


def test_the_stored_labels_are_whole():
    names = [project.name for group in read_groups().values() for project in group]
    assert len(names) == len(set(names))
    for place, verdict in read_labels(DATA / "labels").items():
        assert place.project in names, place
        assert verdict.level in LEVELS and verdict.label in LABELS and verdict.reason, place


def test_a_range_takes_whole_families_and_no_opt_in_rule():
    codes = chosen_codes("ML1-ML2,ML502-ML503,ML305")
    assert {"ML101", "ML203", "ML305", "ML502", "ML503"} <= set(codes)
    assert not {"ML105", "ML301", "ML501", "ML504"} & set(codes)


def test_a_moot_finding_counts_against_errors_only():
    bugs = {("ML501", "error", "bug"): 10}
    assert is_precise(bugs | {("ML203", "warning", "moot"): 10})
    assert not is_precise(bugs | {("ML203", "error", "moot"): 2})
    assert not is_precise(bugs | {("ML203", "warning", "false"): 1})


def test_a_round_from_first_sight_to_its_table(demo, tmp_path, capsys):
    def run(*more):
        status = main([*demo, "-j1", "--select", "ML502,ML509", *more])
        return status, capsys.readouterr().out

    def edit(code, old, new):
        path = tmp_path / "data" / "labels" / f"{code}.tsv"
        path.write_text(path.read_text().replace(old, new))

    status, shown = run("--update", "--context", "0")
    assert status == 1
    assert "lab/net\ttrain.ipynb\t2\t2\t26\tML509\terror\t?\t" in shown
    assert ">    2 act = torch.nn.LeakyReLU(True)" in shown
    unpacked = {path.name for path in (tmp_path / "scratch").glob("*/*")}
    assert unpacked == {".git", "net.py", "train.ipynb", "requirements.txt"}
    with pytest.raises(SystemExit, match="label every finding"):
        run("--record")

    edit("ML502", "\t?\t", "\tbug\t")
    edit("ML509", "\t?\t", "\tfalse\t")
    assert run("--record")[0] == 1
    edit("ML509", "\tfalse\t", "\tbug\t")
    assert run()[0] == 0
    with pytest.raises(SystemExit, match="already"):
        run("--record", "--select", "ML509")
    row = "| demo | 1 | ML502,ML509 | 1, 0, 1 | 0, 0, 0 | 1 of 2 (50%) | 1 of 2 (50%) |"
    assert row in run("--rounds")[1]

    edit("ML509", "\terror\t", "\twarning\t")
    edit("ML502", "net.py", "gone.py")
    status, shown = run()
    assert status == 1
    assert "1 to label, 1 lost, 1 at a new level" in shown
