from tests.realcode.labels import Place, compare, read_labels
from tests.realcode.wheels import pins_by_group


def place(line, code="ML101"):
    return Place("demo==1", "demo.py", line, 1, code)


def test_every_label_belongs_to_a_pinned_package():
    pins = {pin for group in pins_by_group().values() for pin in group}
    assert {each.package for each in read_labels()} <= pins


def test_a_mended_false_alarm_is_no_loss():
    lines, is_well = compare({place(1)}, {place(1): True, place(2): False})
    assert (lines, is_well) == (["ML101: 1 of 1 true", "all: 1 of 1 true"], True)


def test_gains_and_losses_fail():
    lines, is_well = compare({place(1)}, {place(2): True})
    assert lines[:2] == [f"gained, to be labelled: {place(1)}", f"lost: {place(2)}"]
    assert not is_well


def test_one_imprecise_rule_fails():
    labels = {place(line): True for line in range(50)} | {place(1, "ML201"): False}
    lines, is_well = compare(set(labels), labels)
    assert "ML201: 0 of 1 true" in lines
    assert not is_well
