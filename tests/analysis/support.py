"""Asks the analysis about the arguments of `probe(...)` in a sample."""

from textwrap import dedent

from mlint.catalog.rule import rule
from mlint.checking.engine import analyse
from mlint.semantic.workspace import Workspace
from mlint.syntax.trees import dotted
from mlint.values import model


def probed(question, text, path="/nowhere/sample.py"):
    """What `question` makes of the arguments of each probe."""
    answers = []

    @rule("XX001", "probe")
    def check(scope):
        for call in scope.calls:
            if dotted(call.func) == "probe":
                answers.append(question(*(given.value for given in call.args)))
        return ()

    assert not analyse(dedent(text) + "\n", str(path), [check], Workspace()).findings
    assert answers
    return answers


def described(values):
    """Short names, such as `Net`, `nn.Linear`, `torch.softmax`, `.view`, `1` and `<x>`."""
    return {_name(value).replace("torch.nn.", "nn.") for value in values}


def _name(value):
    match value:
        case model.Instance():
            return value.operation or value.cls.name
        case model.Result():
            return f"{value.operation}()" if value.layer else value.operation
        case model.Constant():
            return repr(value.value)
        case model.Outside():
            return value.name
        case model.Argument():
            return f"<{value.binding.name}>"
        case model.Part():
            return _name(value.whole) + (f".{value.attribute}" if value.attribute else "[]")
    return type(value).__name__
