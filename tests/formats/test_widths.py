"""What people read fits their terminal, which would otherwise break it in mid-word."""

import pytest
from rich.cells import cell_len

from mlint.base.findings import Finding, Related, Span
from mlint.catalog.registry import registry
from mlint.formats import pretty, rule_list

pytestmark = pytest.mark.parametrize("width", [40, 60, 80, 140])

LABEL = "the optimizer that `train_one_epoch` is given here also reaches a checkpoint, unchanged"
PROBLEM = "`scaled_dot_product_attention` drops values after `eval()`, so predictions are noisy"


@pytest.mark.parametrize("before", ["", " " * 24, "some_long_name = " * 5, "模型 = " * 12])
def test_a_finding(width, before):
    line = f"{before}culprit(first_argument, second_argument)" + " + 模型_name" * 9
    span = Span(1, len(before) + 1, 1, len(before) + 41)
    related = (Related("a/" * 14 + "b.py", span, LABEL, source_line=line),)
    finding = Finding(related[0].path, span, "ML502", PROBLEM, LABEL, related, source_line=line)
    shown = pretty.render([finding], color=False, width=width)
    assert max(map(cell_len, shown.splitlines())) <= width
    words = " ".join(shown.replace("|", "").split())
    assert PROBLEM in words and words.count(LABEL) == 2
    source, underline = [line for line in shown.splitlines() if " | " in line][:2]
    assert cell_len(source[: source.index("culprit")]) == underline.index("^")


def test_the_list_of_rules(width):
    lines = list(rule_list.by_family(width))
    assert max(map(len, lines)) <= width
    words = " ".join(" ".join(lines).split())
    for rule in registry():
        assert f"{rule.code} {rule.name} " in words and rule.summary in words
    assert words.index("ML2: Attribute hooks") < words.index("ML201") < words.index("ML3: Shared")
