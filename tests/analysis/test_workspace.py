"""What a workspace keeps from one check to the next."""

import time

from mlint.checking.engine import analyse
from mlint.semantic import index
from mlint.semantic.workspace import Workspace
from tests.rules.support import RULES


def test_a_change_within_one_tick_of_a_coarse_disk(tmp_path, monkeypatch):
    def codes_with(package):
        (tmp_path / "base.py").write_text(f"from {package}.nn import Module")
        workspace.refresh(tracks_paths=True)
        text = "from base import Module\nModule.__getattr__ = hook\n"
        return [f.code for f in analyse(text, str(tmp_path / "a.py"), RULES, workspace).findings]

    now, stamp = int(time.time()), index.stamp
    monkeypatch.setattr(time, "time", lambda: now)
    coarse = {str(tmp_path / "base.py"): f"{now * 10**9}:"}
    monkeypatch.setattr(index, "stamp", lambda path: coarse.get(path) or stamp(path))
    workspace = Workspace()
    assert codes_with("other") == []
    assert codes_with("torch") == ["ML201"]
