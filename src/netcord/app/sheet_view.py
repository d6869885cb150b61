"""How some files were understood, gathered from the library for the page "How it was read"."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import netcord
from netcord.app.forms import Field, Form
from netcord.app.sheet_choices import SETTINGS
from netcord.app.sources import Source
from netcord.data.layouts.sheet.reader import TableReadings
from netcord.data.tables.field_words import USUAL_FIELDS, field_in_words
from netcord.errors import NetcordError
from netcord.matches.audit import Audit
from netcord.matches.table import Matches
from netcord.messages import Setting

_MOST_FILES, _MOST_TABLES = 5, 6


class ColumnRow(NamedTuple):
    header: str
    examples: tuple[str, ...]
    fields: str
    """What the column was taken for, with spaces between. It is empty if the column is not used."""
    menu: dict[str, dict[str, str]]


@dataclass(frozen=True)
class Understanding:
    audit: Audit | None
    """None if the files cannot be read yet."""
    error: NetcordError | None
    tables: list[tuple[TableReadings, list[ColumnRow]]]
    """Each table that has its own set of headers."""
    settings: Form

    @property
    def ways_on(self) -> list[Setting]:
        """The values between which the error says to choose, as for the order of dates."""
        parts = self.settings.error.message.parts if self.settings.error else ()
        choices = {(each.name, value) for each in SETTINGS for value in each.choices}
        return [e for e in parts if isinstance(e, Setting) and (e.name, str(e.value)) in choices]

    @property
    def asks_which_reading(self) -> bool:
        return any(table.taken is None and table.rivals for table, _ in self.tables)


def understanding(source: Source, load: Callable[[], Matches]) -> Understanding:
    audit, error = None, None
    try:
        audit = load().audit
    except NetcordError as caught:
        error = caught
    tables: dict[tuple[str, ...], TableReadings] = {}
    for table in _readings(source):
        if table.headers not in tables or (tables[table.headers].taken and not table.taken):
            tables[table.headers] = table
    # Once the matches have been read, any other table is notes or a list of members.
    shown = [table for table in tables.values() if table.taken or error][:_MOST_TABLES]
    options = [each for each in SETTINGS if (each.name, source.kind) != ("tour", "downloads")]
    typed = {name: [value] for name, value in source.choices.items() if isinstance(value, str)}
    fields = [Field(replace(each, usual=True), typed.get(each.name, ())) for each in options]
    is_theirs = error and any(each.name in error.settings for each in options)
    settings = Form.of(fields, error if is_theirs else None)
    return Understanding(audit, error, [(each, _columns(each, source)) for each in shown], settings)


def _readings(source: Source) -> Iterator[TableReadings]:
    choices = {name: source.choices.get(name) for name in ("columns", "dates", "encoding")}
    files = [path for path in map(Path, source.paths) if path.is_file()]
    for path in files[:_MOST_FILES]:
        with suppress(NetcordError):  # Loading has given the same error.
            yield from netcord.readings(path, **choices)


def _columns(table: TableReadings, source: Source) -> list[ColumnRow]:
    """Until there is a reading, the menus show what the user has said."""
    said = source.choices.get("columns", {})
    rows = []
    for header in table.headers:
        own = [field for field, value in said.items() if value == header]
        fields = table.taken_for.get(header, ()) if table.taken else own
        value, menu = " ".join(fields), dict(USUAL_FIELDS)
        if value and not any(value in group for group in menu.values()):
            menu["As it was read"] = {value: ", ".join(map(field_in_words, fields))}
        rows.append(ColumnRow(header, table.examples.get(header, ()), value, menu))
    return rows
