"""A script or a notebook as one text to mutate, and back."""

import json
import re
import tokenize

from tests.realcode.excerpts import cell_text
from tests.recall.code import parse

NEXT_CELL = "\n# <next cell>\n"


def _as_python(cell):
    text = cell_text(cell) if cell["cell_type"] == "code" else ""
    for attempt in (text, re.sub(r"(?m)^(\s*)[%!]", r"\1pass  # ", text)):
        try:
            parse(attempt)
        except SyntaxError:
            continue
        return attempt
    return ""


def read(path):
    if path.suffix == ".py":
        with tokenize.open(path) as file:
            return file.read()
    return NEXT_CELL.join(map(_as_python, json.loads(path.read_bytes())["cells"]))


def as_saved(path, text):
    if path.suffix == ".py":
        return text
    cells = [{"cell_type": "code", "source": each} for each in text.split(NEXT_CELL)]
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})


def position(path, text, line):
    if path.suffix == ".py":
        return str(line)
    cells = "\n".join(text.split("\n")[:line]).split(NEXT_CELL)
    line_in_cell = cells[-1].count("\n") + 1
    return f"cell {len(cells)}:{line_in_cell}"
