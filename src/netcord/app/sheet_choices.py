"""What each form of the page "How it was read" changes in the keywords for `netcord.load`."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import netcord
from netcord.app.forms import parsed
from netcord.app.sources import Source
from netcord.data.aliases import read_aliases
from netcord.data.tables.reading import check_columns
from netcord.errors import NetcordError
from netcord.options import options_of

Choices = dict[str, Any]
Posted = Mapping[str, str]
SETTINGS = [
    option for option in options_of(netcord.load).values() if option.kind in ("choice", "text")
]
"""Those that a plain field can set, such as the order of dates."""


def inherited_choices(new: Source, earlier: Iterable[Source]) -> Choices:
    """The choices made for this sheet, or for the last one with the same name and headers."""
    alike = [each for each in earlier if each.kind == "sheet" and each.name == new.name]
    for each in sorted(alike, key=lambda each: each.key != new.key):
        with suppress(NetcordError):
            encoding = each.choices.get("encoding")
            if each.key == new.key or _headers(each, encoding) == _headers(new, encoding):
                return dict(each.choices)
    return {}


def _headers(sheet: Source, encoding: str | None) -> list[tuple[str, ...]]:
    return [table.headers for table in netcord.readings(Path(sheet.paths[0]), encoding=encoding)]


def _choose_reading(source: Source, posted: Posted) -> Choices:
    try:
        columns = dict(json.loads(posted["columns"]))
    except (KeyError, ValueError, TypeError, RecursionError) as error:
        raise NetcordError("That is not one of the readings that were offered.") from error
    return {"columns": {**source.choices.get("columns", {}), **check_columns(columns)}}


def _set_columns(source: Source, posted: Posted) -> Choices:
    """Only the menus that were changed count. The reader works out the other columns again."""
    columns, changed = dict(source.choices.get("columns", {})), {}
    for number in (name.removeprefix("header-") for name in posted if name.startswith("header-")):
        header, was, now = (
            posted.get(f"{part}-{number}", "") for part in ("header", "was", "field")
        )
        if now != was:
            columns = {field: value for field, value in columns.items() if value != header}
            if now:
                changed[now] = header
            else:
                columns |= dict.fromkeys(was.split(), "")
    return {"columns": check_columns(columns | changed)}


def _merge(source: Source, posted: Posted) -> Choices:
    spelling, name = posted.get("spelling", "").strip(), posted.get("name", "").strip()
    if not (spelling and name):
        raise NetcordError("To merge two names, give both.")
    aliases = {**source.choices.get("aliases", {}), spelling: name}
    read_aliases(aliases)  # Refuses names that go round in a circle.
    return {"aliases": aliases}


def _unmerge(source: Source, posted: Posted) -> Choices:
    merged = source.choices.get("aliases", {}).items()
    return {"aliases": {old: name for old, name in merged if old != posted.get("spelling")}}


def _settings(source: Source, posted: Posted) -> Choices:
    """A setting that is posted blank is left to the reader again."""
    typed = {each.name: posted[each.name].strip() for each in SETTINGS if each.name in posted}
    if source.kind == "downloads":
        typed.pop("tour", None)  # Each tour's downloads are opened on their own.
    given = [each for each in SETTINGS if each.name in typed]
    return {each.name: typed[each.name] and parsed(each, [typed[each.name]]) for each in given}


CHANGES: dict[str, Callable[[Source, Posted], Choices]] = {
    "reading": _choose_reading,
    "columns": _set_columns,
    "reset": lambda *_: {"columns": {}},
    "merge": _merge,
    "unmerge": _unmerge,
    "settings": _settings,
}
