"""An option with `type=bool` cannot be turned off.

argparse calls `bool` on the text, and any text that is not empty is true. So `--pretrained False`
and `--augment 0` both give `True`, and the ablation is the same run as the baseline.

It is reported where false has to be typed: the default is true, the argument is required or
positional, or `choices` offers `False`. Quiet: any other default, since leaving the option out
works; a parser with a converter registered for `bool`; parsers of other libraries, such as
jsonargparse, which read the text properly. It is a warning if the file reads most of its options
but not this one, as then it may be unused, or if a helper overwrites it.

Use `action=argparse.BooleanOptionalAction`, or a function that reads the text.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlint.facts.names import table
from mlint.toolkit import (
    UNKNOWN,
    Argument,
    Calls,
    Class,
    Function,
    Instance,
    Report,
    Scope,
    Uses,
    Value,
    argument,
    before,
    body_of,
    constant,
    cst,
    dotted,
    frames_of,
    infer,
    is_target,
    method,
    method_name,
    named_types,
    outside_bases,
    qualified_name,
    receiver,
    rule,
    scopes_with,
    self_attribute,
    string,
)

GROUPS = table("add_argument_group add_mutually_exclusive_group add_parser add_subparsers", ".")
# Their parsers convert as argparse does.
PLAIN_PACKAGES = ("argparse.", "configargparse.", "transformers.")


@rule("ML525", "bool-argument-type", on=Calls("add_argument") & Uses("bool"))
def check(scope: Scope) -> Iterator[Report]:
    for call in scope.calls:
        converter = argument(call, None, "type") if method_name(call) == "add_argument" else None
        if qualified_name(converter) != "bool" or not (reason := _why_false_is_typed(call)):
            continue
        parsers = before(infer(receiver(call)), GROUPS)
        if not any(map(_converts_otherwise, parsers)) and not _registers_converter(scope):
            name = string(argument(call, 0))
            doubt = ", if anything reads it" if _seems_unread(call, scope) else ""
            if not doubt and any(_is_overwritten(each, scope) for each in _names(call)):
                doubt = ", if it is read before it is overwritten"
            yield Report(
                call,
                f"{f'`{name}`' if name else 'this argument'} {reason}, but with `type=bool` even "
                f"`False` and `0` give `True`{doubt}",
                "use `action=argparse.BooleanOptionalAction` or a function that reads the text",
                level="warning" if doubt else None,
            )


def _why_false_is_typed(call: cst.Call) -> str:
    options = {given.keyword.value: constant(given.value) for given in call.args if given.keyword}
    if options.get("action", "store") != "store" or "location" in options:
        return ""
    if isinstance(choices := options.get("choices"), tuple) and False in choices:
        return "offers `False`"
    if options.get("nargs") == "?" and not options.get("const") and options.get("default"):
        return ""  # The bare option turns it off.
    if options.get("default", UNKNOWN) is not UNKNOWN and options["default"]:
        return "is on by default"
    name = string(argument(call, 0)) or "-"
    is_positional = not name.startswith("-") and options.get("nargs") not in ("?", "*")
    return "must be given" if is_positional or options.get("required") is True else ""


def _seems_unread(call: cst.Call, scope: Scope) -> bool:
    """Its file reads most of its options, but not this one."""
    options = [each for each in scope.calls if method_name(each) == "add_argument"]
    read = [each for each in options if _is_named_in_file(each, scope)]
    return call not in read and 2 * len(read) > len(options)


def _is_named_in_file(option: cst.Call, scope: Scope) -> bool:
    return any(any(scopes_with(scope.outline, name)) for name in _names(option))


def _names(option: cst.Call) -> list[str]:
    given = (argument(option, None, "dest"), argument(option, 0), argument(option, 1))
    return [name.lstrip("-").replace("-", "_") for name in map(string, given) if name]


def _is_overwritten(name: str, scope: Scope) -> bool:
    """Whether code that reads it calls a helper that sets it both ways, and does not read it."""
    calls = (call for each in scopes_with(scope.outline, name) for call in each.calls if call.args)
    codes = (frame.code for call in calls for frame in frames_of(call))
    setters = (body_of(c) for c in codes if isinstance(c, Function) and name in c.digest.stored)
    for body in filter(None, setters):
        stores = [s for s in body.stores_by_attribute.get(name, ()) if not self_attribute(s.target)]
        spellings = {dotted(each.target) for each in stores}
        mentions = (each for each in body.attributes.get(name, ()) if dotted(each) in spellings)
        if all(map(is_target, mentions)) and {constant(each.value) for each in stores} == {
            True,
            False,
        }:
            return True
    return False


def _converts_otherwise(parser: Value) -> bool:
    classes = [parser.cls] if isinstance(parser, Instance) else []
    if isinstance(parser, Argument) and (
        note := getattr(parser.binding.target, "annotation", None)
    ):
        classes = [each for each in named_types(note.annotation) if "Parser" in str(each)]
    if any(isinstance(cls, Class) and method(cls, "add_argument") for cls in classes):
        return True
    names = [
        n for cls in classes for n in (outside_bases(cls) if isinstance(cls, Class) else [cls])
    ]
    return any(not name.startswith(PLAIN_PACKAGES) for name in names)


def _registers_converter(scope: Scope) -> bool:
    return any(
        method_name(call) == "register" and qualified_name(argument(call, 1)) == "bool"
        for other in scopes_with(scope.outline, "register")
        for call in other.calls
    )
