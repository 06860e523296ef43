"""What lists, tuples, dicts, iterators and torch's containers hold."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from mlint.facts import passing
from mlint.semantic.bindings import is_target
from mlint.semantic.flow import ancestors, parent, step_of
from mlint.semantic.memo import query
from mlint.semantic.scopes import scope_of
from mlint.syntax import cst
from mlint.syntax.targets import parameters_of
from mlint.values.frames import invocation_of, positional_parameters, unwrapped
from mlint.values.inference import (
    element_of,
    infer,
    item_of,
    part_of,
    result_of,
)
from mlint.values.keys import key_of, subscript_key
from mlint.values.model import (
    EACH,
    SHALLOW,
    SOMETHING,
    UNKNOWN_VALUE,
    At,
    Container,
    Frame,
    Instance,
    Invocation,
    Key,
    Operand,
    Value,
    Values,
    only,
    union,
)
from mlint.values.moves import Use
from mlint.values.uses import uses_that_may_fill


class Entry(NamedTuple):
    key: Key  # EACH if its place is not known
    operand: Operand
    is_certain: bool = True  # It is put in exactly once, on every path.


_Entries = Iterator[Entry]
REPACKERS = passing.SEQUENCE_COPIES | passing.REGROUPINGS | passing.CHAINS | passing.MAPPINGS
_IMMUTABLE = ("tuple", "prepared", "*arguments", "generator", "row", "enumerate", *passing.ZIPS)
_MAX_ENTRIES = 200


def is_container(value: Value) -> bool:
    """A plain one, or one of torch's whose construction is seen."""
    if isinstance(value, Instance):
        return value.operation in passing.MODULE_CONTAINERS and value.invocation is not None
    return isinstance(value, Container)


def is_mapping(value: Value) -> bool:
    if isinstance(value, Container):
        is_written = isinstance(value.node, cst.Dict | cst.DictComp)
        return is_written or value.maker in passing.MAPPINGS or value.maker == "**arguments"
    return isinstance(value, Instance) and value.operation in passing.MODULE_MAPPINGS


@query(start=())
def entries(container: Container | Instance) -> tuple[Entry, ...]:
    """What it is made with and what is put in later, in order."""
    found = (*_initial(container), *_added(container))
    if len(found) > 1:
        # What may be there any number of times counts once, or a list that is extended by its own
        # items would grow in each round.
        distinct = {n if each.is_certain else each: each for n, each in enumerate(found)}
        found = tuple(distinct.values())
    return found if len(found) <= _MAX_ENTRIES else (Entry(EACH, SOMETHING, False),)


def first_entries(container: Container) -> list[Entry]:
    """Only what it is made with."""
    return list(islice(_initial(container), _MAX_ENTRIES))


def contents(values: Values) -> Values:
    """What they hold at any depth of plain containers. A value that is none stands for itself."""
    found, pending = [], list(values)
    for value in pending:
        if not isinstance(value, Container):
            found.append(only(value))
        elif len(pending) < _MAX_ENTRIES:
            held = (each for entry in entries(value) for each in infer(entry.operand))
            pending += (each for each in dict.fromkeys(held) if each not in pending)
    return union(found)


def elements_of(iterable: cst.BaseExpression | Operand | None, at: At) -> Values:
    return infer(iterable, at.context).each(lambda value: element_of(value, at))


def _initial(container: Container | Instance) -> _Entries:
    if isinstance(container, Instance):
        assert container.invocation
        return _given_layers(container.operation, container.invocation)
    node: Any = container.node
    at, maker = At(node, container.context), container.maker
    if maker == "display":
        return _renumbered(_displayed(node, at))
    if maker == "generator":
        return _yielded(node, at)
    if maker.endswith("arguments") and isinstance(container.context, Frame):
        return _extra_arguments(node, container.context)
    if isinstance(node, cst.Call):
        return _made_by_call(maker, node, at)
    sides = [node.value] if maker == "slice" else [node.left, node.right]
    is_list = (lambda v: is_container(v)) if maker == "Multiply" else (lambda v: True)
    wholes = (Values(filter(is_list, infer(side, at.context))) for side in sides)
    held = (entry for whole in wholes if whole for entry in _items(whole, at))
    return _renumbered(held) if maker == "Add" else _anywhere(held)


def _displayed(node: cst.BaseExpression, at: At) -> _Entries:
    if isinstance(node, cst.DictComp | cst.BaseSimpleComp):
        value = node.value if isinstance(node, cst.DictComp) else node.elt
        yield Entry(EACH, At(value, at.context), False)
        return
    for element in getattr(node, "elements", ()):
        operand = At(element.value, at.context)
        if isinstance(element, cst.DictElement):
            yield Entry(_Named(key_of(element.key, at.context)), operand)
        elif isinstance(element, cst.Element):
            yield Entry(0, operand)
        else:
            starred = _items(infer(operand), at)
            is_dict = isinstance(element, cst.StarredDictElement)
            yield from (e._replace(key=_Named(e.key)) if is_dict else e for e in starred)


class _Named(NamedTuple):
    """A key that is no position, even if it is a number."""

    key: Key


def _renumbered(held: _Entries) -> _Entries:
    """Positions are known up to the first entry that may be there any number of times."""
    position: int | None = 0
    for entry in held:
        if isinstance(entry.key, _Named):
            yield Entry(entry.key.key, entry.operand, entry.is_certain)
        elif position is None or not entry.is_certain:
            position = None
            yield Entry(EACH, entry.operand, entry.is_certain)
        else:
            yield Entry(position, entry.operand)
            position += 1


def _anywhere(held: _Entries) -> _Entries:
    return (Entry(EACH, entry.operand, False) for entry in held)


def _items(wholes: Values, at: At) -> _Entries:
    """The entries of one container. Of one of several, or of something else, none is certain."""
    for whole in wholes.present:
        if not isinstance(whole, Container | Instance) or not is_container(whole):
            yield Entry(EACH, element_of(whole, at), False)
        elif len(wholes) == 1:
            yield from entries(whole)
        else:
            yield from (Entry(entry.key, entry.operand, False) for entry in entries(whole))


def _made_by_call(maker: str, call: cst.Call, at: At) -> _Entries:
    invocation = invocation_of(call, at.context)
    given, function = invocation.positional, maker.removeprefix("row of ")
    if function.startswith("."):
        given = (At(call.func.value, at.context),)  # type: ignore[attr-defined]
    if function in (".items", "enumerate", *passing.ZIPS) and function == maker:
        yield Entry(EACH, only(Container(f"row of {maker}", call, at.context)), False)
    elif function in passing.ZIPS:
        yield from (Entry(n, elements_of(each, at)) for n, each in enumerate(given))
    elif function in (".items", "enumerate"):
        yield Entry(0, part_of(UNKNOWN_VALUE, at, key=0))
        is_loop = function == "enumerate"
        wholes = infer(given[0] if given else None)
        yield Entry(
            1, elements_of(wholes, at) if is_loop else wholes.each(lambda v: item_of(v, EACH, at))
        )
    elif function == "prepared":
        yield from (Entry(n, each) for n, each in enumerate(given))
    elif function in passing.MAPPINGS:
        yield from _pairs(given[:1] if function != "collections.defaultdict" else given[1:], at)
        yield from (Entry(*pair) for pair in invocation.keywords)
    elif function == "map":
        yield Entry(EACH, _mapped(invocation, at), False)
    elif function == ".copy" or (function in passing.SEQUENCE_COPIES and given):
        wholes = infer(given[0])
        is_keys = function != ".copy" and any(map(is_mapping, wholes))
        yield from [Entry(EACH, elements_of(wholes, at), False)] if is_keys else _items(wholes, at)
    elif function == ".values":
        yield from _anywhere(_items(infer(given[0]), at))
    else:
        sources = given if function in passing.CHAINS else given[function == "filter" :][:1]
        yield from (Entry(EACH, elements_of(each, at), False) for each in sources)
    if invocation.is_open and not function.startswith("."):
        yield Entry(EACH, SOMETHING, False)


def _pairs(sources: tuple[Operand, ...], at: At) -> _Entries:
    """What a dict makes of a mapping, or of a list of pairs."""
    for whole in (value for source in sources for value in infer(source)):
        for entry in _items(only(whole), at):
            if is_mapping(whole) or not is_container(whole):
                yield entry
                continue
            pairs = infer(entry.operand)
            key = key_of(pairs.each(lambda pair: item_of(pair, 0, at)), at.context)
            yield Entry(key, pairs.each(lambda pair: item_of(pair, 1, at)), entry.is_certain)


def _mapped(invocation: Invocation, at: At) -> Values:
    if not invocation.positional:
        return SOMETHING
    given = tuple(elements_of(each, at) for each in invocation.positional[1:])
    each_call = Invocation(invocation.call, invocation.context, given, (), False)
    found = (
        t for function in infer(invocation.positional[0]) for t in unwrapped(function, each_call)
    )
    return union(result_of(*target) for target in found)


def _given_layers(cls: str, invocation: Invocation) -> _Entries:
    at = At(invocation.call, invocation.context)
    given = invocation.positional or tuple(operand for _, operand in invocation.keywords[:1])
    if cls in passing.MODULE_MAPPINGS:
        return _pairs(given[:1], at)
    if cls != passing.SEQUENTIAL:
        return _renumbered(entry for each in given[:1] for entry in _items(infer(each), at))
    if len(given) == 1 and any(map(is_mapping, infer(given[0]))):
        return _renumbered(_items(infer(given[0]), at))
    if not invocation.is_open:
        return _renumbered(Entry(0, each) for each in given)
    return _renumbered(
        entry
        for each in invocation.call.args
        for operand in [At(each.value, at.context)]
        for entry in (_items(infer(operand), at) if each.star else [Entry(0, operand)])
    )


def _yielded(body: cst.CSTNode, at: At) -> _Entries:
    for statement in scope_of(body).all(cst.Yield):
        if isinstance(statement.value, cst.From):
            yield Entry(EACH, elements_of(statement.value.item, At(statement, at.context)), False)
        elif statement.value:
            yield Entry(EACH, At(statement.value, at.context), False)


def _extra_arguments(parameter: cst.Param, frame: Frame) -> _Entries:
    assert frame.invocation
    if parameter.star == "*":
        taken = len(positional_parameters(parameter, frame))
        yield from (Entry(*pair) for pair in enumerate(frame.invocation.positional[taken:]))
    else:
        signature: Any = parent(parameter)
        named = {each.name.value for each in parameters_of(signature)}
        yield from (Entry(*pair) for pair in frame.invocation.keywords if pair[0] not in named)
    if frame.invocation.is_open:
        yield Entry(EACH, SOMETHING, False)


def _added(container: Container | Instance) -> _Entries:
    node = container.node
    if isinstance(container, Container):
        is_fixed = container.maker.partition(" ")[0] in _IMMUTABLE or container.context is SHALLOW
        if is_fixed or isinstance(node, cst.Tuple | cst.GeneratorExp):
            return
    if not isinstance(node, cst.BaseExpression):
        return
    found = uses_that_may_fill(node, container.context)
    for use in sorted(found, key=lambda use: _order(use.node, node)):
        for key, operand, is_certain in _put_by(use):
            yield Entry(key, operand, is_certain and _runs_once_with(use.node, node))


def _order(node: cst.CSTNode, made: cst.CSTNode) -> tuple[bool, int]:
    return scope_of(node) is not scope_of(made), step_of(node).index


def _runs_once_with(node: cst.CSTNode, made: cst.CSTNode) -> bool:
    def block(inner: cst.CSTNode) -> cst.CSTNode | None:
        kinds = cst.BaseSuite | cst.Module | cst.BaseComp | cst.IfExp | cst.BooleanOperation
        return next((outer for outer in ancestors(inner) if isinstance(outer, kinds)), None)

    return block(node) is block(made)


def _put_by(use: Use) -> _Entries:
    node, context = use.node, use.value.context
    outer = parent(node)
    if use.role == "lost":
        yield Entry(EACH, SOMETHING, False)
    elif isinstance(node, cst.Subscript) and use.role == "indexed" and is_target(node):
        stores = (store for store in scope_of(node).stores if store.target is node)
        for store in stores:
            operand = SOMETHING if store.path else At(store.value, context)
            yield Entry(subscript_key(node, context), operand, False)
    elif isinstance(node, cst.AugAssign) and node.target is use.value.node:
        yield from _unplaced(_items(infer(node.value, context), At(node.value, context)))
    elif isinstance(node, cst.Attribute) and isinstance(outer, cst.Call):
        name, invocation = node.attr.value, invocation_of(outer, context)
        at, given = At(outer, context), invocation.positional
        if name in passing.ADDS_ONE and given:
            key = key_of(given[0], context) if name == "setdefault" else EACH
            yield Entry(key, given[-1], name in ("append", "add", "add_module"))
        elif name == "extend" and given:
            yield from _unplaced(_items(infer(given[0]), at))
        elif name == "update":
            updates = (*_pairs(given[:1], at), *(Entry(*pair) for pair in invocation.keywords))
            yield from (entry._replace(is_certain=False) for entry in updates)


def _unplaced(held: _Entries) -> _Entries:
    return (entry._replace(key=EACH) for entry in held)
