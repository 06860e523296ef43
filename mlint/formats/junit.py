"""JUnit XML, with one failed test case for each finding."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mlint.formats.common import message_with_cell, printable, span_in_file
from mlint.running.run import Results


def render(results: Results) -> str:
    failures = len(results.findings)
    totals = {
        "name": "mlint",
        "tests": str(failures or 1),
        "failures": str(failures),
        "errors": "0",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals)
    for finding in results.findings:
        path, message = printable(finding.path), printable(message_with_cell(finding))
        cell = f" in cell {finding.cell}" if finding.cell else ""
        name = f"{finding.code} at {finding.line}:{finding.column}{cell}"
        line = str(span_in_file(finding).line)
        case = SubElement(suite, "testcase", name=name, classname=path, file=path, line=line)
        failure = SubElement(case, "failure", type=finding.code, message=message)
        failure.text = f"{path}:{finding.line}:{finding.column}: {finding.code} {message}"
    if not failures:
        # Some CI servers fail a report that holds no test.
        SubElement(suite, "testcase", name="no findings", classname="mlint")
    indent(root)
    body = tostring(root, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'
