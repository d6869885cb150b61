"""The command and the Python call that give the same answer as a page."""

import csv
import io
import os
import shlex
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args, get_type_hints

from netcord.app.asking import Asked
from netcord.app.sources import Source
from netcord.app.uploads import is_pasted
from netcord.options import typed_name

_ALIASES_FILE = "aliases.csv"


@dataclass(frozen=True)
class Recipe:
    command: str
    python: str
    files: Mapping[str, str | None]
    """Those that they expect in the current folder, with the text of any that the app made."""


def recipe_for(asked: Asked, source: Source | None) -> Recipe:
    """The app's copies of files go by their names, since it removes them in time."""
    files: dict[str, str | None] = {}

    def by_name(argument: str, value: Any) -> Any:
        if isinstance(value, list):
            return [by_name(argument, each) for each in value]
        if not isinstance(value, Path):
            return value
        name = f"{typed_name(argument)}.txt" if is_pasted(value) else value.name
        files[name] = value.read_text("utf-8", "replace") if is_pasted(value) else None
        return name

    if source and source.kind == "sheet":
        source = replace(source, paths=(by_name("data", Path(source.paths[0])),))
    if source and (aliases := source.choices.get("aliases")):
        csv.writer(text := io.StringIO()).writerows([("spelling", "name"), *aliases.items()])
        files[_ALIASES_FILE] = text.getvalue()
    arguments = {name: by_name(name, value) for name, value in asked.arguments().items()}
    command, python = (make(asked, dict(arguments), source) for make in (_command, _python))
    return Recipe(command, python, files)


def _command(asked: Asked, arguments: dict[str, Any], source: Source | None) -> str:
    """As it is typed in this system's shell."""
    entry = asked.entry
    # A question that only shares its command takes everything as options.
    required = [
        name for name, each in asked.options.items() if each.required and not entry.chosen_by
    ]
    positional = [str(arguments.pop(name)) for name in required]
    if entry.chosen_by and entry.chosen_by not in asked.options:
        arguments[entry.chosen_by] = True
    if source and source.is_simulated:
        arguments[source.kind] = True
    elif source:
        positional += source.paths
        merged = {"aliases": _ALIASES_FILE} if source.choices.get("aliases") else {}
        arguments = {**source.choices, **merged, **arguments}
    returned = get_type_hints(asked.question)["return"]
    if (get_args(returned) or [returned])[0].SAVING.required:
        arguments["output"] = f"{entry.command}.json"
    is_off = {name for name, each in asked.options.items() if each.default is False}
    options = [
        word
        for name, value in arguments.items()
        if not (value is False and name in is_off)
        for word in _option(typed_name(name), value)
    ]
    has_dash = any(word.startswith("-") for word in positional)
    words = [*options, "--", *positional] if has_dash else [*positional, *options]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["netcord", entry.command, *words])


def _python(asked: Asked, arguments: dict[str, Any], source: Source | None) -> str:
    lines, data = ["import netcord", ""], []
    doubles = ".doubles()" if arguments.pop("doubles", False) else ""
    if source:
        paths = source.paths[0] if len(source.paths) == 1 else list(source.paths)
        data = [repr(paths), *_keywords(source.choices)]
    if source and asked.takes("matches"):
        loading = f"{source.kind}()" if source.is_simulated else f"load({', '.join(data)})"
        lines, data = [*lines, f"matches = netcord.{loading}{doubles}"], ["matches"]
    elif asked.takes("matches"):
        data = ["None"]
    call = f"netcord.{asked.entry.name}({', '.join([*data, *_keywords(arguments)])})"
    return "\n".join([*lines, f"result = {call}"])


def _option(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, bool):
        yield f"--{name}" if value else f"--no-{name}"
        return
    if isinstance(value, Mapping):
        value = [",".join(f"{key}={each}" for key, each in value.items())]
    for each in value if isinstance(value, list) else [value]:
        yield from (f"--{name}", str(each))


def _keywords(arguments: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in arguments.items()]
