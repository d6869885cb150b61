"""Offering the players and events that some typed words may mean."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

import polars as pl

from netcord.errors import NetcordError
from netcord.matches.events import NAME_COLUMNS, EventFinder
from netcord.matches.prominence import tour_records
from netcord.matches.table import Matches
from netcord.spelling import name_words
from netcord.tennis.levels import ON_MAIN_TOUR

NameKind = Literal["player", "event"]
_MOST_WORDS, _MOST_NAMES_OF_ONE_EVENT = 8, 12
_LEAST_LIKENESS = 80


class Named(NamedTuple):
    name: str
    kind: NameKind
    last_season: int | None


class NameSearch:
    """Every player's and event's name in some matches, the best known first."""

    def __init__(self, matches: Matches) -> None:
        self.names = [*_players(matches), *_events(matches)]
        words = [f" {' '.join(name_words(each.name))} " for each in self.names]
        kinds = [each.kind for each in self.names]
        self._table = pl.DataFrame({"words": words, "kind": kinds}).with_row_index("place")
        tables = (
            each[[*NAME_COLUMNS, "level"]] for each in (matches.table, matches.other_discipline)
        )
        self._finder = EventFinder(pl.concat(tables))

    def find(self, typed: str, kinds: Collection[str], most: int) -> list[Named]:
        """The events that are named, and names with a word that begins with each typed word.

        Failing those, near spellings. There are at most `most` of each kind.
        """
        if not (parts := name_words(typed)[:_MOST_WORDS]):
            return []
        named = self._events_named(typed) if "event" in kinds else []
        found = [*dict.fromkeys([*named, *self._beginning(parts, kinds, most)])]
        found = found or self._near(parts, kinds, most)
        return [each for kind in kinds for each in [e for e in found if e.kind == kind][:most]]

    def meant(self, typed: str) -> Named | None:
        """The one name that the words stand for, if there is no doubt. It is never a guess."""
        if not (parts := name_words(typed)[:_MOST_WORDS]):
            return None
        events = self._events_named(typed) or self._beginning(parts, ["event"], 2)
        found = [*self._beginning(parts, ["player"], 2), *events]
        return found[0] if len(found) == 1 else None

    def _events_named(self, typed: str) -> list[Named]:
        """The events that a question would take the words for, with any year that was typed."""
        try:
            found = self._finder.find(typed)
        except NetcordError:
            return []
        names = set() if found.is_vague else set(found.names)
        own = [each for each in self.names if each.kind == "event" and each.name in names]
        if len(own) <= _MOST_NAMES_OF_ONE_EVENT:
            latest_first = sorted(own, key=lambda each: -(each.last_season or 0))
            whole = [e for e in latest_first if names <= {*self._finder.find(e.name).names}]
            own = whole[:1] or own
        return [
            Named(f"{e.name} {found.season}", "event", None) if found.season else e for e in own
        ]

    def _beginning(self, parts: Sequence[str], kinds: Collection[str], most: int) -> list[Named]:
        pool, words = self._of_kinds(kinds), pl.col("words")
        found = pool.filter(words.str.contains(f" {part}", literal=True) for part in parts)
        # Whole words come first, so that "Li" is found before "Linette".
        whole = pl.sum_horizontal(words.str.contains(f" {part} ", literal=True) for part in parts)
        found = found.sort(whole, descending=True, maintain_order=True)
        first = found.group_by("kind", maintain_order=True).head(most)
        return [self.names[place] for place in first["place"]]

    def _near(self, parts: Sequence[str], kinds: Collection[str], most: int) -> list[Named]:
        from rapidfuzz import fuzz, process

        spellings = dict(self._of_kinds(kinds).select("place", "words").rows())
        near = process.extract(
            " ".join(parts),
            spellings,
            scorer=fuzz.partial_ratio,
            limit=most,
            score_cutoff=_LEAST_LIKENESS,
        )
        return [self.names[place] for *_, place in near]

    def _of_kinds(self, kinds: Collection[str]) -> pl.DataFrame:
        return self._table.filter(pl.col("kind").is_in(list(kinds)))


def _players(matches: Matches) -> list[Named]:
    keys = matches.player_keys.to_list()
    seasons = dict(tour_records(matches, keys).select("key", "season").iter_rows())
    names = matches.players["player"].to_list()
    ordered = dict.fromkeys([*seasons, *keys])
    return [Named(names[key], "player", seasons.get(key)) for key in ordered]


def _events(matches: Matches) -> list[Named]:
    counts = pl.concat(
        table.group_by(name=pl.col(column).cast(pl.String)).agg(
            pl.max("season"), on_tour=ON_MAIN_TOUR.sum(), matches=pl.len()
        )
        for table in (matches.table, matches.other_discipline)
        for column in NAME_COLUMNS
    )
    events = counts.drop_nulls("name").group_by("name").max()
    events = events.sort("on_tour", "matches", "name", descending=[True, True, False])
    return [Named(name, "event", season) for name, season in events["name", "season"].iter_rows()]
