"""Write commands.md and api.md from the code. Run it with `make reference`."""

import dataclasses
import inspect
import re
import textwrap
from functools import cached_property
from pathlib import Path
from typing import get_args

import typer

import netcord
from netcord.cli.app import build_app
from netcord.cli.source import Source
from netcord.results import Result

SOURCE_OPTIONS = {field.name for field in dataclasses.fields(Source)}
COMMANDS_INTRO = """# Commands

Results go to stdout and messages to stderr. The exit code is 0 on success, 1 for input that cannot
be used, and 2 for a mistyped command. Files are written whole or not at all, and never over an
input. In CSV, text that begins with `=`, `+`, `-` or `@` gets a leading apostrophe, so that a
spreadsheet does not run it.
"""
API_INTRO = """# API

Each name is an attribute of `netcord`. The [Python guide](guide-python.md) shows them in use, and
what all results have in common.
"""


def commands_page():
    commands = typer.main.get_command(build_app()).commands
    shared = [each for each in commands["rate"].params if each.name in SOURCE_OPTIONS]
    parts = [COMMANDS_INTRO, "## Choosing the data\n\nFor every command but `fetch`.\n"]
    parts.append(option_table(shared, commands["rate"]))
    for name, command in commands.items():
        own = [
            each for each in command.params if name == "fetch" or each.name not in SOURCE_OPTIONS
        ]
        parts += [
            f"## `netcord {name}`\n\n{inspect.cleandoc(command.help)}\n",
            option_table(own, command),
        ]
    return "\n".join(parts)


def option_table(parameters, command):
    rows = ["| Argument or option | Meaning |", "|---|---|"]
    for each in parameters:
        usage, meaning = each.get_help_record(typer.Context(command))
        meaning = re.sub(r" *\[(?:default: ([^;\]]+))?[^\]]*\]$", as_default, meaning)
        usage = re.sub(r" <(str|list\[Path\])>| range(?=>)", "", usage).replace("|", "\\|")
        rows.append(f"| `{usage}` | {meaning} |")
    return "\n".join(rows) + "\n"


def as_default(found):
    return f" Default: {found[1]}." if found[1] else ""


def api_page():
    parts, results = [API_INTRO], {netcord.Matches: None, netcord.Format: None}
    for name in netcord.__all__:
        call = getattr(netcord, name)
        if inspect.isfunction(call):
            returned = inspect.signature(call).return_annotation
            parts.append(f"## `{name}`\n\n{signature(call)}\n\n{as_markdown(call.__doc__)}\n")
            results |= dict.fromkeys(filter(inspect.isclass, get_args(returned) or [returned]))
    return "\n".join(parts + [result_section(result) for result in results])


def signature(call):
    whole = inspect.signature(call)
    bare = [each.replace(annotation=each.empty) for each in whole.parameters.values()]
    returned = re.sub(r"\bnetcord[\w.]*\.", "", inspect.formatannotation(whole.return_annotation))
    text = f"{call.__name__}{inspect.Signature(bare)} -> {returned}"
    return f"```text\n{textwrap.fill(text, 100, subsequent_indent='    ')}\n```"


def as_markdown(docstring):
    text, prompt, example = inspect.cleandoc(docstring).partition(">>>")
    prose, _, arguments = text.partition("Args:\n")
    arguments = re.sub(r"(?m)^    (\w[\w, ]*):", r"- `\1`:", arguments)
    return (prose + re.sub(r"(?m)^ +", "  ", arguments)).strip() + bool(
        prompt
    ) * f"\n\n```pycon\n>>>{example}\n```"


def result_section(result):
    fields = re.findall(r'(?m)^    (\w+): .*\n(?:    """((?s:.*?))""")?', inspect.getsource(result))
    rows = [f"| `{name}` | {' '.join(meaning.split())} |" for name, meaning in fields if meaning]
    plain = [f"`{name}`" for name, meaning in fields if not meaning]
    about = "" if result.__doc__.startswith(f"{result.__name__}(") else as_markdown(result.__doc__)
    blocks = [
        f"## `{result.__name__}`",
        about,
        "\n".join(["| Field | Holds |", "|---|---|", *rows]) if rows else "",
        f"Also: {', '.join(plain)}." if plain else "",
        "\n".join(members(result)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def members(result):
    """A class's own documented methods and properties, beyond those of every result."""
    for name, member in vars(result).items():
        if (
            name[0] != "_"
            and not hasattr(Result, name)
            and (text := getattr(member, "__doc__", None))
        ):
            if inspect.isfunction(member):
                arguments = ", ".join([*inspect.signature(member).parameters][1:])
                yield f"- `{name}({arguments})`: {text.splitlines()[0]}"
            elif isinstance(member, property | cached_property):
                yield f"- `{name}`: {text.splitlines()[0]}"


PAGES = {"commands.md": commands_page, "api.md": api_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        Path(__file__).with_name(file).write_text(page(), encoding="utf-8")
