"""Runs on the interpreter that has torch. Reads pieces of code as JSON, and tries each on samples.

The code sees an array `a`, the tensor `t` on it, and the DataFrame `frame` on it. Its last line is
an expression. A try that raises is left out of the answer.
"""

import copy
import json
import os
import sys
import tempfile
import warnings

import numpy
import pandas
import torch


def samples():
    for dtype in ("float32", "float64", "int32", "int64", "uint8"):
        yield numpy.arange(16, 0, -1, dtype=dtype).reshape(4, 4)
        yield numpy.arange(16, 0, -1, dtype=dtype).reshape(4, 4).T
        yield numpy.arange(32, 0, -1, dtype=dtype).reshape(4, 8)[:, ::2]


def lies_in(value, array):
    if isinstance(value, torch.nn.Module):
        value = list(value.state_dict().values())
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return any(lies_in(part, array) for part in value)
    if isinstance(value, torch.Tensor):
        first, last = numpy.lib.array_utils.byte_bounds(array)
        return first <= value.data_ptr() < last
    return bool(numpy.shares_memory(value, array))


def tries(code):
    *statements, expression = code.split("\n")
    for array in samples():
        before = array.copy()
        names = {"copy": copy, "numpy": numpy, "torch": torch, "a": array}
        names |= {"t": torch.from_numpy(array), "frame": pandas.DataFrame(array, copy=False)}
        try:
            exec("\n".join(statements), names)
            value = eval(expression, names)
        except (RuntimeError, TypeError, ValueError, BufferError):
            continue
        yield {"shares": lies_in(value, array), "writes": not numpy.array_equal(array, before)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    numpy.random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print(json.dumps({code: list(tries(code)) for code in json.load(sys.stdin)}))
