"""Run the public blocks of each named file, eagerly and then hybridized, and print JSON.

This runs in the environment that has MXNet, so it imports nothing of mlint.
"""

import contextlib
import inspect
import json
import os
import runpy
import sys
import warnings

from mxnet import gluon, nd


def outcome(cls):
    for mode in ("eager", "hybridized"):
        block = cls()
        block.initialize()
        block.hybridize(mode == "hybridized")
        parameters = inspect.signature(getattr(block, "hybrid_forward", block.forward)).parameters
        inputs = [name for name in ("x", "y", "mask") if name in parameters]
        try:
            block(*(nd.ones((2, 2)) for _ in inputs))
            nd.waitall()
        except Exception as error:
            return f"{mode}: {type(error).__name__}: {str(error).strip()}"
    return "runs"


def outcomes(path):
    sys.path.insert(0, os.path.dirname(path))
    return {
        name: outcome(cls)
        for name, cls in runpy.run_path(path).items()
        if isinstance(cls, type) and issubclass(cls, gluon.Block) and not name.startswith("_")
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(sys.stderr):
        results = {path: outcomes(path) for path in sys.argv[1:]}
    json.dump(results, sys.stdout)
