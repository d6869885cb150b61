"""JSON records as rows, with nested fields as columns of their own."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from netcord.data.files import UnreadableFile, check_shape
from netcord.data.tabs.tab import Tab, from_rows

_OPENING = re.compile(rb'\s*(\[\s*[\[{\]]|\{\s*["}])')
_GROUP = re.compile(r"(?i)^(match(e|up)s|rounds|fixtures|singles|doubles)$")
_SHARED = re.compile(r"(?i)date|round|event|tournament|division|box|group|week|season|surface")
_SPACE = re.compile(r"\s*")


def is_json(content: bytes) -> bool:
    return _OPENING.match(content) is not None


def record_tabs(text: str, name: object) -> list[Tab]:
    """A tab for each list of records. Its lines are its records, counted from 1."""
    try:
        values = list(_values(text))
        lists = _lists(values[0] if len(values) == 1 else values, "")
        return [_as_tab(records, title, len(text), name) for title, records in lists]
    except json.JSONDecodeError as error:
        raise UnreadableFile(f"{name}, line {error.lineno}: the JSON is damaged.") from None
    except (RecursionError, ValueError):
        raise UnreadableFile(f"{name} is JSON that no table could hold.") from None


def _values(text: str) -> Iterator[Any]:
    """The file's one value, or each of JSON Lines'."""
    decoder, at = json.JSONDecoder(parse_int=str), 0
    while (gap := _SPACE.match(text, at)) and gap.end() < len(text):
        value, at = decoder.raw_decode(text, gap.end())
        yield value


def _lists(value: Any, title: str) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, list) and value and isinstance(value[0], dict | list):
        yield title, [each for record in value for each in _innermost(record)]
    elif isinstance(value, dict) and value:
        items = list(value.values())
        if len(items) > 1 and all(_is_record(item) and item.keys() & items[0] for item in items):
            yield title, items
        elif not title and _is_record(value):
            yield title, [value]
        else:
            for key, item in value.items():
                yield from _lists(item, f"{title} {key}".strip())


def _innermost(record: Any) -> Iterator[Any]:
    """A round's, event's or player's matches, each with the facts above it; else the record."""
    fields = record.items() if isinstance(record, dict) else ()
    groups = [item for key, item in fields if _GROUP.search(key) and _are_records(item)]
    if not groups:
        yield record
        return
    # A group's own id or score is not that of its matches.
    shared = {key: item for key, item in fields if _SHARED.search(key) and isinstance(item, str)}
    name = record.get("name") or record.get("player")
    for each in chain.from_iterable(groups):
        is_a_players = "player" not in each and any("opponent" in key.lower() for key in each)
        named = {"player" if is_a_players else "session": name} if isinstance(name, str) else {}
        yield from _innermost(named | shared | each)


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _is_record(value: Any) -> bool:
    return isinstance(value, dict) and not any(
        isinstance(item, dict) or (isinstance(item, list) and dict in map(type, item))
        for item in value.values()
    )


def _as_tab(records: list[Any], title: str, size: int, name: object) -> Tab:
    if all(isinstance(record, list) for record in records):
        rows = [[_cell(item) for item in record] for record in records]
        check_shape(len(rows), max(map(len, rows)), size, name)
        return Tab(from_rows(rows, range(1, len(rows) + 1)), title)
    fields = [dict(_fields(record, "")) for record in records]
    headers = list(dict.fromkeys(header for each in fields for header in each))
    check_shape(len(fields), len(headers), size, name)
    rows = [[each.get(header) for header in headers] for each in fields]
    return Tab(from_rows(rows, range(1, len(rows) + 1)), title, headers)


def _fields(value: Any, path: str) -> Iterator[tuple[str, str | None]]:
    """{"winners": ["A", "B"]} has the fields `winners 1` and `winners 2`."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _fields(item, f"{path} {key}".strip())
    elif value is not None:
        yield _cell(path) or "", _cell(value)


def _cell(value: Any) -> str | None:
    # An escape in JSON can spell half a character.
    return None if value is None else str(value).encode(errors="replace").decode()
