"""Hold the ML4 rules to real MXNet: on random blocks, on their own cases, and on their tables."""

import ast
import json
from pathlib import Path

import pytest

from mlint.domains.mxnet import operations
from mlint.syntax.splicing import apply
from tests.proofs.random_blocks import random_block
from tests.rules.support import lint

HERE = Path(__file__).parent
CASES = HERE.parent / "cases" / "ML4"
SEEDS = range(1000)
CYCLE = "it != node2index_.end()"  # Both of MXNet's messages for it have this.


@pytest.fixture
def run_files(framework):
    def run(paths):
        printed = framework("mxnet").output(HERE / "run_blocks.py", *paths, seconds=900)
        return list(json.loads(printed).values())

    return run


@pytest.fixture
def run_sources(run_files, tmp_path):
    """What happens to the class `Block` of each source."""

    def run(sources):
        paths = [tmp_path / f"block{number}.py" for number in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.write_text(source)
        return [outcomes["Block"] for outcomes in run_files(paths)]

    return run


def findings(source, code):
    return [finding for finding in lint(source) if finding.code == code]


def block(*lines):
    header = "class Block(nn.HybridBlock):\n    def hybrid_forward(self, F, x, y):\n"
    body = "".join(f"        {line}\n" for line in lines)
    return f"import mxnet as mx\nfrom mxnet.gluon import nn\n{header}{body}"


def test_random_blocks(run_sources, capsys):
    sources = [random_block(seed) for seed in SEEDS]
    outcomes = run_sources(sources)
    failing = {seed for seed in SEEDS if outcomes[seed] != "runs"}
    assert all(outcomes[seed].startswith("hybridized: MXNetError") for seed in failing)
    assert all(CYCLE in outcomes[seed] for seed in failing)
    assert 0.2 < len(failing) / len(SEEDS) < 0.8

    found = {seed: each for seed in SEEDS if (each := findings(sources[seed], "ML401"))}
    assert set(found) - failing == set(), "false alarms"
    assert len(found) >= 0.95 * len(failing), f"missed {failing - set(found)}"

    repaired = [
        apply(sources[seed], {edit for finding in each for edit in finding.fix.edits})
        for seed, each in found.items()
        if all(finding.fix for finding in each)
    ]
    assert len(repaired) > len(found) / 2
    assert set(run_sources(repaired)) == {"runs"}
    with capsys.disabled():
        print(f"\n{len(failing)} blocks fail, {len(found)} are found and {len(repaired)} fixed")


def test_a_case_fails_exactly_when_it_is_marked(run_files):
    paths = [path for path in sorted(CASES.rglob("*.py")) if not path.name.startswith("unrun_")]
    wrong = {}
    for path, outcomes in zip(paths, run_files(paths), strict=True):
        text = path.read_text()
        for node in ast.parse(text).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                source = "\n".join(text.split("\n")[node.lineno - 1 : node.end_lineno])
                is_marked = "# expect:" in source or "# fails elsewhere" in source
                outcome = outcomes[node.name]
                is_right = outcome.startswith("hybridized" if is_marked else "runs")
                if not is_right or ("ML401" in source and CYCLE not in outcome):
                    wrong[path.name, node.name] = outcome
    assert wrong == {}


def test_the_stated_number_of_iterations_is_the_first_that_fails(run_sources):
    template = random_block(0).partition("class Block")[0] + (
        "class Block(_Base):\n"
        "    def __init__(self, count={count}):\n"
        "        super().__init__()\n"
        "        self.layers = self.make(count, lambda: nn.Dense(2, in_units=2))\n"
        "    def hybrid_forward(self, F, x):\n"
        "        acc = x\n"
        "        for layer in self.layers:\n"
        "            acc = acc + {term}\n"
        "        return {result}\n"
    )
    forms = [("layer(x)", "acc", 7), ("layer(x) * x", "acc", 4), ("layer(x)", "acc * x * x", 5)]
    sources = []
    for term, result, first in forms:
        sources += [template.format(count=n, term=term, result=result) for n in (first - 1, first)]
        [finding] = findings(sources[-1], "ML401")
        assert f"with {first} iterations or more" in finding.message
    assert [CYCLE in outcome for outcome in run_sources(sources)] == [False, True] * len(forms)


def test_uses_without_a_gradient_do_not_count(run_sources):
    arguments = {"one_hot": "x, 2", "argmax": "x, 0", "argmin": "x, 0"}
    quiet = [
        f"F.{name}({arguments.get(name, 'x, y' if name.startswith('broadcast') else 'x')})"
        for name in sorted(operations.NO_GRADIENT)
    ]
    for name, position in operations.OPERAND_WITHOUT_GRADIENT.items():
        operands = ["y"] * (3 if name == "where" else 2)
        operands[position] = "x"
        quiet.append(f"F.{name}({', '.join(operands)})")
    uses = [*quiet, "F.sign(x)"]
    seven_uses = "sum((x * scale for scale in range(2, 8)), x)"
    sources = [block(f"return {seven_uses}, {use}") for use in uses]
    pairs = list(zip(uses, sources, run_sources(sources), strict=True))
    assert [use for use, _, outcome in pairs if outcome != "runs"] == ["F.sign(x)"]
    assert [use for use, source, _ in pairs if findings(source, "ML401")] == ["F.sign(x)"]


def test_each_eager_only_operation_works_eagerly_and_raises_hybridized(run_sources):
    arguments = {
        "z.as_in_context": "mx.cpu()",
        "z.copyto": "y.sum()",
        "z.tostype": "'default'",
        "F.array": "[1]",
        "F.concatenate": "[x, y]",
        "F.empty": "1",
        "F.moveaxis": "x, 0, 1",
        **dict.fromkeys(("F.contrib.isfinite", "F.contrib.isinf", "F.contrib.isnan"), "x"),
    }
    lines = [f"z.{name}" for name in operations.EAGER_ATTRIBUTES]
    lines += [f"z.{name}({arguments.get(f'z.{name}', '')})" for name in operations.EAGER_METHODS]
    lines += [f"F.{n}({arguments.get(f'F.{n}', 'x, y')})" for n in operations.EAGER_FUNCTIONS]
    lines += [f"z {operator} 2" for operator in operations.EAGER_OPERATORS.values()]
    start = "with mx.autograd.record(): z = x.sum() if F is mx.sym else self.variable(x).sum()"
    helper = "    def variable(self, x):\n        x.attach_grad()\n        return x\n"
    sources = [block(start, line, "return x * y") + helper for line in lines]
    for line, source, outcome in zip(lines, sources, run_sources(sources), strict=True):
        assert outcome.startswith("hybridized"), (line, outcome)
        assert len(findings(source, "ML403")) == 1, line
