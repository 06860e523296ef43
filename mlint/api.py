"""mlint as a library. The package exports these."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import closing

from mlint.base.errors import UsageError
from mlint.base.findings import Finding
from mlint.discovery.walk import discover
from mlint.running.pool import Pool
from mlint.running.run import Run
from mlint.settings.options import read_options
from mlint.settings.resolver import Resolver

StrPath = str | os.PathLike[str]


def lint_text(
    text: str | bytes,
    path: StrPath = "stdin",
    *,
    select: Sequence[str] | None = None,
    extend_select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    strict: bool | None = None,
    torch_version: str | None = None,
    isolated: bool = False,
) -> list[Finding]:
    """Lint Python code, or the JSON of a notebook, as if it were the file at `path`.

    Bad code gives E902, E999 or ML000 findings. Bad settings raise `UsageError`.
    """
    run = Run(_resolver(select, extend_select, ignore, strict, torch_version, isolated))
    return run.lint([run.target(os.fspath(path), text)]).findings


def lint_paths(
    paths: StrPath | Iterable[StrPath],
    *,
    select: Sequence[str] | None = None,
    extend_select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    strict: bool | None = None,
    torch_version: str | None = None,
    isolated: bool = False,
    jobs: int | None = None,
) -> list[Finding]:
    """Lint files and directories as the command does, but with no cache.

    The work is done in this process, unless `jobs` asks for that many worker processes.
    """
    if jobs is not None and jobs < 1:
        raise UsageError(f"jobs: expected 1 or more, not {jobs}")
    resolver = _resolver(select, extend_select, ignore, strict, torch_version, isolated)
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    files = discover([os.fspath(path) for path in named], resolver)
    with closing(Run(resolver, pool=Pool(jobs) if jobs else None)) as run:
        return run.lint([run.target(path) for path in files]).findings


def _resolver(
    select: Sequence[str] | None,
    extend_select: Sequence[str],
    ignore: Sequence[str],
    strict: bool | None,
    torch_version: str | None,
    isolated: bool,
) -> Resolver:
    values = {
        "select": select,
        "extend-select": extend_select,
        "ignore": ignore,
        "strict": strict,
        "torch-version": torch_version,
    }
    return Resolver(read_options(values, os.getcwd(), ""), isolated=isolated)
