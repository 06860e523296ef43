"""Run each named file's `Block` eagerly and then hybridized, and print what happened as JSON.

This runs in the environment that has MXNet, so it imports nothing of mlint.
"""

import json
import runpy
import sys
import warnings

from mxnet import nd


def outcome(path):
    block = runpy.run_path(path)["Block"]()
    block.initialize()
    inputs = [nd.ones((2, 2)) for _ in range(2)]
    for mode in ("eager", "hybridized"):
        block.hybridize(mode == "hybridized")
        try:
            block(*inputs)
            nd.waitall()
        except Exception as error:
            return f"{mode}: {type(error).__name__}: {str(error).strip()}"
    return "runs"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    json.dump({path: outcome(path) for path in sys.argv[1:]}, sys.stdout)
