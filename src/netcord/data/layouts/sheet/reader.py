"""Reading one table: take the saved or the best reading and apply it, or else ask."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from netcord.data.layouts.layout import NotResults, Options, TableRows
from netcord.data.layouts.sheet import questions
from netcord.data.layouts.sheet.apply.matches import apply
from netcord.data.layouts.sheet.apply.shapes import NEXT_ROW, one_row_a_match
from netcord.data.layouts.sheet.guess.choice import Choice, choose
from netcord.data.layouts.sheet.questions import TriedReading
from netcord.data.layouts.tour_sheets import by_tour
from netcord.data.ledger import Ledger
from netcord.data.sentences import sample_sentences
from netcord.data.tables.cells import is_person
from netcord.data.tables.columns import Column, Table
from netcord.data.tables.headers import Meaning, meaning_of
from netcord.data.tables.reading import Fields, Reading
from netcord.data.tables.saved import saved_for, with_changes
from netcord.errors import NetcordError
from netcord.messages import Note
from netcord.wording import listed

ListedMatch = tuple[int, str | None, str, str, str | None]
"""A line, a division, two sides and a score."""


@dataclass(frozen=True, kw_only=True)
class TableReadings:
    """How one table of a sheet is read, and how else it could be."""

    file: str
    headers: tuple[str, ...]
    taken: TriedReading | None
    """None if netcord would stop and ask."""
    rivals: tuple[TriedReading, ...]
    """Readings that give other matches, the likeliest first."""
    question: Note | None
    is_saved: bool
    taken_for: Mapping[str, Sequence[str]]
    """By header, the fields that the reading `taken` finds in the column."""
    examples: Mapping[str, tuple[str, ...]]
    """By header, the column's first few different cells."""


def read(table: Table, name: str, options: Options, ledger: Ledger) -> TableRows:
    def question() -> Note:
        return describe(table, name, options, choice).question or Note("")

    choice = _choice(table, name, options)
    if choice.taken is None:
        best = [each for each in choice.candidates[:1] if not each.is_stopped]
        is_scored = any(each.reading.score for each in best)
        if is_scored and best[0].has_clear_sides:
            asked = question()
            raise NetcordError(asked.text, asked.remedy)
        has_scores = is_scored or any(each.has_match_scores for each in table.columns)
        raise NotResults(question, has_scores=has_scores)
    found = read_as(table, choice.taken.reading, name, options, ledger)
    ledger.doubts += [(name, each.text, "columns") for each in choice.taken.doubts]
    if options.saved and not saved_for(table.headers, options.saved):
        doubt = "Its saved reading was not used: the headers have changed."
        ledger.doubts.append((name, doubt, "columns"))
    return found


def read_listed(
    matches: Sequence[ListedMatch], title: str, name: str, options: Options, ledger: Ledger
) -> TableRows:
    """Read the matches that another layout has found."""
    fields = ("division", "player1", "player2", "score")
    schema = {"line": pl.UInt32} | dict.fromkeys((*fields, "heading"), pl.String)
    rows = pl.DataFrame([(*each, None) for each in matches], schema, orient="row")
    table = Table([Column(field, 0, Meaning(), rows[field]) for field in fields], rows, title=title)
    return read_as(table, Reading({field: field for field in fields}), name, options, ledger)


def read_as(
    table: Table, reading: Reading, name: str, options: Options, ledger: Ledger
) -> TableRows:
    rows = apply(table, reading, name, options.dates, ledger)
    samples = sample_sentences(rows, aliases=options.aliases)
    ledger.samples += [(name, *each) for each in samples.items()]
    taken_for = {header: listed(own) or None for header, own in _fields_of(table, reading).items()}
    return TableRows(*by_tour(rows, name, options, table.headers, ledger), taken_for)


def _fields_of(table: Table, reading: Reading) -> dict[str, list[str]]:
    """For each header, the fields that are read from its column."""
    fields, shaped = defaultdict(list), one_row_a_match(table, reading)
    for field, value in reading.fields.items():
        for column in shaped.used_by({field: value}):
            fields[column.name.removesuffix(NEXT_ROW)].append(field)
    return {header: fields[header] for header in table.headers}


def describe(
    table: Table, name: str, options: Options, choice: Choice | None = None
) -> TableReadings:
    choice = choice or _choice(table, name, options)
    tried = questions.tried_readings(choice, options.dates, partial(_choice, table, name, options))
    taken = None
    if choice.taken:
        is_tried = bool(tried) and tried[0].reading == choice.taken.reading
        taken = tried.pop(0) if is_tried else TriedReading(choice.taken.reading, {}, (), ())
    return TableReadings(
        file=name,
        headers=table.headers,
        taken=taken,
        rivals=tuple(tried),
        question=None if taken else questions.question(table, name, choice, tried),
        is_saved=bool(saved_for(table.headers, options.saved)),
        taken_for=_fields_of(table, taken.reading) if taken else {},
        examples={each.name: tuple(each.sample)[:3] for each in table.columns},
    )


def _choice(table: Table, name: str, options: Options, more: Fields | None = None) -> Choice:
    saved = saved_for(table.headers, options.saved)
    columns = with_changes(saved, {**options.columns, **(more or {})})
    return choose(table, columns, _keeper(name, table.title))


def _keeper(name: str, title: str) -> str | None:
    """Whose log a table may be: its file's, or among several tabs, the person's that it names."""
    if not name.endswith("]"):
        return Path(name).name.partition(".")[0]
    return title if is_person(title) and len(meaning_of(title).unknown) > 1 else None
