"""What shows that a value is a NumPy array, and of which dtype."""

from __future__ import annotations

from collections.abc import Sequence

from mlint.domains.memory.operations import ARRAY, named_dtype, option, view_of
from mlint.facts import sharing as facts
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Binding
from mlint.semantic.memo import query
from mlint.syntax import cst
from mlint.syntax.trees import dotted, walk
from mlint.values.annotations import named_types
from mlint.values.containers import entries, is_mapping
from mlint.values.evidence import tested_types, tests_passed
from mlint.values.inference import infer, operator_operands
from mlint.values.model import (
    Argument,
    At,
    Constant,
    Container,
    Frame,
    Instance,
    Operand,
    Part,
    Result,
    Value,
    invocations_of,
)
from mlint.values.names import called, qualified_name, self_attribute

_ARRAY_TYPES = ("numpy.ndarray", "numpy.typing.NDArray", "numpy.memmap", "numpy.array")
_MAKES_SCALAR = ("numpy.prod", "numpy.sum", "numpy.float32", "numpy.float64")
_GIVES_ARRAY = (".astype", ".to_numpy", ".toarray", ".numpy")
_FROM_ITEMS = ("numpy.array", "numpy.asarray", "numpy.stack", "numpy.concatenate")
_KEEPS_DTYPE = ("Minus", "Add", "Subtract", "Multiply")
_DTYPE_POSITIONS = {".astype": 0, "numpy.array": 1, "numpy.asarray": 1, "numpy.full": 2}
_DTYPE_POSITIONS |= {
    name: position
    for name, position in (facts.FLOAT64_MAKERS | facts.COUNTING_MAKERS).items()
    if position is not None
}
_ANY_DTYPE = frozenset({""})


@query(start=False)
def is_array(value: Value) -> bool:
    """Whether there is evidence that it can be one."""
    if isinstance(value, Argument):
        return any(map(_names_array_type, _annotation_of(value.binding)))
    if isinstance(value, Part):
        if self_attribute(value.node):
            return any(map(is_array, _stored_in(value)))
        is_view = not value.attribute or value.attribute in facts.ARRAY_ATTRIBUTES
        return value.attribute == "values" or (is_view and is_array(value.whole))
    if not isinstance(value, Result):
        return False
    if value.operation.startswith("numpy.") or value.operation in _GIVES_ARRAY:
        return value.operation not in _MAKES_SCALAR
    view = view_of(value, ARRAY)
    sources = [view.source] if view else _operands(value)
    return any(is_declared_array(each) or any(map(is_array, infer(each))) for each in sources)


def is_declared_array(operand: Operand) -> bool:
    """By the annotation of its variable, or by an `isinstance` test on the way."""
    if not isinstance(operand, At) or not isinstance(operand.node, cst.Name):
        return False
    declared = [node for each in bindings_of(operand.node) for node in _annotation_of(each)]
    # A helper that takes an array or a tensor tells nothing of what one caller gives it.
    takes_either = any(qualified_name(node) == "torch.Tensor" for node in declared)
    if takes_either and isinstance(operand.context, Frame):
        return False
    passed = (step.test for step in tests_passed(operand.node) if step.outcome)
    for test in passed:
        given = test.args if isinstance(test, cst.Call) and called(test) == "isinstance" else ()
        if len(given) == 2 and dotted(given[0].value) == operand.node.value:
            declared += walk(given[1].value)
    return any(map(_names_array_type, declared))


def is_unsure_frame(value: Value, operand: Operand) -> bool:
    """`x.values` in a helper that tests for a frame, where the caller is not seen to give one."""
    if not isinstance(operand, At) or not isinstance(operand.context, Frame):
        return False
    if not isinstance(value, Part) or not isinstance(value.node, cst.Attribute):
        return False
    is_tested = value.attribute == "values" and bool(tested_types(value.node.value))
    return is_tested and not _is_from_pandas(value.whole)


def _is_from_pandas(value: Value) -> bool:
    if isinstance(value, Argument):
        return any(qualified_name(n).startswith("pandas.") for n in _annotation_of(value.binding))
    return isinstance(value, Result | Instance) and value.operation.startswith("pandas.")


def is_out_of_reach(bridge: Result) -> bool:
    """Whether a helper on the way is given a list, and sends lists down another branch."""
    way = ((each.call, each.context) for each in invocations_of(bridge.context))
    return any(
        not step.outcome and _is_passed_by_a_list(step.test, context)
        for node, context in ((bridge.node, bridge.context), *way)
        if isinstance(context, Frame)
        for step in tests_passed(node)
    )


def _is_passed_by_a_list(test: cst.CSTNode | None, context: Frame) -> bool:
    if not isinstance(test, cst.Call) or called(test) != "isinstance" or len(test.args) != 2:
        return False
    if not {"list", "tuple"} <= named_types(test.args[1].value):
        return False
    given = infer(test.args[0].value, context)
    return bool(given) and all(isinstance(v, Container) and not is_mapping(v) for v in given)


def may_have_dtype(value: Value, dtype: str) -> bool:
    return not _dtypes(value).isdisjoint(("", dtype)) or not _dtypes(value)


@query(start=frozenset())
def _dtypes(value: Value) -> frozenset[str]:
    """Those that an array, or an array made of it, can have. "" stands for any."""
    if isinstance(value, Constant):
        return frozenset({{int: "int64", float: "float64"}.get(type(value.value), "")})
    if isinstance(value, Container):
        held = _joined([entry.operand for entry in entries(value)])
        return held if held <= {"int64", "float64"} or len(held) == 1 else _ANY_DTYPE
    if isinstance(value, Part):
        if self_attribute(value.node):
            return frozenset().union(*map(_dtypes, _stored_in(value))) or _ANY_DTYPE
        return _dtypes(value.whole) if value.attribute in ("", "T") else _ANY_DTYPE
    return _result_dtypes(value) if isinstance(value, Result) else _ANY_DTYPE


def _result_dtypes(result: Result) -> frozenset[str]:
    name = result.operation
    if result.invocation and result.invocation.is_open:
        return _ANY_DTYPE
    position = _DTYPE_POSITIONS.get(name)
    if (given := option(result, "dtype", position)) is not None:
        return frozenset({named_dtype(given)})
    if name in facts.FLOAT64_MAKERS or name in facts.DTYPES:
        return frozenset({facts.DTYPES.get(name, "float64")})
    if name in facts.COUNTING_MAKERS:
        return frozenset({"int64", "float64"})
    if name == "numpy.full":
        return _joined([option(result, "fill_value", 1)])
    is_rearranged = name in (".reshape", ".transpose", ".squeeze", ".copy", ".flatten", ".ravel")
    if result.subject is not None and (is_rearranged or name in _FROM_ITEMS):
        return _joined([result.subject])
    if isinstance(result.node, cst.AugAssign) and result.subject is not None:
        return _joined([result.subject])
    if name not in (*_KEEPS_DTYPE, "Divide"):
        return _ANY_DTYPE
    # A Python number takes on the dtype of the array, so only the two widest are certain.
    found = _joined(_operands(result))
    if not found <= {"int64", "float64"}:
        return _ANY_DTYPE
    return frozenset({"float64"}) if name == "Divide" else found


def _joined(operands: Sequence[Operand | None]) -> frozenset[str]:
    return frozenset().union(*(_dtypes(value) for each in operands for value in infer(each)))


def _operands(result: Result) -> list[Operand]:
    return [At(each, result.context) for each in operator_operands(result.node)]


def _stored_in(attribute: Part) -> list[Value]:
    """What the class puts into an attribute of self."""
    assert isinstance(attribute.node, cst.Attribute)
    found = infer(attribute.node).present
    return [each for each in found if not (isinstance(each, Part) and self_attribute(each.node))]


def _annotation_of(binding: Binding) -> list[cst.CSTNode]:
    annotation = binding.target.annotation if isinstance(binding.target, cst.Param) else None
    return list(walk(annotation.annotation)) if annotation else []


def _names_array_type(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.SimpleString):
        return "ndarray" in node.value.lower()
    return qualified_name(node) in _ARRAY_TYPES
