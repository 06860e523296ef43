"""Decides from text alone whether shared memory can reach a store or a write.

Many functions convert an array and then only compute with it. This follows variable names from
statement to statement, generously, so that libcst need not see those.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from mlint.analysis.outline import Function, Outline
from mlint.analysis.project import query
from mlint.analysis.triggers import Candidate, candidate
from mlint.analysis.words import words_in

_CROSSING_WORDS = frozenset(
    [
        "from_numpy",
        "frombuffer",
        "from_dlpack",
        "as_tensor",
        "asarray",
        "default_convert",
        "numpy",
        "Tensor",
        "FloatTensor",
        "DoubleTensor",
        "IntTensor",
        "LongTensor",
        "ByteTensor",
    ]
)
_CROSSING_CALL = re.compile(
    r"(from_numpy|frombuffer|from_dlpack|as_tensor|default_convert|\.numpy)\(|Tensor\((?![\[\d)])"
    r"|(?<!np\.)(?<!numpy\.)asarray\("
)
_KEEPING_WORDS = frozenset(
    [
        "Parameter",
        "Buffer",
        "ParameterList",
        "ParameterDict",
        "register_buffer",
        "set_",
        "assign",
        "from_pretrained",
        "_weight",
        "vector_to_parameters",
        "setattr",
        "CrossEntropyLoss",
        "NLLLoss",
        "pos_weight",
    ]
)
_KEEPS = re.compile(rf"\b({'|'.join(_KEEPING_WORDS)})\b|\.data=")
_STORES = re.compile(
    r"^[\w.,()]*\.\w+[^=(]*=(?!=)|\.(append|appendleft|extend|insert|update|add)\("
)
_TARGETS = re.compile(
    r"^(.*?)[-+*/|&%^]*(?<![=!<>])=(?!=)|\bfor (.*?)\bin\b|(\w+)(?::=|\.append\(|\.insert\()|\bas (\w+)"
)
_WRITTEN = re.compile(r"^([\w.]+)(?:\[.*\][-+*/|&%^]*|[-+*/|&%^<>]*[-+*/|&%^])=(?!=)")
_WRITING_CALL = re.compile(
    r"[a-z0-9]_\(|\bout=|inplace=True|copy=False"
    r"|\b(fill|sort|put|partition|copyto|putmask|place|fill_diagonal|shuffle)\("
)


def may_store(code: Candidate) -> bool:
    """Whether a tensor on an array may become a Parameter, an attribute or a list entry."""
    receiver = code.function.receiver if code.function and code.owner else ""
    is_keeper = code.mentions(*_KEEPING_WORDS, "data", "append")
    if not (is_keeper or _crosses(code) or (receiver and f"{receiver}." in code.text)):
        return False
    return any(
        _KEEPS.search(line) or _STORES.search(line) or _hands_over(code, line, _keeps)
        for line, _ in _tainted_statements(code, is_tensor_only=True)
    )


def may_write(code: Candidate) -> bool:
    """Whether memory that has crossed between NumPy and torch may be written in place."""
    for line, tainted in _tainted_statements(code, is_tensor_only=False):
        target = _WRITTEN.match(line)
        if target and not tainted.isdisjoint(target[1].split(".")):
            return True
        if _WRITING_CALL.search(line) or _hands_over(code, line, _writes):
            return True
    return False


@query(on_cycle=False)
def may_return_alias(function: Function) -> bool:
    if function.node:
        return True  # It is parsed already.
    if "return" not in function.text:
        return False
    lines = _tainted_statements(candidate(function), is_tensor_only=False)
    return any(line.startswith("return") for line, _ in lines)


def _crosses(code: Candidate) -> bool:
    return not _CROSSING_WORDS.isdisjoint(code.words) and any(
        f"{word}(" in code.text or f"{word} (" in code.text for word in _CROSSING_WORDS & code.words
    )


def _tainted_statements(code: Candidate, is_tensor_only: bool) -> Iterator[tuple[str, set[str]]]:
    """The statements that may handle shared memory, with the names that may hold it."""
    tainted = set(_seeds(code))
    if not tainted and not _crosses(code):
        return
    statements = code.statements
    for _ in range(2 if code.mentions("for", "while", "def") else 1):
        for line in statements:
            crossing = _CROSSING_CALL.search(line)
            if crossing and is_tensor_only and crossing[1] == ".numpy":
                crossing = _CROSSING_CALL.search(line, crossing.end())
            if crossing or (tainted and not tainted.isdisjoint(words_in(line))):
                for groups in _TARGETS.findall(line):
                    tainted.update(
                        re.findall(r"(\w+)(?![\w.])", re.sub(r"\[.*\]|:.*", "", "".join(groups)))
                    )
                yield line, tainted


@query(on_cycle=())
def _seeds(code: Candidate) -> tuple[str, ...]:
    """The helpers, attributes and globals through which shared memory may come in."""
    names = [name for name, helper in code.named_helpers() if may_return_alias(helper)]
    if code.owner and "__getitem__" in code.owner.members and code.name != "__init__":
        names += re.findall(r"\.(\w+)\s*=[^\n]*(?:from_numpy|as_tensor)", code.owner.text)
    return (*names, *(name for name in _shared_globals(code.outline) if name in code.words))


@query(on_cycle=())
def _shared_globals(outline: Outline) -> tuple[str, ...]:
    if "from_numpy" not in outline.text:
        return ()
    return tuple(re.findall(r"\n(\w+)\s*=[^\n]*from_numpy", outline.text))


def _hands_over(code: Candidate, line: str, does: Callable[[Function], bool]) -> bool:
    called = set(re.findall(r"(\w+)\(", line))
    return any(
        name in called and does(helper) for name, helper in code.named_helpers(with_classes=True)
    )


def _keeps(helper: Function) -> bool:
    return not candidate(helper).words.isdisjoint(
        ("Parameter", "Buffer", "register_buffer", "data")
    )


@query(on_cycle=False)
def _writes(helper: Function) -> bool:
    code = candidate(helper)
    parameters = words_in(next((s for s in code.statements if s.startswith("def ")), ""))
    targets = (_WRITTEN.match(line) for line in code.statements)
    return any(target and target[1] in parameters for target in targets) or any(
        re.match(r"(return )?(\w+=)?\w+\.\w*[a-z]_\(", line) for line in code.statements
    )
