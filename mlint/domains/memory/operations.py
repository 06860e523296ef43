"""Reads one call or index against the share-or-copy tables."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

from mlint.facts import sharing as facts
from mlint.facts.sharing import Sharing
from mlint.semantic.bindings import bindings_of
from mlint.semantic.flow import Binding, guards
from mlint.syntax import cst
from mlint.syntax.trees import dotted, walk
from mlint.values.calls import argument, method_name, receiver
from mlint.values.constants import constant, string
from mlint.values.names import Origin, called, origins, qualified_name


class Form(Enum):
    TENSOR = "tensor"
    ARRAY = "array"


TENSOR, ARRAY = Form.TENSOR, Form.ARRAY


Operand = tuple["cst.BaseExpression", Sharing]

_SCALAR_MAKERS = (
    "int",
    "len",
    "str",
    "slice",
    "min",
    "max",
    "range",
    "enumerate",
    "random.randint",
)
_ARRAY_TYPES = ("numpy.ndarray", "numpy.typing.NDArray", "numpy.memmap", "numpy.array")


def conversion(call: cst.Call) -> Operand | None:
    """What `call` makes a tensor of, if the two can share memory."""
    name = called(call)
    sharing = Sharing.ALWAYS if name in facts.BRIDGES else facts.CONVERTERS.get(name)
    positional = [each.value for each in call.args if not each.keyword]
    source = argument(call, 0, "data" if name == "torch.as_tensor" else "buffer")
    if not sharing or not source or _is_true(call, "copy"):
        return None
    if sharing is Sharing.CAST:
        return (source, sharing) if len(positional) == 1 else None
    if name not in facts.BRIDGES and len(call.args) > 1:
        moved = _move(call.args[1:])
        return (source, moved) if moved else None
    return source, sharing


def view_call(call: cst.Call, form: Form) -> Operand | None:
    """The tensor or array of which `call` can return a view."""
    function, first = called(call), argument(call, 0, "input" if form is TENSOR else "a")
    holder, name = (None, "") if function else (receiver(call), method_name(call))
    if form is ARRAY:
        sharing = facts.ARRAY_FUNCTIONS.get(function) or facts.ARRAY_METHODS.get(name)
        if (function or name) in facts.COPY_BY_DEFAULT:
            option = argument(call, None, "copy")
            sharing = Sharing.OFTEN if option and constant(option) in (False, None) else None
    elif name in ("to", "type"):
        sharing = _move(call.args)
    elif is_in_place(name or function):
        sharing = None if name in facts.LEAVES_MEMORY else Sharing.ALWAYS
    else:
        sharing = facts.TENSOR_FUNCTIONS.get(function) or facts.TENSOR_METHODS.get(name)
    subject = holder or first
    return (subject, sharing) if subject and sharing and not _is_true(call, "copy") else None


def written_by(call: cst.Call) -> list[tuple[cst.BaseExpression, Form]]:
    """The arguments whose values `call` overwrites."""
    function, first = called(call), argument(call, 0)
    holder, name = (None, "") if function else (receiver(call), method_name(call))
    if out := argument(call, None, "out"):
        return [(out, TENSOR), (out, ARRAY)]
    if holder and is_in_place(name) and name not in facts.KEEPS_VALUES | facts.LEAVES_MEMORY:
        return [(holder, TENSOR)]
    if holder and name in facts.ARRAY_WRITING_METHODS:
        return [(holder, ARRAY)]
    if first and function.startswith(("torch.", "torchvision.")):
        is_writer = is_in_place(function) or _is_true(call, "inplace")
        return [(first, TENSOR)] if is_writer else []
    is_uncopied = function == "numpy.nan_to_num" and constant(argument(call, 1, "copy")) is False
    return (
        [(first, ARRAY)]
        if first and (is_uncopied or function in facts.ARRAY_WRITING_FUNCTIONS)
        else []
    )


def makes_array(call: cst.Call) -> bool:
    """Whether the result is an array whatever the operands are."""
    name = called(call)
    if name.startswith("numpy."):
        return name not in ("numpy.prod", "numpy.sum", "numpy.float32", "numpy.float64")
    return method_name(call) in ("astype", "to_numpy", "toarray")


def is_declared_array(name: cst.Name) -> bool:
    """By an annotation, or by an `isinstance` test on the way."""
    parameters = [b.target for b in bindings_of(name) if isinstance(b.target, cst.Param)]
    types = [each.annotation.annotation for each in parameters if each.annotation]
    for test, outcome in guards(name) if bindings_of(name) else ():
        if outcome and isinstance(test, cst.Call) and called(test) == "isinstance":
            types += [t.value for t in test.args[1:] if dotted(test.args[0].value) == name.value]
    return any(_names_array_type(node) for each in types for node in walk(each))


def index_sharing(node: cst.Subscript) -> Sharing | None:
    """None for a mask or a list of positions, which copies."""
    indexes = [each.slice.value for each in node.slice if isinstance(each.slice, cst.Index)]
    kinds = {_index_kind(origin) for index in indexes for origin in origins(index)}
    return None if None in kinds else Sharing.OFTEN if Sharing.OFTEN in kinds else Sharing.ALWAYS


def _index_kind(origin: Origin) -> Sharing | None:
    if isinstance(origin, cst.BinaryOperation):
        is_mask = isinstance(origin.operator, cst.BitAnd | cst.BitOr)
        return None if is_mask else Sharing.OFTEN
    if isinstance(origin, cst.UnaryOperation):
        return None if isinstance(origin.operator, cst.BitInvert) else Sharing.ALWAYS
    if isinstance(origin, cst.List | cst.ListComp | cst.Comparison):
        return None
    if isinstance(origin, cst.Call):
        is_scalar = called(origin) in _SCALAR_MAKERS or method_name(origin) in ("item", "format")
        return Sharing.ALWAYS if is_scalar and called(origin) != "range" else None
    if isinstance(origin, cst.Subscript):
        is_cut = any(isinstance(each.slice, cst.Slice) for each in origin.slice)
        return None if is_cut or called(origin.value) else Sharing.OFTEN
    if isinstance(origin, Binding):
        if origin.kind == "assignment":
            return None  # unpacked from a call such as `np.where`
        return Sharing.ALWAYS if called(origin.value) in _SCALAR_MAKERS else Sharing.OFTEN
    return Sharing.OFTEN if isinstance(origin, cst.Attribute) else Sharing.ALWAYS


def _move(arguments: Sequence[cst.Arg]) -> Sharing | None:
    """What the dtype and device arguments of `.to` or `as_tensor` do to sharing."""
    sharing = Sharing.OFTEN
    for given in arguments:
        devices = [_device(origin) for origin in origins(given.value)]
        if devices and all(device.startswith(("cuda", "mps", "xpu")) for device in devices):
            return None
        name = qualified_name(given.value)
        if name in facts.NARROW_TYPES or name.startswith("torch.cuda."):
            return None
        keyword = given.keyword.value if given.keyword else ""
        if keyword == "dtype" or not (keyword or any(devices)):
            sharing = Sharing.CAST
    return sharing


def _device(origin: Origin) -> str:
    """The device that `origin` names, "?" if it is not known which, or "" if it may be a dtype."""
    if isinstance(origin, cst.Call) and called(origin) == "torch.device":
        return string(argument(origin, 0)) or "?"
    if isinstance(origin, Binding):
        return "?" if "device" in origin.name else ""
    if isinstance(origin, cst.Attribute):
        return "?" if "device" in origin.attr.value else ""
    return string(origin) or "" if isinstance(origin, cst.BaseExpression) else ""


def is_in_place(name: str) -> bool:
    return name.endswith("_") and not name.endswith("__")


def _is_true(call: cst.Call, keyword: str) -> bool:
    return constant(argument(call, None, keyword)) is True


def _names_array_type(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.SimpleString):
        return "ndarray" in node.value.lower()
    return qualified_name(node) in _ARRAY_TYPES
