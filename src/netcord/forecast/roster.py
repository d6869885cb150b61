"""The player whom someone asking for a forecast means."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import polars as pl

from netcord.data.frames import both_sides
from netcord.data.matches import Matches
from netcord.data.names import PlayerFinder, name_words
from netcord.data.schema import SIDES
from netcord.data.window import YEAR, date_range
from netcord.errors import NetcordError
from netcord.forecast.protocol import SCORED
from netcord.forecast.skills import NEWCOMER

_NEW = re.compile(r"[(\[]new[)\]]", re.IGNORECASE)
_RECENT = 3 * YEAR
# A bare surname means a tour regular if his or her namesakes together have under a tenth of the
# regular's recent tour matches.
_REGULAR_MATCHES = 20
_PROMINENCE = 10
_MOST_ERRORS = 10
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Player:
    key: int
    name: str


class Roster:
    """Finds players by name, preferring today's. `notes` says whenever that decided the matter."""

    def __init__(self, matches: Matches) -> None:
        self._finder = PlayerFinder(matches)
        self._names: list[str] = matches.players["player"].to_list()
        span = date_range(matches.table)
        recent = matches.table
        if span is not None:
            recent = recent.filter((span[1] - pl.col("date") < _RECENT).fill_null(True))
        self._recent = _appearances(recent)
        self._absent = _absent_since(matches.table)
        self._on_tour = _appearances(recent.filter(SCORED, pl.col("level") != "club"))
        self._notes: dict[str, None] = {}

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(self._notes)

    def candidates(self, name: str) -> list[int]:
        return self._finder.candidates(name)

    def knows(self, name: str) -> bool:
        return bool(_NEW.search(name) or self.candidates(name))

    def find(self, name: str) -> Player:
        """The player meant. A name followed by `(new)` is someone with no match in the data."""
        if len(name) > _LONGEST_NAME:
            raise NetcordError(f"{name[:40]!r}... is too long to be a name.")
        if _NEW.search(name):
            return Player(NEWCOMER, _NEW.sub("", name).strip() or "Newcomer")
        candidates = self.candidates(name)
        key = self._obvious(candidates) if len(candidates) > 1 else None
        if key is not None:
            others = [self._names[other] for other in candidates if other != key]
            more = f" or {len(others) - 2} more" if len(others) > 2 else ""
            passed_over = (", " if more else " or ").join(others[:2]) + more
            self._notes[f"Took {name!r} as {self._names[key]}, not {passed_over}."] = None
            return self._player(key)
        try:
            key = self._finder.find(name)
        except NetcordError as error:
            if candidates or not name_words(name):
                raise
            hint = f"For someone with no match in the data, write {name + ' (new)'!r}."
            raise NetcordError(f"{error} {hint}") from None
        return self._player(key)

    def find_all(self, names: Iterable[tuple[str, str]]) -> dict[str, Player]:
        """Players by typed name, from (name, where it stands). One error lists the bad names."""
        found: dict[str, Player] = {}
        errors: dict[str, str] = {}
        for name, place in names:
            if name not in found and name not in errors and len(errors) < _MOST_ERRORS:
                try:
                    found[name] = self.find(name)
                except NetcordError as error:
                    errors[name] = f"{place}: {error}" if place else str(error)
        if errors:
            raise NetcordError("\n".join(errors.values()))
        return found

    def _player(self, key: int) -> Player:
        if key in self._absent:
            self._notes[f"{self._names[key]} has not played since {self._absent[key]}."] = None
        return Player(key, self._names[key])

    def _obvious(self, candidates: list[int]) -> int | None:
        active = [key for key in candidates if key in self._recent]
        if len(active) == 1:
            return active[0]
        best = max(candidates, key=lambda key: self._on_tour[key])
        others = sum(self._on_tour[key] for key in candidates if key != best)
        return best if self._on_tour[best] >= max(_REGULAR_MATCHES, _PROMINENCE * others) else None


def _appearances(table: pl.DataFrame) -> Counter[int]:
    return Counter(pl.concat(table[f"{side}_key"] for side in SIDES).to_list())


def _absent_since(table: pl.DataFrame) -> dict[int, date]:
    """The last date of each player who has none in the data's last 52 weeks."""
    sides = both_sides(table, ["key"], "date")
    last = sides.group_by("key").agg(pl.col("date").max())
    return dict(last.filter(pl.col("date").max() - pl.col("date") >= YEAR).iter_rows())
