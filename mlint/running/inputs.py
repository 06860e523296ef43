"""The files that cached outcomes rest on, and whether each is still as it was."""

from __future__ import annotations

import binascii
import os
import time
from array import array
from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from itertools import starmap
from typing import cast

from mlint.base.stamps import has_settled, is_of_file, stamp

# A name, its last known stamp, and its content: a file's digest, or else the stamp once more.
Row = list[str]

_PIECE_BYTES = 1 << 20
# No file has this name. Its row holds for as long as the project stays where it is.
_LOCATION = ""
_UNKNOWN_STAMP = "?"


class Inputs:
    """Outcomes share most of their inputs, so each input is one numbered row, looked at once.

    What lies in the project is named from its root, so the rows move with a checkout.
    """

    def __init__(self, root: str, rows: list[Row]) -> None:
        self.rows = rows
        self.changed = False
        self._root = root
        self._inside = os.path.join(root, "")
        self._numbers: dict[tuple[str, str], int] = {}  # by name and content
        self.look_again()

    def look_again(self) -> None:
        """Forget what was seen on the disk. Call it before the files are checked."""
        self._started = time.time()
        self._unseen = set(range(len(self.rows)))
        self._stale: set[int] = set()
        self._outside: set[int | None] = set()
        self._number_of = cache(self._new_row)

    def look_at_all(self) -> None:
        """For a whole tree, this is quicker than finding out which rows are needed."""
        self._look_at(self._unseen.copy())

    def name_of(self, path: str) -> str:
        return path.removeprefix(self._inside)

    def path_of(self, name: str) -> str:
        return name if os.path.isabs(name) else self._inside + name

    def hold(self, packed: str) -> bool:
        """Whether all these rows are still true."""
        if self._unseen:
            self._look_at(self._unseen.intersection(unpack(packed)))
        return not self._stale or self._stale.isdisjoint(unpack(packed))

    def record(self, stamps: Iterable[tuple[str, str]], *, movable: bool) -> str | None:
        """The rows for paths with the stamps that a check saw, unless one has changed since."""
        numbers = set(starmap(self._number_of, stamps))
        # From another place, a check that left the project would have looked at other paths.
        if not movable or not self._outside.isdisjoint(numbers):
            numbers.add(self._number([_LOCATION, "", self._root]))
        return None if None in numbers else pack(cast("set[int]", numbers))

    def keep_only(self, lists: Iterable[str]) -> list[str]:
        """Drop the rows that none of these lists needs. Gives the lists in the new numbers."""
        unpacked = [*map(unpack, lists)]
        needed = sorted(set().union(*unpacked))
        renumbered = {old: new for new, old in enumerate(needed)}
        self.rows, self._numbers = [self.rows[number] for number in needed], {}
        self.look_again()
        return [pack(map(renumbered.__getitem__, numbers)) for numbers in unpacked]

    def _look_at(self, numbers: set[int]) -> None:
        self._stale.update(number for number in numbers if not self._is_true(self.rows[number]))
        self._unseen -= numbers

    def _is_true(self, row: Row) -> bool:
        name, known_stamp, content = row
        if name == _LOCATION:
            return content == self._root
        path = self.path_of(name)
        mark = stamp(path)
        if mark == known_stamp:
            return True
        if not is_of_file(mark) or digest(path) != content:
            return False
        row[1] = mark if has_settled(mark, self._started) else _UNKNOWN_STAMP
        self.changed = True
        return True

    def _new_row(self, path: str, mark: str) -> int | None:
        content = digest(path) if is_of_file(mark) else mark
        # Under the same settled stamp, what was read just now is what the check read.
        if content is None or stamp(path) != mark:
            return None
        if is_of_file(mark) and not has_settled(mark, self._started):
            return None
        number = self._number([self.name_of(path), mark, content])
        if not path.startswith(self._inside):
            self._outside.add(number)
        return number

    def _number(self, row: Row) -> int:
        if not self._numbers:
            self._numbers = {(each[0], each[2]): n for n, each in enumerate(self.rows)}
        number = self._numbers.setdefault((row[0], row[2]), len(self.rows))
        self.rows[number : number + 1] = [row]
        self._stale.discard(number)
        return number


def digest(path: str) -> str | None:
    hasher = blake2b(digest_size=16)
    try:
        with open(path, "rb", buffering=0) as file:
            while piece := file.read(_PIECE_BYTES):
                hasher.update(piece)
    except OSError:
        return None
    return hasher.hexdigest()


def pack(numbers: Iterable[int]) -> str:
    """As a JSON list, hundreds of numbers for each file would be most of a warm run."""
    return binascii.b2a_base64(array("I", numbers).tobytes(), newline=False).decode()


def unpack(packed: str) -> array[int]:
    return array("I", binascii.a2b_base64(packed))
