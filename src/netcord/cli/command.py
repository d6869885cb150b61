"""A command, made from the questions that the catalogue lists under its name."""

import inspect
import shutil
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

import netcord
from netcord.cache import writing_meanwhile
from netcord.catalogue import QUESTIONS, Entry
from netcord.cli import source, terminal
from netcord.cli.answers import Answer, Delivery, cached_answer
from netcord.cli.parameters import as_parameter, signature_of
from netcord.errors import NetcordError
from netcord.messages import joined, setting
from netcord.options import Hint, Option, explanation_of, options_of
from netcord.rendering.vega import bundle_meanwhile
from netcord.results import PAGE_FORMATS, Result
from netcord.typed_options import as_argument

_MOST_ROWS = 10**9
_OWN_PAGE = b'<meta name="generator" content="netcord'


def _delivery(
    top: Annotated[int | None, Hint("The most rows to show of each table.")] = None,
    format: Annotated[
        Literal["table", "csv", "json"], Hint("csv and json print every row.")
    ] = "table",
    figures: Annotated[
        Path | None, Hint("Also write each chart here, as SVG and PNG.", placeholder="DIR")
    ] = None,
) -> None:
    """The options of every command, beside `--output`."""


class Command:
    def __init__(self, name: str) -> None:
        self.entries = [entry for entry in QUESTIONS if entry.command == name]
        self.usual = self.entries[0]

    @cached_property
    def arguments(self) -> list[str]:
        """What is typed without an option's name, before DATA."""
        options = _own_options(self.usual).values()
        return [option.name for option in options if option.required]

    @cached_property
    def options(self) -> dict[str, Option]:
        """Those of all its questions, in the order of the help."""
        saving = _result_type(self.usual).SAVING
        options: dict[str, Option] = {}
        for entry in self.entries:
            options = options | _own_options(entry) | options
            if name := entry.chosen_by:
                flag = Option(name=name, meaning=entry.summary, kind="flag", default=False)
                options.setdefault(name, flag)
        files = {"output": saving.meaning, **saving.other_tables}
        options |= {
            name: Option(name=name, meaning=text, kind="file") for name, text in files.items()
        }
        return options | options_of(_delivery) | source.options_for(_question(self.usual))

    @property
    def help(self) -> str:
        others = [
            f"With {setting(entry.chosen_by).worded(terminal.in_shell)}: "
            + explanation_of(_question(entry))
            for entry in self.entries[1:]
        ]
        return "\n\n".join([explanation_of(_question(self.usual)), *others])

    def callback(self) -> Callable[..., None]:
        """The command as typer wants it: a function whose signature has every option."""

        def run(**typed: Any) -> None:
            self.run({name: value for name, value in typed.items() if value not in (None, [])})

        # Another question of the same command may do without the usual one's arguments.
        always = self.arguments if len(self.entries) == 1 else []
        always = [*always, *["output"] * _result_type(self.usual).SAVING.required]
        positional = [*self.arguments, "data"]
        return signature_of(
            run,
            [
                as_parameter(option, positional=name in positional, required=name in always)
                for name, option in self.options.items()
            ],
        )

    def run(self, given: dict[str, Any]) -> None:
        entry = next((each for each in self.entries[::-1] if each.chosen_by in given), self.usual)
        question, own, result_type = _question(entry), _own_options(entry), _result_type(entry)
        given = {name: value for name, value in given.items() if (name, value) not in entry.implies}
        if entry.chosen_by not in own:
            given.pop(entry.chosen_by, None)
        self._settle_arguments(given, own)
        given = {name: as_argument(self.options[name], value) for name, value in given.items()}
        top, format = given.pop("top", None), given.pop("format", "table")
        if top is not None and not 1 <= top <= _MOST_ROWS:
            raise NetcordError(setting("top") + f" is from 1 to {_MOST_ROWS:,}.", kind="usage")
        written = ("figures", *result_type.SAVING.other_tables)
        files = {name: given.pop(name) for name in written if name in given}
        output = given.pop("output", None) or _default_page(result_type, format)
        self._refuse_others(entry, set(given) - set(own) - set(source.options_for(question)))
        result_type.check_destinations(output, **files)

        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        wanted = Delivery(output=output, files=files, format=format, top=top, width=width)

        def work() -> Answer:
            if output and Path(output).suffix[1:].lower() in PAGE_FORMATS:
                bundle_meanwhile()
            with terminal.transcript() as on_data:
                data = source.arguments_for(question, given)
            result = question(**data, **{name: given[name] for name in given if name in own})
            return Answer.of(result, wanted, on_data)

        with writing_meanwhile():
            answer = cached_answer((entry.name, given), self._reads(entry, given), wanted, work)
            answer.deliver(wanted, result_type)
        if answer.has_problem:
            raise typer.Exit(1)

    def _reads(self, entry: Entry, given: Mapping[str, Any]) -> list[Path] | None:
        """The files and folders that the answer rests on. None if asking changes files."""
        if entry.writes or given.get(entry.writes_with):
            return None
        options = [self.options[name] for name in given]
        named = [given[each.name] for each in options if each.kind == "file"]
        paths = [path for each in named for path in (each if isinstance(each, list) else [each])]
        return [*paths, *source.unnamed_inputs(_question(entry), given)]

    def _settle_arguments(self, given: dict[str, Any], own: Mapping[str, Option]) -> None:
        """Move to DATA any words that the question does not take, and refuse missing arguments.

        With `--fixtures`, the words in the places of A and B are really DATA. A path typed in
        place of a name shows that the name was left out.
        """
        spare = [given.pop(name) for name in self.arguments if name in given and name not in own]
        if spare:
            given["data"] = [*map(Path, spare), *given.get("data", ())]
        needed = [name for name in self.arguments if name in own]
        names = [given[name] for name in needed if name in given and own[name].names]
        if set(needed) - set(given) or ("data" not in given and any(map(_is_path, names))):
            wanted = " and ".join(own[name].name.upper() for name in needed)
            instead = [", or " + setting(each.chosen_by) for each in self.entries[1:]]
            raise NetcordError(
                joined([f"Give {wanted} before DATA", *instead, "."], ""), kind="usage"
            )

    def _refuse_others(self, entry: Entry, foreign: set[str]) -> None:
        """Refuse the options that belong to another question of this command."""
        if not foreign:
            return
        name = next(name for name in self.options if name in foreign)
        if entry.chosen_by:
            clash = " does not go with " + setting(entry.chosen_by)
        else:
            owner = next(each for each in self.entries if name in _own_options(each))
            clash = " goes with " + setting(owner.chosen_by) + ", which is missing"
        raise NetcordError(setting(name) + clash + ".", kind="usage")


def _question(entry: Entry) -> Callable[..., Result]:
    question: Callable[..., Result] = getattr(netcord, entry.name)
    return question


def _own_options(entry: Entry) -> dict[str, Option]:
    return {name: each for name, each in options_of(_question(entry)).items() if name != "data"}


def _result_type(entry: Entry) -> type[Result]:
    returned = inspect.signature(_question(entry)).return_annotation
    first: type[Result] = (get_args(returned) or [returned])[0]
    return first


def _is_path(word: str) -> bool:
    """Whether a word names a file or folder. A slash is no proof: a pair's name has one too."""
    is_folder = Path(word).name != word and Path(word).exists()
    return is_folder or word.endswith((".csv", ".gz", ".xlsx", ".parquet"))


def _default_page(result_type: type[Result], format: str) -> Path | None:
    """The page to write if no output is named. It may replace only a page that netcord made."""
    if result_type.SAVING.default is None or format != "table":
        return None
    page = Path(result_type.SAVING.default)
    if page.is_file() and _OWN_PAGE not in page.read_bytes():
        raise NetcordError(
            f"{page} exists and is not a netcord page.",
            "Name another with " + setting("output") + ".",
            kind="file",
        )
    return page
