"""JSON records as rows, with nested fields as columns of their own."""

import json
import re
from ast import literal_eval
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import polars as pl

from netcord.data.files import UnreadableFile, check_shape
from netcord.data.scores import is_score
from netcord.data.tabs import rosters, sides
from netcord.data.tabs.tab import UNNAMED, Tab, from_rows

Fields = dict[str, str | None]
Likeness = Callable[[Mapping[str, str | None]], int]
"""How much like a match a record is. 0 is not at all."""
Keys = tuple[str, ...]
"""The keys that lead to one level of records."""

_OPENING = re.compile(rb'\s*(\[\s*[\[{\]]|\{\s*["}])')
_SHARED = re.compile(r"(?i)date|round|event|tournament|division|box|group|week|season|surface")
_NOT_SHARED = re.compile(r"(?i)updated|id$")
_NAMES = ("name", "player", "title", "label")
_OPPONENT = re.compile(r"(?i)^opp")
_OF_PLAYERS = re.compile(r"(?i)player|member|rating|ranking|standing|leaderboard")
_BETWEEN_PARTS = re.compile(r"__|::|\|")
_SPACE = re.compile(r"\s*")
_RECORDS_TESTED = 30
_MOST_FIELDS_IN_A_CELL = 30
_LONGEST_CELL = 2_000


class _Record(NamedTuple):
    own: Any
    above: Mapping[str, str]
    """The date, round and the like of the records that it lies within, and their name."""
    key: str = ""
    """What it is listed under, if not in an array."""


def is_json(content: bytes) -> bool:
    return _OPENING.match(content) is not None


def record_tabs(text: str, name: object, likeness: Likeness | None = None) -> list[Tab]:
    """A tab for each level whose records are matches, or else for each outermost level.

    A tab's lines are its records, counted from 1.
    """
    try:
        values = list(_values(text))
        levels: dict[Keys, list[_Record]] = defaultdict(list)
        root = _by_rows(values[0]) if len(values) == 1 else values
        for keys, record in _records([root] if _is_flat(root) else root, (), {}):
            levels[keys].append(record)
        listed = [(k[-1], each.key, each.own) for k, own in levels.items() if k for each in own]
        names = rosters.names_by_id(listed, root)
        tables = _alike_joined(_chosen(levels, likeness, names))
        return [_as_tab(rows, " ".join(keys), len(text), name) for keys, rows in tables.items()]
    except json.JSONDecodeError as error:
        raise UnreadableFile(f"{name}, line {error.lineno}: the JSON is damaged.") from None
    except (RecursionError, ValueError):
        raise UnreadableFile(f"{name} is JSON that no table could hold.") from None


def cell_fields(cells: pl.Series, header: str) -> dict[str, pl.Series]:
    """The fields of the JSON in a column's cells. There are none unless each cell is JSON."""
    # pandas saves a record as Python writes it.
    parse = literal_eval if cells.str.contains(r"^\[?\{'").any() else json.loads
    try:
        rows = [dict(_fields(cell and parse(cell[:_LONGEST_CELL]), header)) for cell in cells]
    except (RecursionError, ValueError, SyntaxError, TypeError, MemoryError):
        return {}
    names = dict.fromkeys(name for row in rows for name in row)
    if len(names) > _MOST_FIELDS_IN_A_CELL:
        return {}
    return {name: pl.Series([row.get(name) for row in rows], dtype=pl.String) for name in names}


def _values(text: str) -> Iterator[Any]:
    """The file's one value, or each of JSON Lines'."""
    decoder, at = json.JSONDecoder(parse_int=str), 0
    while (gap := _SPACE.match(text, at)) and gap.end() < len(text):
        value, at = decoder.raw_decode(text, gap.end())
        yield value


def _by_rows(value: Any) -> Any:
    """Rows from a table saved column by column, as pandas does, or from scores under pairings."""
    columns = value.values() if isinstance(value, dict) else ()
    if columns and all(isinstance(value.get(key), list) for key in ("columns", "data")):
        return [value["columns"], *value["data"]]
    if len(columns) > 1 and all(isinstance(each, str) and is_score(each) for each in columns):
        return [_parts_of(key) | {"score": score} for key, score in value.items()]
    if not columns or not all(isinstance(each, dict) for each in columns):
        return value
    if all("0" in each for each in columns):
        return [{key: each.get(at) for key, each in value.items()} for at in next(iter(columns))]
    met = [(one, other, cell) for one, own in value.items() for other, cell in own.items()]
    if met and all(other in value and isinstance(cell, str | None) for _, other, cell in met):
        return [dict(zip(("player", "opponent", "score"), each, strict=True)) for each in met]
    return value


def _parts_of(key: str) -> Fields:
    """A key such as "Box 1|Ann|Bea" has a field for each part. None is headed as anything."""
    parts = _BETWEEN_PARTS.split(key)
    return {f"{UNNAMED}{at}": part for at, part in enumerate(parts, 1) if part}


def _records(value: Any, keys: Keys, above: Mapping[str, str]) -> Iterator[tuple[Keys, _Record]]:
    """Every record at every depth. A tree's branches, as in a draw, are all of one level."""
    if isinstance(value, list) or _is_keyed_list(value):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, list) and not _is_flat(item):
                yield from _records(item, keys, above)
            elif isinstance(item, dict | list):
                yield keys, _Record(item, above, key if isinstance(key, str) else "")
                named = {"name": key} if isinstance(key, str) else {}
                yield from _within(item, keys, {**above, **named})
    else:
        if not keys and isinstance(value, dict) and not {*_NAMES}.isdisjoint(value):
            yield ("",), _Record(value, above)
        yield from _within(value, keys, above)


def _within(record: Any, keys: Keys, above: Mapping[str, str]) -> Iterator[tuple[Keys, _Record]]:
    fields = record if isinstance(record, dict) else {}
    if inner := {key: item for key, item in fields.items() if isinstance(item, dict | list)}:
        texts = {key: item for key, item in fields.items() if isinstance(item, str)}
        # A group's own id or score is not that of its matches.
        shared = {k: v for k, v in texts.items() if _SHARED.search(k) and not _NOT_SHARED.search(k)}
        named = next(({"name": texts[key]} for key in _NAMES if key in texts), {})
        for key, item in inner.items():
            deeper = keys if keys[-1:] == (key,) else (*keys, key)
            yield from _records(item, deeper, {"name": key, **above, **shared, **named})


def _is_keyed_list(value: Any) -> bool:
    """Whether an object holds records under their ids or names."""
    items = list(value.values()) if isinstance(value, dict) else []
    are_alike = (isinstance(item, dict) and item.keys() & items[0] for item in items)
    return len(items) > 1 and all(are_alike)


def _is_flat(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    deep = (
        isinstance(item, dict) or (isinstance(item, list) and {dict, list} & {*map(type, item)})
        for item in items
    )
    is_row = isinstance(value, dict) or list not in map(type, items)
    return bool(items) and is_row and not any(deep)


def _chosen(
    levels: Mapping[Keys, list[_Record]], likeness: Likeness | None, names: Mapping[str, str]
) -> dict[Keys, list[Any]]:
    """The rows of the innermost levels of matches. A meet has two sides too, but holds matches."""

    def like_matches(records: list[_Record]) -> int:
        """The likeness that a fifth of them reach, since many may be yet to be played."""
        some = records[:: len(records) // _RECORDS_TESTED + 1]
        rows = rosters.with_names([_flat(each.own) for each in some], names)
        found = sorted(likeness(row) if likeness else 0 for row in rows)
        return found[len(found) * 4 // 5]

    def lies_within(inner: Keys, outer: Keys) -> bool:
        return inner != outer and (inner[: len(outer)] == outer or outer == ("",))

    levels = {keys: _with_plain_sides(records) for keys, records in levels.items()}
    found = {keys: like for keys, records in levels.items() if (like := like_matches(records))}
    chosen = [
        keys
        for keys, like in found.items()
        if not any(lies_within(other, keys) and found[other] >= like for other in found)
    ]
    chosen = [keys for keys in chosen if not any(lies_within(keys, other) for other in chosen)]
    # Beside a list of matches, the players' own histories only repeat it.
    chosen = [keys for keys in chosen if not _is_history(keys, levels[keys][0].own)] or chosen
    outer = [keys for keys in levels if keys != ("",)]
    chosen = chosen or [k for k in outer if not any(lies_within(k, other) for other in outer)]
    rows = {keys: levels[keys] for keys in chosen}
    for keys in (each for each in chosen if each and ("",) in levels):
        if keys[-1] in (root := levels["",][0]).own and keys[-1] in levels[keys][0].own:
            rows[keys] = [root, *levels[keys]]  # A draw's final is the root of its tree.
    # Records that do not name two sides may be listed under the sides' names.
    tables = {
        keys: [_row(each, keys, with_key=not found) for each in records]
        for keys, records in rows.items()
    }
    return {
        keys: rosters.with_names(own, names) if names and list not in map(type, own) else own
        for keys, own in tables.items()
    }


def _is_history(keys: Keys, record: Any) -> bool:
    """Whether a level lies within each player's record, and names only the opponents."""
    is_a_players = any(map(_OF_PLAYERS.search, keys[:-1])) and isinstance(record, dict)
    return is_a_players and any(map(_OPPONENT.match, record))


def _with_plain_sides(records: list[_Record]) -> list[_Record]:
    own = sides.with_keys_as_players([sides.gathered(each.own) for each in records])
    return [record._replace(own=each) for record, each in zip(records, own, strict=True)]


def _row(record: _Record, keys: Keys, *, with_key: bool) -> Any:
    if isinstance(record.own, list):
        return [_cell(item) for item in record.own]
    own = {key: item for key, item in record.own.items() if (key,) != keys[-1:]}
    above = dict(record.above)
    if (name := above.pop("name", None)) and name not in keys[:-1] and (name,) != keys:
        is_a_players = any(map(_OPPONENT.match, own)) and not {*_NAMES[:2]} & own.keys()
        above["player" if is_a_players else "session"] = name
    elif keys and any(map(_OPPONENT.match, own)) and " " in keys[-1]:
        above["player"] = keys[-1]
    return _flat(_parts_of(record.key * with_key) | above | own)


def _flat(record: Any) -> Fields:
    return dict(
        _fields(record, "", sides.places_by_id(record) if isinstance(record, dict) else None)
    )


def _alike_joined(tables: Mapping[Keys, list[Any]]) -> dict[Keys, list[Any]]:
    """Lists under names or dates, with the same fields, are one table."""
    joined: dict[Keys, list[Any]] = {}
    first: dict[object, Keys] = {}
    for keys, rows in tables.items():
        has_names = isinstance(rows[0], dict)
        kind = frozenset(header for row in rows for header in row) if has_names else keys
        home = first.setdefault(kind, keys)
        if has_names and len(tables) > 1:
            rows = [{"session": keys[-1], **row} for row in rows]
        joined.setdefault(home, []).extend(rows)
    return joined


def _as_tab(records: list[Any], title: str, size: int, name: object) -> Tab:
    if all(isinstance(record, list) for record in records):
        check_shape(len(records), max(map(len, records)), size, name)
        return Tab(from_rows(records, range(1, len(records) + 1)), title)
    fields = [each if isinstance(each, dict) else dict(_fields(each, "")) for each in records]
    headers = list(dict.fromkeys(header for each in fields for header in each))
    check_shape(len(fields), len(headers), size, name)
    rows = [[each.get(header) for header in headers] for each in fields]
    return Tab(from_rows(rows, range(1, len(rows) + 1)), title, headers)


def _fields(
    value: Any, path: str, renamed: Mapping[str, str] | None = None
) -> Iterator[tuple[str, str | None]]:
    """{"winners": ["A", "B"]} has the fields `winners 1` and `winners 2`."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            own = renamed.get(str(key), str(key)) if renamed else key
            yield from _fields(item, f"{path} {own}".strip(), renamed)
    elif value is not None:
        yield _cell(path) or "", _cell(value)


def _cell(value: Any) -> str | None:
    # An escape in JSON can spell half a character.
    return None if value is None else str(value).encode(errors="replace").decode()
