"""mlint inside flake8, which owns selection, excludes and `# noqa`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from mlint import __version__

if TYPE_CHECKING:
    from mlint.base.findings import Finding
    from mlint.settings.resolver import Resolver


class Plugin:
    name = "mlint"
    version = __version__

    _named_codes: ClassVar[frozenset[str]] = frozenset()
    _disable_noqa: ClassVar[bool] = False
    _resolver: ClassVar[Resolver | None] = None

    # flake8 runs a plugin once for each file only if it asks for `tree`.
    def __init__(self, tree: object, filename: str, lines: Sequence[str]) -> None:
        self._path = filename
        self._text = "".join(lines)

    @classmethod
    def parse_options(cls, options: Any) -> None:
        cls._named_codes = frozenset([*(options.select or ()), *(options.extend_select or ())])
        cls._disable_noqa = bool(options.disable_noqa)
        cls._resolver = None

    def run(self) -> Iterator[tuple[int, int, str, type]]:
        try:
            rows = [(f.line, f.column - 1, f"{f.code} {f.message}") for f in self._findings()]
        except Exception as error:  # flake8 would abandon the whole run.
            rows = [(1, 0, f"ML000 not checked: {error}")]
        from mlint.formats.common import printable

        return ((line, column, printable(text), Plugin) for line, column, text in rows)

    def _findings(self) -> Sequence[Finding]:
        from mlint.catalog.registry import registry
        from mlint.checking.check import Target, check
        from mlint.semantic.workspace import Workspace
        from mlint.settings.options import Options
        from mlint.settings.resolver import Checks, Resolver

        Plugin._resolver = Plugin._resolver or Resolver(Options(os.getcwd()))
        # flake8 would turn an opt-in rule on for a mere prefix, so those need their full code.
        codes = (r.code for r in registry() if not r.opt_in or r.code in self._named_codes)
        checks = Checks(
            frozenset(codes),
            Plugin._resolver.checks_for(self._path).torch_version,
            obey_noqa=False,
            obey_mlint_comments=not self._disable_noqa,
        )
        return check(Target(self._path, checks, self._text), Workspace()).findings
