"""A side's players from its cells: one name, or two joined by &, /, +, "and" or a comma."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from netcord.data.layouts.sheet.columns import by_distinct

_JOINT = re.compile(r"(?:\s*[/&+\n\\;]\s*|\s+and\s+)(?![^(\[]*[)\]])", re.IGNORECASE)
_COMMA = re.compile(r"\s*,\s*(?![^(]*\))")
_NOT_A_PAIR = re.compile(r"(?i)[=#+].*|w/o|n/a")
_MARK = r"(?:\d{1,3}|Q|WC|LL|PR|SE|ALT|Alt)"
_SEED = re.compile(rf"^(?:[(\[]{_MARK}[)\]]|#\d+)\s+(?=\w)|\s*\[{_MARK}\]$|\s*\((?:Q|WC|LL|PR)\)$")
_NUMBERED = re.compile(r"(.+?)\s*\(\d{1,3}\)")
PLAYERS = pl.Struct({"name": pl.String, "partner": pl.String, "too_many": pl.Boolean})


def players_of(sides: Sequence[Sequence[pl.Series]]) -> list[pl.DataFrame]:
    """Each side's `name` and `partner`, from its one or two columns."""
    cells = {cell for side in sides for column in side for cell in column.drop_nulls().unique()}
    joined = {cell: _parts(cell, _JOINT) for cell in cells}
    by_comma = all(len(side) == 1 for side in sides) and _commas_join_pairs(list(joined.values()))
    members = {
        cell: _parts(cell, _COMMA) if by_comma and len(parts) == 1 else parts
        for cell, parts in joined.items()
    }
    # "Ann (1)" and "Ann (2)" may be two people, but such numbers after several names are seeds.
    names = {name for parts in members.values() for name in parts}
    seeded = {name: found[1] for name in names if (found := _NUMBERED.fullmatch(name))}
    seeded = seeded if len(set(seeded.values())) > 1 else {}

    def side_of(*own: str | None) -> dict[str, object]:
        found = [
            _SEED.sub("", seeded.get(name, name)) for cell in own for name in members.get(cell, [])
        ]
        name, partner, *_ = *found, None, None
        return {"name": name, "partner": partner, "too_many": len(found) > 2}

    return [by_distinct(side_of, PLAYERS, *side).struct.unnest() for side in sides]


def _parts(cell: str, joint: re.Pattern[str]) -> list[str]:
    parts = [part for part in joint.split(cell[:300]) if part]
    return [cell] if len(parts) < 2 or _NOT_A_PAIR.fullmatch(cell) else parts


def _commas_join_pairs(cells: list[list[str]]) -> bool:
    """Whether the sheet writes "Ada Lind, Ben Okafor" and not "Lind, Ada"."""
    split = [_COMMA.split(parts[0]) for parts in cells if len(parts) == 1]
    twos = [parts for parts in split if len(parts) == 2]
    if not twos or any("," in part for parts in cells if len(parts) > 1 for part in parts):
        return False
    if sum(all(" " in part for part in parts) for parts in twos) > len(twos) / 2:
        return True
    # Partners turn up alone, or on the other side of the comma. Surnames and forenames seldom do.
    alone = {part for parts in cells for part in parts if "," not in part}
    places = Counter(part for at in (0, 1) for part in {parts[at] for parts in twos})
    return sum(count > 1 or part in alone for part, count in places.items()) > len(places) / 3
