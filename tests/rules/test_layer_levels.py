"""Which findings about layers are errors, and which line of a cell is only displayed."""

import pytest

import mlint
from tests.rules.support import only
from tests.support import code_cell, notebook

MODULE = """
import torch
from torch import nn
class Table(nn.Module):
    def __init__(self):
        self.register_buffer("rows", torch.ones(2))
class Net(nn.Module):
    def __init__(self, block):
        self.fc = nn.Linear(2, 2)
        {}
    def forward(self, x):
        return {}
"""


@pytest.mark.parametrize(
    ("code", "statement", "result", "level"),
    [
        ("ML503", "self.h = [nn.Linear(2, 2)]", "self.h[0](x)", "error"),
        ("ML503", "self.h = []; self.h.append(nn.Linear(2, 2))", "x", "warning"),
        ("ML503", "self.h = [Table(), Table()]", "self.h[0](x)", "warning"),
        ("ML503", "self.h = [block(2), block(2)]", "self.h[0](x)", "warning"),
        ("ML504", "self.w = nn.Parameter(torch.ones(2)) * 2", "x * self.w", "error"),
        ("ML504", "self.w = nn.Parameter(torch.ones(2)) * 2", "x", "warning"),
        ("ML504", "self.w = nn.Parameter(torch.randn(2), False) * 2", "x * self.w", "error"),
        ("ML504", "self.w = nn.Parameter(torch.ones(2), False) * 2", "x * self.w", "warning"),
        ("ML504", "self.w = nn.Parameter(torch.ones(block)).to(d)", "x * self.w", "error"),
        ("ML504", "self.w = nn.Parameter(torch.svd(block)[0]).to(d)", "x * self.w", "warning"),
        ("ML501", "y = torch.ones(2); y.cuda(); print(y)", "x", "error"),
        ("ML501", "y = torch.ones(2); y.cuda(); print(y.to(block))", "x", "warning"),
        ("ML505", "self.fc.requires_grad = False", "self.fc(x)", "error"),
        ("ML505", "self.fc.requires_grad = True", "x", "warning"),
        ("ML507", "self.h = nn.ModuleList([nn.Linear(2, 2)] * 2)", "x", "error"),
        ("ML507", "self.h = nn.ModuleList([block(2)] * 2)", "x", "warning"),
    ],
)
def test_a_warning_says_what_the_harm_needs(code, statement, result, level):
    finding = only(code, MODULE.format(statement, result))
    assert finding.level == level
    assert ("which matters" in finding.problem or "any weights" in finding.problem) == (
        level == "warning"
    )


def test_a_frozen_parameter_belongs_in_a_buffer():
    statement = "self.w = nn.Parameter(torch.randn(2), requires_grad=False).cuda()"
    finding = only("ML504", MODULE.format(statement, "self.w"))
    assert "register_buffer" in finding.remedy and "trained" not in finding.problem


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ipynb", notebook(*map(code_cell, ["x.clamp(0)\n\nx.clamp(1)\n# shown", "x.clamp(2)"]))),
        ("a.py", "x.clamp(0)\n\nx.clamp(1)\n# shown\n# %%\nx.clamp(2)\n"),
    ],
    ids=["notebook", "script"],
)
def test_only_the_last_line_of_a_cell_is_displayed(name, text):
    findings = mlint.lint_text(text, name, select=["ML501"], isolated=True)
    assert [finding.source_line for finding in findings] == ["x.clamp(0)"]
