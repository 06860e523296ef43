"""`mlint-flake8`: mlint for an editor that believes it is running flake8."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, NoReturn

from mlint import __version__
from mlint.cli.main import exit_with

if TYPE_CHECKING:
    from mlint.cli.arguments import Arguments

# Editors choose their arguments by this number.
_FLAKE8_VERSION = "7.0.0"
_OPTIONS_WITH_A_VALUE = (
    "--append-config --builtins --enable-extensions --filename --indent-size --max-complexity "
    "--max-doc-length --max-line-length --require-plugins"
)
_FLAGS = "--benchmark --doctests --hang-closing --tee --verbose -v"


def main() -> NoReturn:
    exit_with(_run)


def _run() -> int:
    from click import Option

    from mlint.cli import streams
    from mlint.cli.command import execute, parse

    tolerated = [
        *(Option([name], expose_value=False) for name in _OPTIONS_WITH_A_VALUE.split()),
        *(Option([name], expose_value=False, is_flag=True) for name in _FLAGS.split()),
    ]
    arguments = parse("mlint-flake8", tolerated)
    if not arguments.version:
        return execute(_for_mlint(arguments))

    import platform

    python = f"{platform.python_implementation()} {platform.python_version()}"
    version = f"{_FLAKE8_VERSION} (mlint: {__version__}) {python} on {platform.system()}"
    streams.write(sys.stdout, f"{version}\n")
    return 0


def _for_mlint(arguments: Arguments) -> Arguments:
    """Drop what was meant for flake8 itself: its codes and its INI files."""
    config = arguments.config if (arguments.config or "").endswith(".toml") else None
    quiet = {"quiet-filename": 1, "quiet-nothing": 2}.get(arguments.format or "", 0)
    return replace(
        arguments,
        select=_ours(arguments.select),
        extend_select=_ours(arguments.extend_select),
        ignore=_ours(arguments.ignore),
        per_file_ignores=_our_per_file_ignores(arguments.per_file_ignores),
        config=config,
        advises=False,
        format="default" if quiet else arguments.format or "default",
        quiet=quiet or arguments.quiet,
        # flake8's excludes hold for named files too, and should not cancel the project's.
        force_exclude=True,
        exclude=(),
        extend_exclude=arguments.exclude + arguments.extend_exclude,
    )


def _ours(lists: tuple[str, ...]) -> tuple[str, ...]:
    from mlint.base.findings import NOT_CHECKED
    from mlint.catalog.registry import registry
    from mlint.settings.options import split_list

    return tuple(
        selector
        for selector in split_list(",".join(lists))
        if any(rule.code not in NOT_CHECKED for rule in registry().matching(selector))
    )


def _our_per_file_ignores(specs: tuple[str, ...]) -> tuple[str, ...]:
    from mlint.cli.arguments import per_file_table

    table = {key: _ours(tuple(codes)) for key, codes in per_file_table(" ".join(specs)).items()}
    return tuple(f"{pattern}:{','.join(codes)}" for pattern, codes in table.items() if codes)
