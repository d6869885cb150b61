"""Asking the library, and giving its result as a page's body or as a file. This runs in a job."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from netcord.app.asking import TABLE, Asked
from netcord.app.open_data import OpenData
from netcord.app.recipes import Recipe, recipe_for
from netcord.app.sources import Source
from netcord.data.files import unless_no_results
from netcord.description import Table
from netcord.errors import NetcordError
from netcord.messages import Note, as_note
from netcord.output import encode_table
from netcord.rendering.page import Body, Site
from netcord.results import Result
from netcord.spelling import name_words

if TYPE_CHECKING:
    from netcord.app.workspace import Workspace

_downloading = threading.Lock()  # Two downloads at once would overwrite each other's record.


@dataclass(frozen=True)
class Answer:
    """What a question's page shows under its form."""

    result: Result
    body: Body
    scripts: list[str]
    data: str
    notes: list[Note]
    """What is said to whoever asked. The body has the notes for every reader."""
    has_both: bool
    """Whether the same question can be asked of singles and of doubles."""
    recipe: Recipe


def answer_page(workspace: "Workspace", source: Source | None, asked: Asked) -> Answer:
    result, loaded = _ask(workspace, source, asked)

    def csv_of(table: Table) -> str:
        return asked.address(".csv", **{TABLE: table.name})

    if asked.takes("matches") and not loaded:
        source = None
    links, site = result.description.links, None
    if loaded:
        links = {**loaded.player_links, **links} if links else loaded.player_links
        site = Site(loaded.event_links, csv_of)
    body = Body(result.description, links, site)
    notes = [as_note(each) for each in result.notes]
    return Answer(
        result,
        body,
        body.scripts,
        body.data,
        [note for note in notes if note.kind != "explanation"],
        bool(loaded and loaded.matches.other_discipline.height) and asked.suits_doubles_too,
        recipe_for(asked, source),
    )


def answer_file(
    workspace: "Workspace", source: Source | None, asked: Asked, ending: str
) -> tuple[str, bytes]:
    """A name for the file that the command would write, and its content."""
    result, _ = _ask(workspace, source, asked)
    words = [*name_words(result.title)[:10], *name_words(asked.table or "")]
    name = Path(f"{'-'.join(words)[:100] or asked.entry.command}.{ending}")
    if asked.table is None or ending == "html":
        return name.name, result.contents_for(name)[name] or b""
    return name.name, encode_table(_table(result, asked.table), ending)


def _ask(
    workspace: "Workspace", source: Source | None, asked: Asked
) -> tuple[Result, OpenData | None]:
    arguments = asked.arguments()
    if source is None and asked.takes("matches"):
        return _ask_with_no_results(asked), None
    if source is None:
        with _downloading if asked.entry.writes else nullcontext():
            return asked.question(**arguments), None
    if not asked.takes("matches"):
        if source.is_simulated:
            raise NetcordError(
                "Simulated data are not read from files, so there are none to check."
            )
        return asked.question(source.paths, **source.choices, **arguments), None
    load = partial(workspace.load, source)
    loaded = unless_no_results(load, source.paths) if asked.can_do_without_data else load()
    if loaded is None:
        return _ask_with_no_results(asked), None
    matches = loaded.matches.doubles() if arguments.pop("doubles", False) else loaded.matches
    return loaded.result(asked.address(), lambda: asked.question(matches, **arguments)), loaded


def _ask_with_no_results(asked: Asked) -> Result:
    arguments = asked.arguments()
    arguments.pop("doubles", None)
    return asked.question(None, **arguments)


def _table(result: Result, name: str) -> pl.DataFrame:
    shown = [table for section in result.description.sections for table in section.tables]
    frames = {each: getattr(result, each) for each in result.SAVING.other_tables}
    frames = result.tables() | frames | {table.name: table.frame for table in shown}
    if name not in frames:
        raise NetcordError(f"This answer has no table {name[:40]!r}.")
    frame: pl.DataFrame = frames[name]
    return frame
