"""The words that a name is made of."""

import re
from functools import lru_cache


@lru_cache(maxsize=4096)
def words_of(name: str) -> frozenset[str]:
    """`val` and `acc` for `val_acc1` or `valAcc`. An `f1` keeps its digit."""
    return frozenset(map(str.lower, re.findall(r"[fF]1|I[oO]U|[A-Z]{2,}|[A-Z]?[a-z]+", name)))
