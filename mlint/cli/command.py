"""Read a command line, and do what it asks."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Sequence

import click

from mlint import __version__
from mlint.base.errors import UsageError
from mlint.catalog.registry import registry
from mlint.cli import streams
from mlint.cli.arguments import PARAMETERS, SECTIONS, Arguments

_DESCRIPTION = """Find the ML bugs that pass every other check.

A PATH is a Python file, a notebook, a directory (default: .), or - for standard input.
Settings come from [tool.mlint] in the nearest pyproject.toml, and flags overrule them.
"""
_EPILOG = "Exit status: 0 no findings that fail the run, 1 findings, 2 bad usage."
# What other linters' users type, and the flag that does it here.
_SUBCOMMANDS = {
    **dict.fromkeys(("check", "lint", "run"), ""),
    **dict.fromkeys(("explain", "rule"), "--explain"),
    **{word: f"--{word}" for word in ("fix", "help", "version")},
}


class _Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in SECTIONS.items():
            with formatter.section(title):
                records = (option.get_help_record(ctx) for option in options)
                formatter.write_dl([record for record in records if record])


def parse(program: str, tolerated: Sequence[click.Option] = ()) -> Arguments:
    """The arguments of this process. Options in `tolerated` are accepted and dropped."""
    command = _Command(
        program,
        params=[*PARAMETERS, *tolerated],
        help=_DESCRIPTION,
        epilog=_EPILOG,
        add_help_option=False,
    )
    command.params.append(click.Option(["-h", "--help"], is_flag=True))
    try:
        context = command.make_context(program, sys.argv[1:], max_content_width=100)
    except click.UsageError as error:
        raise UsageError(f"{error.format_message()} See '{program} --help'.") from None
    if context.params.pop("help"):
        streams.write(sys.stdout, context.get_help() + "\n")
        sys.exit(0)
    _refuse_subcommand(program, context.params["paths"])
    return Arguments(**context.params)


def _refuse_subcommand(program: str, paths: Sequence[str]) -> None:
    if paths and paths[0] in _SUBCOMMANDS and not os.path.lexists(paths[0]):
        at = sys.argv.index(paths[0], 1)
        flag = _SUBCOMMANDS[paths[0]].split()
        meant = shlex.join([program, *sys.argv[1:at], *flag, *sys.argv[at + 1 :]])
        raise UsageError(f"'{paths[0]}' is not a path, and there is no subcommand; run `{meant}`")


def execute(arguments: Arguments) -> int:
    """The exit status."""
    if arguments.version:
        streams.write(sys.stdout, f"mlint {__version__}\n")
    elif arguments.list_rules:
        _list_rules(arguments)
    elif arguments.explain is not None:
        _explain(arguments.explain, arguments.color)
    elif arguments.show_files or arguments.show_settings:
        from mlint.cli.inspection import show_files, show_settings

        return (show_files if arguments.show_files else show_settings)(arguments)
    else:
        from mlint.cli.lint import LintCommand

        return LintCommand(arguments).execute()
    return 0


def _list_rules(arguments: Arguments) -> None:
    from mlint.formats import rule_list

    if arguments.format == "pretty" or (streams.is_terminal(sys.stdout) and not arguments.format):
        lines = rule_list.by_family(streams.terminal_width(sys.stdout))
    else:
        lines = rule_list.one_line_each()
    streams.write(sys.stdout, "".join(f"{line}\n" for line in lines))


def _explain(name: str, color: str) -> None:
    from mlint.catalog.explanations import explanation

    rule = registry().find(name) or registry().find(name.upper())
    if rule is None:
        raise UsageError(f"--explain: {registry().unknown(name)}")
    text = explanation(rule)
    if streams.wants_color(color, streams.is_terminal(sys.stdout)):
        from mlint.formats.pretty import render_markdown

        text = render_markdown(text, width=streams.terminal_width(sys.stdout))
    streams.write(sys.stdout, text)
