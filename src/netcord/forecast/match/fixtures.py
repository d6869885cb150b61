"""Reading a list of matches to be played."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from netcord.errors import NetcordError
from netcord.forecast.arguments import as_best_of
from netcord.forecast.typed_rows import Row, read_rows
from netcord.output import PathLike
from netcord.tennis.surfaces import SURFACES, as_surface

Fixtures = PathLike | pl.DataFrame | Iterable[Sequence[str]]
MAX_FIXTURES = 100_000
_HEADERS = {
    "a": r"(player|name|p)(a|1|one)(name)?|a|home|first(player)?|player",
    "b": r"(player|name|p)(b|2|two)(name)?|b|away|second(player)?|opponent",
    "match": r"match|fixture|players",
    "surface": r"(court)?surface",
    "court": r"court(type)?",
    "best_of": r"bestof(sets)?|bo|sets",
}
_SURFACE = re.compile(
    rf"(?:(?:in|out)door|red|green|[io]\.)?\W*({'|'.join(SURFACES)})\W*(?:courts?)?"
    r"\W*(?:(?:in|out)doors?|[io])?\W*"
)
_VERSUS = re.compile(r"\s(?:v|v\.|[Vv][Ss]\.?|versus|[-–—])\s")


@dataclass(frozen=True)
class Fixture:
    place: str
    a: str
    b: str
    surface: str | None
    best_of: int


def read_fixtures(source: Fixtures, surface: str | None, best_of: int) -> list[Fixture]:
    """The fixtures in order. Those that give no surface or length get the ones given here."""
    if isinstance(source, str | os.PathLike | pl.DataFrame):
        rows = read_rows(source, _HEADERS, _is_header, MAX_FIXTURES)
    else:
        rows = [Row("", [each] if isinstance(each, str) else [*map(str, each)]) for each in source]
    if not rows:
        raise NetcordError("There are no fixtures: give a row for each match, with two names.")
    fixtures = []
    for row in rows:
        try:
            fields = _by_position(row.cells) if row.fields is None else row.fields
            fixtures.append(_fixture(row.place, fields, surface, best_of))
        except NetcordError as error:
            raise NetcordError(f"{row.place}: {error}".removeprefix(": ")) from None
    return fixtures


def _is_header(fields: set[str]) -> bool:
    return fields >= {"a", "b"} or "match" in fields


def _by_position(cells: list[str]) -> dict[str, str]:
    """The players, then a surface and a number of sets if they are there."""
    versus = next((at for at, cell in enumerate(cells) if _VERSUS.search(f" {cell} ")), None)
    names, fields = list(cells), {}
    while len(names) > (2 if versus is None else versus + 1):
        if re.fullmatch(r"(?i)(bo|best of)? ?\d", names[-1]):
            fields["best_of"] = names.pop()
        elif _surface_in(names[-1]):
            fields["surface"] = names.pop()
        else:
            break
    if versus is None and len(names) == 2:
        return fields | {"a": names[0], "b": names[1]}
    return fields | {"match": " ".join(names)}


def _fixture(place: str, fields: dict[str, str], surface: str | None, best_of: int) -> Fixture:
    names = [fields[side] for side in "ab" if side in fields]
    names = names or _VERSUS.split(fields.get("match", ""))
    if len(names) != 2:
        raise NetcordError(
            "expected two players, as in 'A v B' or 'A, B, clay, 5'. For other columns, add a "
            "header with player_a and player_b; start a title with #."
        )
    return Fixture(
        place,
        names[0].strip(),
        names[1].strip(),
        _surface(fields) or surface,
        as_best_of(fields.get("best_of", best_of)),
    )


def _surface(fields: dict[str, str]) -> str | None:
    """A `court` column may hold a surface, or only the name of a court."""
    if "surface" in fields:
        return _surface_in(fields["surface"]) or as_surface(fields["surface"])
    return _surface_in(fields.get("court", ""))


def _surface_in(cell: str) -> str | None:
    """The surface in a cell such as 'Indoor hard' or 'Clay court'."""
    found = _SURFACE.fullmatch(cell.lower())
    return found[1] if found else None
