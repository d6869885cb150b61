"""Write the command and API references, and the package's stub, from the code.

Run it with `make reference`.
"""

import inspect
import re
import textwrap
from functools import cached_property
from pathlib import Path
from typing import get_args

import netcord
from netcord.catalogue import MODULES
from netcord.cli import serve, source
from netcord.cli.app import COMMANDS
from netcord.cli.command import Command
from netcord.cli.parameters import flags
from netcord.club.rules import Rules
from netcord.club.views import ProposedBoxes
from netcord.options import options_of
from netcord.results import Result
from netcord.typed_options import help_text

ROOT = Path(__file__).resolve().parents[1]
COMMANDS_INTRO = """# Commands

Results go to stdout and messages to stderr. The exit code is 0 on success, 1 for input that cannot
be used, and 2 for a mistyped command or options that do not go together.
Files are written whole or not at all, and never over an
input. In CSV, text that begins with `=`, `+`, `-` or `@` gets a leading apostrophe, so that a
spreadsheet does not run it.
"""
API_INTRO = """# API

Each name is an attribute of `netcord`. The [Python guide](guide-python.md) shows them in use, and
what all results have in common.
"""


def commands_page():
    rate = Command("rate").options
    shared = {
        "Choosing the data": source.options_for(netcord.rate),
        "Choosing the matches": options_of(netcord.Selection),
        "Output": {name: rate[name] for name in ("title", "output", "top", "format", "figures")},
    }
    parts = [COMMANDS_INTRO]
    parts += [f"## {heading}\n\n{option_table(each.values())}" for heading, each in shared.items()]
    starting = option_table(serve.OPTIONS.values())
    parts.append(f"## `netcord app [DATA]`\n\n{serve.HELP}\n\n{starting}")
    for name in COMMANDS:
        command = Command(name)
        own, also = dict(command.options), []
        for heading, options in shared.items():
            taken = [own.pop(key) for key, option in options.items() if own.get(key) == option]
            link = f"[{heading.lower()}](#{heading.lower().replace(' ', '-')})"
            some = ", ".join(f"`{usage(each).split()[0].rstrip(',')}`" for each in taken)
            also += [link if len(taken) == len(options) else f"{link} ({some})"] * bool(taken)
        data = ["[DATA]"] if "data" in command.options else []
        typed = " ".join([name, *map(str.upper, command.arguments), *data])
        parts.append(f"## `netcord {typed}`\n\n{command.help}\n")
        parts += [option_table(own.values(), command.arguments)] * bool(own)
        parts.append(f"Also the options for {'; '.join(also)}.\n")
    return "\n".join(parts)


def usage(option, arguments=()):
    if option.name in (*arguments, "data"):
        return option.name.upper()
    value = "\\|".join(option.choices) or option.placeholder
    return f"{', '.join(flags(option))} {value}".strip()


def option_table(options, arguments=()):
    rows = [f"| `{usage(each, arguments)}` | {help_text(each)} |" for each in options]
    return "\n".join(["| Argument or option | Meaning |", "|---|---|", *rows]) + "\n"


def stub():
    by_module = sorted((module, name.casefold(), name) for name, module in MODULES.items())
    imports = (f"from netcord.{module} import {name} as {name}\n" for module, _, name in by_module)
    heading = "# Written from catalogue.py by `make reference`, for type checkers.\n"
    return heading + "".join(imports)


def api_page():
    of_a_club = [netcord.Club, Rules, ProposedBoxes]
    parts, results = (
        [API_INTRO],
        dict.fromkeys([netcord.Matches, netcord.Selection, netcord.Format, *of_a_club]),
    )
    for name in netcord.__all__:
        call = getattr(netcord, name)
        if inspect.isfunction(call):
            returned = inspect.signature(call).return_annotation
            parts.append(f"## `{name}`\n\n{signature(call)}\n\n{as_markdown(call.__doc__)}\n")
            results |= dict.fromkeys(filter(inspect.isclass, get_args(returned) or [returned]))
    return "\n".join(parts + [result_section(result) for result in results])


def signature(call):
    whole = inspect.signature(call)
    bare = [
        each.replace(annotation=each.empty, default=None if name == "among" else each.default)
        for name, each in whole.parameters.items()
    ]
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
            if inspect.isfunction(member := getattr(member, "__func__", member)):
                arguments = ", ".join([*inspect.signature(member).parameters][1:])
                yield f"- `{name}({arguments})`: {text.splitlines()[0]}"
            elif isinstance(member, property | cached_property):
                yield f"- `{name}`: {text.splitlines()[0]}"


PAGES = {
    "docs/commands.md": commands_page,
    "docs/api.md": api_page,
    "src/netcord/__init__.pyi": stub,
}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (ROOT / file).write_text(page(), encoding="utf-8")
