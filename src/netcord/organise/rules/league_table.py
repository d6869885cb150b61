"""A league table: each competitor's record, points and place."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, permutations, product
from typing import Literal, NamedTuple, get_args

from netcord.organise.rules.points import (
    AMONG_THE_LEVEL,
    DEFAULT_POINTS,
    DEFAULT_TIEBREAKS,
    TIEBREAKS,
    Points,
    Tiebreaks,
    as_points,
    as_tiebreaks,
    points_earned,
)
from netcord.tennis.rounds import KNOCK_OUT_WORDS

Outcome = Literal["won", "drawn", "walkover", "unfinished"]
WALKOVER_RULE = (
    "Whoever gave a walkover ranks below others with as many points, before any tie-break. For "
    "points and tie-breaks, it counts as a win to love."
)
_STRAIGHT_SETS = (2, 12)


class LeagueMatch(NamedTuple):
    """A side is one player, pair or team; or, where partners change, two players."""

    winners: tuple[str, ...]
    losers: tuple[str, ...]
    sets: tuple[int, int] = (0, 0)
    games: tuple[int, int] = (0, 0)
    """The winners' first. In an Americano played to a number of points, those points."""
    outcome: Outcome = "won"
    """A retirement is "won". An unfinished match counts for sets and games only."""
    tie: Hashable = None
    """What the matches of one meeting of two teams share, such as their date."""


class Standing(NamedTuple):
    """Sets and games are those played. `conceded` counts walkovers given."""

    place: int
    name: str
    points: float
    played: int
    won: int
    drawn: int
    lost: int
    conceded: int
    sets_won: int
    sets_lost: int
    games_won: int
    games_lost: int
    ties_won: int
    ties_drawn: int
    ties_lost: int


def table_outcome(outcome: str | None) -> Outcome:
    """How a table counts a match's outcome. A retirement, for one, is an ordinary win."""
    return next((each for each in get_args(Outcome) if each == outcome), "won")


def is_play_off(stage: str | None, written_round: str | None) -> bool:
    """Whether a match is of a knock-out stage, by its code or by the sheet's words for it."""
    return stage not in (None, "RR") or bool(re.search(KNOCK_OUT_WORDS, written_round or ""))


def league_table(
    matches: Iterable[LeagueMatch],
    *,
    entrants: Iterable[str] = (),
    points: Points = DEFAULT_POINTS,
    tiebreaks: Tiebreaks = DEFAULT_TIEBREAKS,
    walkover: tuple[int, int] | None = None,
) -> list[Standing]:
    """The table from the top. Those whom nothing separates share a place, in order of name.

    `entrants` are listed even if they have not played. For an Americano, give `points="games"`.

    Of those level on points, whoever conceded more walkovers ranks lower, and then whoever has not
    played. The `tiebreaks` follow. In points and tie-breaks, a walkover is a win to love by the
    sets and games in `walkover`: by default, those that winners in this table most often have.

    >>> evening = [LeagueMatch(("Ann", "Bea"), ("Cat", "Dee"), games=(15, 9))]
    >>> [(row.place, row.name, row.points) for row in league_table(evening, points="games")]
    [(1, 'Ann', 15), (1, 'Bea', 15), (3, 'Cat', 9), (3, 'Dee', 9)]
    """
    matches, scheme = list(matches), as_points(points)
    records = _records(matches, entrants)
    sets, games = walkover or _usual_win(matches)
    awarded = [
        each._replace(sets=(sets, 0), games=(games, 0)) if each.outcome == "walkover" else each
        for each in matches
    ]
    counted = records if awarded == matches else _records(awarded, records)
    earned = {name: points_earned(scheme, record) for name, record in counted.items()}
    order = _Order(awarded, counted, earned, as_tiebreaks(tiebreaks))
    table: list[Standing] = []
    for level in order.levels(sorted(records)):
        place = len(table) + 1
        for name in level:
            record = (records[name][field] for field in Standing._fields[3:])
            table.append(Standing(place, name, earned[name], *record))
    return table


def _usual_win(matches: Sequence[LeagueMatch]) -> tuple[int, int]:
    wins = Counter((each.sets[0], each.games[0]) for each in matches if each.outcome == "won")
    wins.pop((0, 0), None)
    return min(wins, key=lambda win: (-wins[win], win), default=_STRAIGHT_SETS)


def _records(matches: Iterable[LeagueMatch], entrants: Iterable[str]) -> dict[str, Counter[str]]:
    records = defaultdict[str, Counter[str]](Counter, {name: Counter() for name in entrants})
    margins = Counter[tuple[str, tuple[str, ...], Hashable]]()
    for match in matches:
        sides = match.winners, match.losers
        for own, other in ((0, 1), (1, 0)):
            counts = _COUNTED[match.outcome][own]
            for name in sides[own]:
                record = records[name]
                for field in counts:
                    record[field] += 1
                record["sets_won"] += match.sets[own]
                record["sets_lost"] += match.sets[other]
                record["games_won"] += match.games[own]
                record["games_lost"] += match.games[other]
                margins[name, sides[other], match.tie] += ("won" in counts) - ("lost" in counts)
    for (name, _, _), margin in margins.items():
        records[name]["ties_won" if margin > 0 else "ties_lost" if margin else "ties_drawn"] += 1
    return dict(records)


_WIN, _DRAW = ("played", "turned_up", "won"), ("played", "turned_up", "drawn")
_COUNTED: dict[Outcome, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "won": (_WIN, ("played", "turned_up", "lost", "lost_on_court")),
    "drawn": (_DRAW, _DRAW),
    "walkover": (_WIN, ("played", "lost", "conceded")),
    "unfinished": ((), ()),
}


class _Order:
    """Whenever a rule separates some of those level, the rules begin again for the rest."""

    def __init__(
        self,
        matches: Sequence[LeagueMatch],
        records: Mapping[str, Counter[str]],
        points: Mapping[str, float],
        tiebreaks: Sequence[str],
    ) -> None:
        self.records, self.tiebreaks = records, tiebreaks
        self.first = {
            name: (points[name], -record["conceded"], record["played"] > 0)
            for name, record in records.items()
        }
        self.meetings = defaultdict[tuple[str, str], list[LeagueMatch]](list)
        for match in matches:
            for sides in product(match.winners, match.losers):
                self.meetings[sides].append(match)

    def levels(self, names: list[str]) -> Iterator[list[str]]:
        """Groups of those who share a place, from the top."""
        for values in self._measures(names) if len(names) > 1 else ():
            if len({values[name] for name in names}) > 1:
                ranked = sorted(names, key=values.__getitem__, reverse=True)
                for _, level in groupby(ranked, values.__getitem__):
                    yield from self.levels(list(level))
                return
        yield names

    def _measures(self, names: list[str]) -> Iterator[Mapping[str, tuple[float, ...]]]:
        yield self.first
        for rule in self.tiebreaks:
            records = self._between(names) if rule in AMONG_THE_LEVEL else self.records
            yield {name: (TIEBREAKS[rule](records[name]),) for name in names}

    def _between(self, names: list[str]) -> Mapping[str, Counter[str]]:
        """Records in their matches with each other: blank, unless they have all met."""
        met, pairs = self.meetings, list(permutations(names, 2))
        if not all((a, b) in met or (b, a) in met for a, b in pairs):
            pairs = []
        between = [
            match._replace(winners=(a,), losers=(b,))
            for a, b in pairs
            for match in met.get((a, b), ())
        ]
        return _records(between, names)
