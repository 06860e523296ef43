"""The code around a finding, to label it by."""

import json


def cell_text(cell):
    return "".join(cell["source"])


def excerpt(finding, margin):
    with open(finding.path, encoding="utf-8-sig", errors="replace") as file:
        text = (
            cell_text(json.load(file)["cells"][finding.cell - 1]) if finding.cell else file.read()
        )
    lines = [
        f"{'>' if number == finding.line else ' '}{number:5} {line}"
        for number, line in enumerate(text.split("\n"), 1)
        if abs(number - finding.line) <= margin
    ]
    for each in finding.related:
        cell = f"cell {each.cell}:" if each.cell else ""
        lines.append(f"  {each.path}:{cell}{each.span.line}: {each.message}")
        lines.append(f"       {each.source_line.strip()}")
    return "\n".join([f"  {finding.path}", *lines, ""])
