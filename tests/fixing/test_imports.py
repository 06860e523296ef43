"""Where a fix puts the import that it needs. In each sample, `+` marks the lines that it adds."""

import pytest

from mlint.catalog.rule import Report, rule
from mlint.checking.engine import analyse
from mlint.semantic.workspace import Workspace
from mlint.sources.reading import open_source
from mlint.syntax.splicing import apply
from mlint.toolkit import Fix, dotted, replace, spelled
from tests.support import code_cell, notebook

NEEDS = {"COPY": "copy.deepcopy", "LIST": "torch.nn.ModuleList"}


@rule("XX001", "spells")
def check(scope):
    for call in scope.calls:
        if dotted(call.func) in NEEDS and (spelling := spelled(NEEDS[dotted(call.func)], call)):
            edits = (*spelling[1], replace(call.func, spelling[0]))
            yield Report(call, "", "", fix=Fix("", edits, safe=True))


def fixed(text, cells=()):
    findings = analyse(text, "/nowhere/a.py", [check], Workspace(), cells=cells).findings
    return apply(text, [edit for finding in findings for edit in finding.fix.edits])


@pytest.mark.parametrize(
    "sample",
    [
        "import abc|+import copy|import os||import torch|COPY()",
        "import abc|+import copy|from collections import deque|COPY()",
        "+import copy|from collections import deque|COPY()",
        '"""Doc."""|from __future__ import annotations||+import copy|+|import torch|COPY()',
        "from __future__ import annotations|+|+import copy||COPY()",
        "#!/usr/bin/env python|# Licence|+import copy|+|import torch|COPY()",
        "import abc|+import copy|# Why os.|import os|COPY()",
        '"""Doc."""||+import copy|+|+|# Why f.|@cache|def f():|    COPY()',
        "import torch||import abc|+import copy|COPY()",
        "import abc; x = 1|import argparse|+import copy|COPY()",
        "+import copy|import os|COPY()|import copy",
        "+import copy|import os|def f():|    COPY()|f()|import copy",
        "+import copy|import os|if TYPE_CHECKING:|    from copy import deepcopy|COPY()",
        "try:|    import copy|except ImportError:|    pass|COPY()",
        "def f():|    import copy|    COPY()",
        "import os||import numpy|+import torch|from torch.nn import Linear||from . import a|LIST()",
        "import os|+|+import torch||LIST()",
    ],
)
def test_an_import_goes_where_isort_would_put_it_and_before_its_use(sample):
    lines = sample.split("|")
    before = "".join(f"{line}\n" for line in lines if not line.startswith("+"))
    after = "".join(f"{line.removeprefix('+')}\n" for line in lines)
    for name, spelling in NEEDS.items():
        after = after.replace(name, spelling)
    assert fixed(before) == after


@pytest.mark.parametrize(
    "text", ["copy = 1\nCOPY()\n", "def f():\n    COPY()\n    import copy\n"], ids=["taken", "late"]
)
def test_there_is_no_fix_where_the_name_would_mean_something_else(text):
    assert fixed(text) == text


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["%%capture\nimport os", "COPY()"], "import os\n\nimport copy\n\ncopy.deepcopy()\n\n"),
        (["import os", "%%time\nCOPY()"], "import copy\nimport os\n\ncopy.deepcopy()\n\n"),
        (["%%time\nimport os\nCOPY()"], "import os\nCOPY()\n\n"),
    ],
)
def test_no_import_goes_into_a_cell_magic(cells, expected):
    source = open_source("a.ipynb", notebook(*map(code_cell, cells)))
    assert fixed(source.text, source.cells) == expected
