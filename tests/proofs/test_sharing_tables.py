"""Execute every entry of the share-or-copy tables on real torch and NumPy."""

import json
from pathlib import Path

import pytest

from mlint.facts import sharing as facts
from mlint.facts.bases import MODULE_FIELDS, MODULE_METHODS
from mlint.facts.sharing import Sharing

# What follows the tensor or the array in a call, by the last word of what is called.
ARGUMENTS = {
    "(-1,)": "reshape",
    "0": "unsqueeze expand_dims fill",
    "1": "rollaxis partition",
    "2": "split chunk tensor_split array_split repeat",
    "0, 1": "swapaxes movedim moveaxis select transpose_ swapaxes_ clip put",
    "0, 0, 2": "narrow",
    "0, 2, 2": "unfold",
    "0, (2, 2)": "unflatten",
    "(1, 0)": "permute",
    "(2, 4, 4)": "expand broadcast_to",
    "(2, 2)": "sliding_window_view",
    "a": "dot",
    "t": "view_as expand_as reshape_as",
    "t.clone()": "set_",
    "a > 0, 0": "putmask place",
    "7": "fill_diagonal copyto",
    "'cpu'": "to",
    "torch.float32": "type",
    "torch.zeros(1)": "type_as",
}
FOR_TENSORS = {"view": "-1", "transpose": "0, 1", "unsqueeze_": "0", "frombuffer": "dtype=t.dtype"}
FOR_ARRAYS = {"astype": "a.dtype"}


def arguments(name, subject):
    word = name.rpartition(".")[2]
    usual = next((text for text, words in ARGUMENTS.items() if word in words.split()), "")
    is_torch = subject == "t" or name.startswith("torch.")
    return (FOR_TENSORS if is_torch else FOR_ARRAYS).get(word, usual)


def call(name, subject, more=""):
    given = ", ".join(filter(None, [arguments(name, subject), more]))
    if "." in name:
        return f"{name}({subject}, {given})"
    return f"{'frame' if name == 'to_numpy' else subject}.{name}({given})"


@pytest.fixture
def run(framework):
    def run(codes, question):
        """The answers that each piece of code gave on the samples."""
        program = Path(__file__).with_name("run_sharing.py")
        results = json.loads(framework("torch").output(program, stdin=json.dumps([*codes])))
        return {code: {each[question] for each in results[code]} for code in codes}

    return run


def test_what_shares(run):
    claims = {call(name, "a"): Sharing.ALWAYS for name in facts.BRIDGES}
    claims |= {f"t.{name}": Sharing.ALWAYS for name in facts.TENSOR_ATTRIBUTES}
    claims |= {call(name, "t"): Sharing.ALWAYS for name in facts.KEEPS_VALUES}
    for name in facts.ARRAY_ATTRIBUTES:
        claims[f"{'frame' if name == 'values' else 'a'}.{name}"] = Sharing.ALWAYS
    for table in (facts.CONVERTERS, facts.ARRAY_METHODS, facts.ARRAY_FUNCTIONS):
        claims |= {call(name, "a"): how for name, how in table.items()}
    for table in (facts.TENSOR_METHODS, facts.TENSOR_FUNCTIONS):
        claims |= {call(name, "t"): how for name, how in table.items()}
    claims |= {call(name, "a", "copy=False"): Sharing.OFTEN for name in facts.COPY_BY_DEFAULT}
    # Some of those that often share copy only on the way to another device.
    allowed = {
        Sharing.ALWAYS: [{True}],
        Sharing.OFTEN: [{True}, {True, False}],
        Sharing.CAST: [{True, False}],
    }
    seen = run(claims, "shares")
    assert {code: seen[code] for code in claims if seen[code] not in allowed[claims[code]]} == {}


def test_what_copies(run):
    codes = [call(name, "a") for name in facts.COPY_BY_DEFAULT | facts.ARRAY_COPIES - {"toarray"}]
    codes += ["import scipy.sparse\nscipy.sparse.csr_matrix(a).toarray()"]
    codes += [f"t.type({name})" for name in facts.NARROW_TYPES]
    codes += [call(name, "t") for name in facts.LEAVES_MEMORY]
    codes += ["t.clone()", "torch.tensor(a)"]
    seen = run(codes, "shares")
    assert seen == {key: {False} for key in codes}


def test_what_writes(run):
    writing = facts.ARRAY_WRITING_METHODS | facts.ARRAY_WRITING_FUNCTIONS
    harmless = facts.KEEPS_VALUES | facts.LEAVES_MEMORY
    expected = {call(name, "a"): True for name in writing}
    expected |= {call(name, "t"): False for name in harmless}
    assert {code: max(seen) for code, seen in run(expected, "writes").items()} == expected


def test_what_keeps_a_tensor(run):
    codes = []
    for name, (position, keyword) in facts.KEEPERS.items():
        value = {"values": "[t]", "parameters": "{'t': t}"}.get(keyword, "t")
        for given in [f"{keyword}={value}", *([value] if position == 0 else [])]:
            if keyword == "vec":
                layer = "layer = torch.nn.Linear(4, 4, bias=False)\nt = t.view(-1)"
                rest = "parameters=layer.parameters()"
                codes.append(f"{layer}\n{name}({given}, {rest})\nlayer")
            else:
                codes.append(f"{name}({'4, 4, ' * (keyword == '_weight')}{given})")
    assert run(codes, "shares") == {key: {True} for key in codes}


def test_a_mapped_file_follows_its_tensor(run):
    codes = [
        f"mapped = {name}('file', mode='w+', dtype='uint8', shape=(1,))\n"
        "torch.from_numpy(mapped).fill_(200)\n"
        "a[0, 0] = open('file', 'rb').read()[-1] or a[0, 0]\n"
        "None"
        for name in facts.MAPPED_FILES
    ]
    assert run(codes, "writes") == {key: {True} for key in codes}


def test_what_a_module_has(framework):
    code = "import torch; m = torch.nn.Module(); print(*dir(type(m))); print(*vars(m))"
    printed = framework("torch").output(code)
    on_class, on_instance = (set(line.split()) for line in printed.splitlines())
    assert on_class >= MODULE_METHODS
    assert on_instance >= MODULE_FIELDS


def test_what_makes_a_new_array(run):
    given = {
        "(4, 4)": "zeros ones empty random",
        "4": "identity eye rand randn arange",
        "0, 1, 4": "normal uniform linspace randint",
        "['1 2']": "loadtxt",
        "4, 1": "full",
        "a, 1": "full_like tile repeat power maximum minimum",
        "a, 0": "pad cumsum",
        "[a]": "concatenate stack vstack hstack",
        "a > 0, a, a": "where",
        "a, a": "outer dot matmul",
        "a, 0, 99": "clip",
        "numpy.save('a.npy', a) or 'a.npy'": "load",
    }
    given = {word: text for text, words in given.items() for word in words.split()}
    names = [*facts.NEW_ARRAYS, *facts.COMPUTED_ARRAYS]
    codes = {name: f"{name}({given.get(name.rpartition('.')[2], 'a')})" for name in names}
    assert run(codes.values(), "shares") == {code: {False} for code in codes.values()}
    doubles = [f"a if {codes[name]}.dtype == 'float64' else 0" for name in facts.FLOAT64_MAKERS]
    doubles += [f"a if {codes[name]}.dtype == 'int64' else 0" for name in facts.COUNTING_MAKERS]
    assert run(doubles, "shares") == {code: {True} for code in doubles}


def test_what_names_a_dtype(run):
    casts = {f"t{name}()": dtype for name, dtype in facts.CASTS.items()}
    for name, dtype in facts.DTYPES.items():
        is_torch = name.startswith("torch.")
        casts[f"t.type({name})" if is_torch else f"a.astype({name})"] = dtype
    codes = [f"a if numpy.asarray({c}).dtype == '{dtype}' else 0" for c, dtype in casts.items()]
    codes += [f"{name}(t)" for name in facts.TENSOR_READERS]
    assert [code for code, seen in run(codes, "shares").items() if True not in seen] == []
