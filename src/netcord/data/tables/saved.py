"""Readings that are kept in a file beside their sheet."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from netcord.data.dates import DateOrder
from netcord.data.files import read_bytes
from netcord.data.tables.reading import (
    DECISIVE_FIELDS,
    MATCH_FIELDS,
    PLAYER_FIELDS,
    SCORE_FIELDS,
    VERDICT_FIELDS,
    Fields,
    check_columns,
)
from netcord.errors import NetcordError

FORMAT, VERSION = "netcord reading", 1
_PARTS = ({*PLAYER_FIELDS}, {*SCORE_FIELDS, "score_from"}, {*VERDICT_FIELDS, "score_from"})


class SavedReading(NamedTuple):
    headers: tuple[str, ...]
    """The reading is used for tables with just these headers."""
    columns: Mapping[str, str]


def saved_for(headers: tuple[str, ...], readings: Sequence[SavedReading]) -> Fields:
    return next((dict(each.columns) for each in readings if each.headers == headers), {})


def with_changes(saved: Fields, columns: Fields) -> Fields:
    """A saved reading under a new setting. A part that the setting touches is guessed afresh."""
    reopened = {field for part in _PARTS if part & columns.keys() for field in part}
    if not (reopened and saved):
        return saved | columns
    no_verdict = {} if saved.keys() & {"winner", *VERDICT_FIELDS} else {"result": ""}
    # What describes a side follows the players, who may now be others.
    kept = {*DECISIVE_FIELDS, *MATCH_FIELDS, "score_from", "drawn"} - reopened
    return {field: name for field, name in (no_verdict | saved).items() if field in kept} | columns


def encode_readings(readings: Sequence[SavedReading], dates: str | None) -> bytes:
    tables = [{"headers": each.headers, "columns": dict(each.columns)} for each in readings]
    stored = {"format": FORMAT, "version": VERSION, "dates": dates, "tables": tables}
    return json.dumps(stored, ensure_ascii=False, indent=2).encode() + b"\n"


def read_readings(path: Path) -> tuple[tuple[SavedReading, ...], DateOrder | None]:
    """The readings in a file, and the order of dates that was saved with them."""
    content = read_bytes(path)
    try:
        stored = json.loads(content)
        if stored["format"] != FORMAT:
            raise ValueError
        if is_known := stored["version"] <= VERSION:
            readings = tuple(
                SavedReading(tuple(map(str, each["headers"])), check_columns(each["columns"]))
                for each in stored["tables"]
            )
            if stored["dates"] not in (None, *get_args(DateOrder)):
                raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NetcordError(
            f"{path} is damaged, or is not a saved reading. Delete it, and save it again."
        ) from None
    if not is_known:
        raise NetcordError(
            f"{path} was saved by a newer netcord: its format is version {stored['version']}, and "
            f"this one reads up to {VERSION}. Upgrade netcord, or delete the file."
        )
    return readings, stored["dates"]
