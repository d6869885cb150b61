"""The `netcord` program: its commands, and how it ends."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from netcord import progress, wording
from netcord.cli import commands, terminal
from netcord.errors import NetcordError

COMMANDS = tuple(module.name for module in pkgutil.iter_modules(commands.__path__))
# Options that take every following word, so that `--odds odds/*.xlsx` works.
_MANY_VALUED = ("--odds",)


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Spell `--odds a b` as `--odds a --odds b`, which is what the parser understands."""
        spelled: list[str] = []
        for word in args:
            if len(spelled) > 1 and spelled[-2] in _MANY_VALUED and not word.startswith("-"):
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

    Try `netcord rate --demo`, or get real results with `netcord fetch`.
    """


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        cls=_Commands,
        callback=_netcord,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in names:
        command = getattr(import_module(f"netcord.cli.commands.{name}"), name)
        # Left to itself, typer cuts the list's summaries to fit the line.
        app.command(name, short_help=(command.__doc__ or "").partition("\n")[0])(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: 0 if it worked, 1 for unusable input, 2 for a mistyped command."""
    first = (sys.argv[1:] if arguments is None else arguments)[:1]
    try:
        with progress.listening(terminal.ProgressBars()), wording.for_command_line():
            app = build_app(tuple(name for name in COMMANDS if name in first) or COMMANDS)
            try:
                # Left to read the arguments itself, typer expands wildcards on Windows.
                app(arguments, prog_name="netcord")
            finally:
                _flush()
    except BrokenPipeError:
        sys.exit(141)
    except NetcordError as error:
        sys.exit(_failure(str(error)))
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        sys.exit(_failure(f"{error.strerror or error}{where}."))
    except MemoryError:
        sys.exit(_failure("out of memory. Try fewer files or a shorter period."))


def _failure(cause: str) -> int:
    terminal.say(f"Error: {cause}")
    return 1


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
