"""The `netcord` program: its commands, and how it ends."""

import os
import sys
from collections.abc import Collection
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from netcord import progress
from netcord.catalogue import QUESTIONS
from netcord.cli import serve, terminal
from netcord.errors import NetcordError

COMMANDS = {entry.command: entry.summary for entry in QUESTIONS if not entry.chosen_by}


class _Parser(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """An option for several files takes every following word, as in `--odds odds/*.xlsx`."""
        several = [each for each in self.params if each.multiple and each.metavar == "FILE"]
        flags = [flag for each in several for flag in each.opts]
        spelled: list[str] = []
        for word in args:
            if len(spelled) > 1 and spelled[-2] in flags and not word.startswith("-"):
                spelled.append(spelled[-2])
            spelled.append(word)
        return super().parse_args(ctx, spelled)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"netcord {version('netcord')}")
        raise typer.Exit


def _netcord(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Tennis results into answers: who is best, who plays like whom, and who will win.

    Start with `netcord app`, or try `netcord rate --demo`.
    """


def build_app(names: Collection[str] = COMMANDS) -> typer.Typer:
    """The program with these commands. With none, it lists them all and imports no question."""
    app = typer.Typer(
        callback=_netcord,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.command("app", help=serve.HELP, short_help=serve.SUMMARY)(serve.callback())
    for name in names:
        from netcord.cli.command import Command

        command = Command(name)
        app.command(name, cls=_Parser, help=command.help)(command.callback())
    for name, summary in () if names else COMMANDS.items():
        app.command(name, short_help=summary)(lambda: None)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: 0 if it worked, 1 for unusable input, 2 for a misused command."""
    words = sys.argv[1:] if arguments is None else arguments
    first = next((word for word in words if word != "--"), "")
    try:
        with progress.listening(terminal.ProgressBars()):
            try:
                # Left to read the arguments itself, typer expands wildcards on Windows.
                build_app({first} & set(COMMANDS))(arguments, prog_name="netcord")
            finally:
                _flush()
    except BrokenPipeError:
        sys.exit(141)
    except NetcordError as error:
        terminal.say("Error: " + error.message)
        sys.exit(2 if error.kind == "usage" else 1)
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        terminal.say(f"Error: {error.strerror or error}{where}.")
        sys.exit(1)
    except MemoryError:
        terminal.say("Error: out of memory. Try fewer files or a shorter period.")
        sys.exit(1)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
