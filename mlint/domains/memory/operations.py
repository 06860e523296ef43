"""Reads one result or index against the share-or-copy tables."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from mlint.facts import sharing as facts
from mlint.facts.names import table
from mlint.facts.sharing import Sharing
from mlint.semantic.flow import Binding
from mlint.syntax import cst
from mlint.values.calls import method_name
from mlint.values.constants import constant, string
from mlint.values.inference import infer
from mlint.values.model import Argument, Constant, Instance, Operand, Outside, Part, Result, Value
from mlint.values.names import Origin, called, origins


class Form(Enum):
    TENSOR = "tensor"
    ARRAY = "array"

    __hash__ = object.__hash__  # Enum's own is written in Python.


TENSOR, ARRAY = Form.TENSOR, Form.ARRAY


class View(NamedTuple):
    """A result that can lie in the memory of `source`."""

    source: Operand
    sharing: Sharing
    dtype: str = ""  # that it casts to, if that is known


_SCALAR_MAKERS = table("int len str slice min max range enumerate random.randint")
_ACCELERATORS = ("cuda", "mps", "xpu")


def option(result: Result, keyword: str, position: int | None = None) -> Operand | None:
    return result.invocation.operand(position, keyword) if result.invocation else None


def conversion(result: Result) -> View | None:
    """What it makes a tensor of, if the two can share memory."""
    name, given = result.operation, result.invocation
    sharing = Sharing.ALWAYS if name in facts.BRIDGES else facts.CONVERTERS.get(name)
    source = option(result, "data" if name == "torch.as_tensor" else "buffer", 0)
    if not sharing or not given or source is None or is_set(result, "copy"):
        return None
    if sharing is Sharing.CAST:
        return View(source, sharing, facts.DTYPES[name]) if len(given.positional) == 1 else None
    if name not in facts.BRIDGES and len(given.positional) + len(given.keywords) > 1:
        return _move(result, source, given.positional[1:])
    return View(source, sharing)


def view_of(result: Result, form: Form) -> View | None:
    """The tensor or array of which it can be a view."""
    name, source = result.operation, result.subject
    word = name.removeprefix(".")
    if source is None and form is ARRAY:
        source = option(result, "a")
    if source is None or not result.invocation or result.layer:
        return None
    if form is ARRAY:
        sharing = facts.ARRAY_FUNCTIONS.get(name) or facts.ARRAY_METHODS.get(word)
        if word in facts.COPY_BY_DEFAULT and constant(option(result, "copy")) in (False, None):
            sharing = Sharing.OFTEN
    elif name in (".to", ".type"):
        return (
            None if is_set(result, "copy") else _move(result, source, result.invocation.positional)
        )
    elif is_in_place(name):
        sharing = None if word in facts.LEAVES_MEMORY else Sharing.ALWAYS
    else:
        sharing = facts.TENSOR_FUNCTIONS.get(name) or facts.TENSOR_METHODS.get(word)
    if not sharing or is_set(result, "copy"):
        return None
    return View(source, sharing, facts.CASTS.get(name, ""))


def named_dtype(given: Operand | None) -> str:
    names = {_dtype(value) for value in infer(given)}
    return names.pop() if len(names) == 1 else ""


def _dtype(value: Value) -> str:
    if isinstance(value, Constant):
        return value.value if value.value in facts.DTYPES.values() else ""
    return facts.DTYPES.get(value.name, "") if isinstance(value, Outside) else ""


def _move(result: Result, source: Operand, positional: tuple[Operand, ...]) -> View | None:
    """What the dtype and device arguments of `.to` or `as_tensor` do to sharing."""
    view = View(source, Sharing.OFTEN)
    named = result.invocation.keywords if result.invocation else ()
    for keyword, given in (*(("", each) for each in positional), *named):
        values = infer(given)
        devices = [_device(value) for value in values]
        if values and all(d.startswith(_ACCELERATORS) for d in devices):
            return None
        if values and all(map(_is_rare_type, values)):
            return None
        if values.present and (keyword == "dtype" or not (keyword or any(devices))):
            view = View(source, Sharing.CAST, named_dtype(given))
    return view


def moves_to_accelerator(node: cst.CSTNode) -> bool:
    """NumPy can only see a copy of what this gives."""
    if not isinstance(node, cst.Call) or method_name(node) != "to":
        return method_name(node) == "cuda"
    given = (infer(each.value) for each in node.args)
    return any(each and all(_device(v).startswith(_ACCELERATORS) for v in each) for each in given)


def _is_rare_type(value: Value) -> bool:
    name = value.name if isinstance(value, Outside) else ""
    return name in facts.NARROW_TYPES or name.startswith("torch.cuda.")


def _device(value: Value) -> str:
    """The device that it names, "?" if it is not known which, or "" if it may be a dtype."""
    if isinstance(value, Result | Instance) and value.operation == "torch.device":
        return (value.invocation and string(value.invocation.operand(0, "type"))) or "?"
    if isinstance(value, Argument):
        return "?" if "device" in value.binding.name else ""
    if isinstance(value, Part):
        return "?" if "device" in (value.attribute or str(value.key)) else ""
    return value.value if isinstance(value, Constant) and isinstance(value.value, str) else ""


def index_sharing(node: cst.CSTNode) -> Sharing | None:
    """None for a mask or a list of positions, which copies. A loop or an unpacking gives views."""
    parts = [each.slice for each in node.slice] if isinstance(node, cst.Subscript) else []
    indexes = [each.value for each in parts if isinstance(each, cst.Index)]
    kinds = {_index_kind(origin) for index in indexes for origin in origins(index)}
    return None if None in kinds else Sharing.OFTEN if Sharing.OFTEN in kinds else Sharing.ALWAYS


def is_sure_to_copy(node: cst.CSTNode) -> bool:
    """An index that is seen to be a mask or a list, where `index_sharing` may only guess so."""
    parts = [each.slice for each in node.slice] if isinstance(node, cst.Subscript) else []
    indexes = (origins(each.value) for each in parts if isinstance(each, cst.Index))
    kinds = cst.List | cst.ListComp | cst.Comparison
    return any(all(isinstance(origin, kinds) for origin in index) for index in indexes)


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


def is_in_place(name: str) -> bool:
    return name.endswith("_") and not name.endswith("__")


def is_set(result: Result, keyword: str) -> bool:
    return constant(option(result, keyword)) is True
