"""A walk is an error if it is written for any data, and a warning if that is in doubt."""

import pytest

from tests.rules.support import only

WALKS = {
    "if hasattr(x, '__iter__'): return [walk(v) for v in x]": ("ML101", "error"),
    "return x.detach() if torch.is_tensor(x) else [walk(v) for v in x]": ("ML101", "warning"),
    "return [walk(v) for v in x] if hasattr(x, '__iter__') else x.cuda()": ("ML101", "warning"),
    "return [walk(v) for v in x] if hasattr(x, '__iter__') else dict(x)": ("ML101", "warning"),
    "return [walk(v) for v in x] if hasattr(x, '__iter__') else x.lower()": ("ML101", "error"),
    "try: return [walk(v) for v in x]\n    except TypeError: return int(x)": ("ML101", "warning"),
    "try: return [walk(v) for v in x]\n    except TypeError: return x": ("ML101", "error"),
    "return [walk(v) for v in vars(x).values()]": ("ML102", "error"),
}


@pytest.mark.parametrize("body", WALKS)
def test_level(body):
    code, level = WALKS[body]
    assert only(code, f"def walk(x):\n    {body}\n").level == level


def test_a_method_that_calls_its_namesake_is_a_warning():
    source = """
        class Record:
            def export(self):
                return [v.export() for v in vars(self).values() if hasattr(v, "export")]
    """
    assert only("ML102", source).level == "warning"
