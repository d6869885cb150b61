"""`Selection`: which matches a question is about."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Annotated, Any

import polars as pl

from netcord.errors import NetcordError, require_whole
from netcord.matches.arguments import EventName, Opponent, PlayerName, Season, Surface
from netcord.matches.events import EventFinder
from netcord.matches.names import Player, PlayerFinder, side_name
from netcord.matches.period import Period, select_period
from netcord.matches.schema import SIDES
from netcord.matches.seasons import DateLike, as_date, as_season
from netcord.matches.side_filters import (
    HANDS,
    SIDE_FILTERS,
    SITUATIONS,
    Filter,
    Range,
    as_choice,
    as_range,
    exact_age,
)
from netcord.matches.table import OF_EVERY_APPEARANCE, Matches, appearances, require_matches
from netcord.messages import setting
from netcord.options import Hint, Usual
from netcord.spelling import separated
from netcord.tennis.levels import CHOICES, Levels, as_levels, at_levels, choice_of, levels_in_words
from netcord.tennis.rounds import ROUND_WORDS, as_round
from netcord.tennis.surfaces import as_surface
from netcord.wording import day, listed

Side = tuple[Player, ...]
"""A player, or a pair."""

_YOUNGEST_ON_TOUR = 10  # A lower age comes from a namesake's birth date.

# What puts each field in one spelling, so that selections that mean the same are equal.
_SPELLINGS: dict[str, Callable[[Any], object]] = {
    "season": as_season,
    "start": as_date,
    "end": as_date,
    "levels": as_levels,
    "surface": as_surface,
    "event": str,
    "round": lambda typed: ",".join(as_round(each) for each in str(typed).split(",")),
    "nation": lambda typed: ",".join(each.upper() for each in separated(typed)),
    **{name: partial(as_range, name) for name in ("age", "rank", "opponent_rank")},
    "opponent_hand": partial(as_choice, "opponent_hand", choices=HANDS),
    "when": partial(as_choice, "when", choices=SITUATIONS),
}


def _range(meaning: str) -> Hint:
    return Hint(meaning, placeholder="RANGE")


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which matches a question is about.

    Every question about results takes one as `among`, and takes each of its fields as a keyword.
    Those from `nation` on are about one side of a match: the `player`'s, if one is named. Only
    questions that count a player's own results take them.

    >>> clay = netcord.Selection(season=2025, surface="Clay")
    >>> clay == netcord.Selection(season="2025", surface="clay")
    True
    >>> netcord.rate(netcord.demo(), among=clay).title
    'Ratings, simulated tour, 2025, on clay'
    """

    season: Usual[Season] = None
    start: Annotated[DateLike | None, Hint("The first day, as in 2023-04-01.")] = None
    end: Annotated[DateLike | None, Hint("The last day. Nothing played later is used.")] = None
    levels: Annotated[
        Levels | None,
        Hint(
            f"Any of {listed(list(CHOICES), 'or')}. Official is all that the tours count in a "
            "player's record.",
            placeholder="LEVEL,...",
        ),
    ] = None
    surface: Usual[Surface] = None
    event: Usual[EventName | None] = None
    round: Annotated[
        str | None,
        Hint("Rounds, as in QF,SF,F or final; or a club's own round.", placeholder="ROUND,..."),
    ] = None
    best_of: Annotated[int | None, Hint("Matches of this many sets at most: 1, 3 or 5.")] = None
    indoors: Annotated[bool | None, Hint("Indoors or outdoors, where the files say.")] = None
    player: Usual[PlayerName | None] = None
    against: Opponent | None = None
    nation: Annotated[
        str | Iterable[str] | None,
        Hint("The player's nation on the day, as in ESP,ARG.", placeholder="CODE,..."),
    ] = None
    age: Annotated[Range | None, _range("The player's age, as in 23, 18-21, -20 or 35+.")] = None
    rank: Annotated[Range | None, _range("The player's official rank, as in 101+.")] = None
    seeded: Annotated[bool | None, Hint("Whether the player was seeded.")] = None
    qualifier: Annotated[bool | None, Hint("Whether the player came through qualifying.")] = None
    opponent_rank: Annotated[Range | None, _range("The opponent's rank, as in 1-10.")] = None
    opponent_hand: Annotated[str | None, Hint("The opponent's hand.", choices=(*HANDS,))] = None
    when: Annotated[str | None, Hint("How the match went.", choices=(*SITUATIONS,))] = None

    def __post_init__(self) -> None:
        for name, spelling in _SPELLINGS.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, spelling(value))
        if self.best_of is not None:
            require_whole("best_of", self.best_of, 1, 5)
        for name in ("indoors", "seeded", "qualifier"):
            if not isinstance(getattr(self, name), bool | None):
                raise NetcordError(setting(name) + " is True or False.")

    def apply(
        self,
        matches: Matches,
        *,
        last_52_weeks: bool = False,
        usual_levels: Levels | None = None,
        allow_empty: bool = False,
    ) -> "Selected":
        """Find these matches in some data. A pair's name implies the doubles.

        Where no dates are chosen, the period is all of the data, or else their `last_52_weeks`.
        Where no levels are chosen, the `usual_levels` apply, if the selection has any of them.
        """
        require_matches(matches)
        names = [name for name in (self.player, self.against) if name is not None]
        period = select_period(
            matches.implied_by(*names),
            season=self.season,
            start=self.start,
            end=self.end,
            whole=not last_52_weeks,
        )
        filters = list(self._filters(period.matches.table))
        side_filters = [
            make(value, period.matches)
            for name, make in SIDE_FILTERS.items()
            if (value := getattr(self, name)) is not None
        ]
        sides, notes = _find_sides(names, period)
        words = tuple(each.words for each in (*filters, *side_filters))
        conditions = tuple(each.condition for each in filters)
        side_conditions = tuple(each.condition for each in side_filters)
        selected = Selected(self, period, conditions, side_conditions, words, sides, notes)
        if usual_levels and self.levels is None:
            usual = replace(selected, conditions=(*conditions, at_levels(usual_levels)))
            if usual.passes.any():
                return usual
        if filters and not allow_empty and not selected.passes.any():
            raise _nothing_left(period, filters)
        return selected

    def _filters(self, table: pl.DataFrame) -> Iterator[Filter]:
        if self.levels is not None:
            yield Filter(at_levels(self.levels), levels_in_words(self.levels))
        if self.surface is not None:
            yield Filter(pl.col("surface") == self.surface, f"on {self.surface}")
        if self.event is not None:
            found = EventFinder(table).find(self.event)
            place = "in" if "club" in table["level"] else "at"
            yield Filter(found.condition, f"{place} {found.words}")
        if self.round is not None:
            rounds = self.round.split(",")
            rounds_in = pl.col("round", "league_round").cast(pl.String).str.to_uppercase()
            names = listed(
                [f"the {ROUND_WORDS[r]}" if r in ROUND_WORDS else r for r in rounds], "or"
            )
            yield Filter(
                pl.any_horizontal(rounds_in.is_in([*map(str.upper, rounds)])), f"in {names}"
            )
        if self.best_of is not None:
            yield Filter(pl.col("best_of") == self.best_of, f"in best of {self.best_of}")
        if self.indoors is not None:
            words = "indoors" if self.indoors else "outdoors"
            yield Filter(pl.col("indoor") == self.indoors, words)


ALL = Selection()
ForRanking = Annotated[Selection, Hint(without=("against",))]
"""For a question that ranks everyone, and shows the rows of the `player`."""
BySide = Annotated[Selection, Hint(by_side=True)]
"""For a question that also takes the filters about one side, such as `age`."""


@dataclass(frozen=True, eq=False)
class Selected:
    """A selection, as found in some data."""

    selection: Selection
    period: Period
    """Its matches are those of every level, surface, event and round."""
    conditions: tuple[pl.Expr, ...]
    """The filters about matches, which serve for other periods too."""
    side_conditions: tuple[pl.Expr, ...]
    """The filters about one side, over appearances."""
    filters: tuple[str, ...]
    """Those that were asked for, in words, as in "on clay"."""
    sides: tuple[Side, ...]
    """Whom `player` and `against` name, in that order."""
    notes: tuple[str, ...]
    """What those names were taken to mean."""

    @property
    def known(self) -> Matches:
        """Everything played by the cut-off, with no other filter: what models are fitted to."""
        return self.period.known

    @cached_property
    def passes(self) -> pl.Series:
        """Whether each of the period's matches passes the filters about matches."""
        every = pl.all_horizontal(pl.repeat(True, pl.len()), *self.conditions)
        return self.period.matches.table.select(every.fill_null(False)).to_series()

    @cached_property
    def matches(self) -> Matches:
        """The period's matches that pass the filters about matches, whoever played them."""
        matches = self.period.matches
        return matches.filter(*self.conditions) if self.conditions else matches

    @cached_property
    def played(self) -> Matches:
        """The matches of the chosen `appearances`."""
        if self.side_conditions:
            every = pl.int_range(len(self.period.matches), dtype=pl.UInt32, eager=True)
            return self.period.matches.filter(every.is_in(self.appearances()["match"].implode()))
        return self.matches.filter(between(*self.sides)) if self.sides else self.matches

    def appearances(self, *columns: str) -> pl.DataFrame:
        """The rows of `Matches.appearances` that pass every filter. A pair named has one a match.

        `match` is the row of the period's table, and `age` is exact where birth dates are known.
        """
        matches, conditions = self.period.matches, list(self.side_conditions)
        if self.selection.player is not None:
            conditions.append(pl.col("key") == self.sides[0][0].key)
        elif self.sides:
            opponents = pl.col("opponent", "opponent_partner")
            conditions.append(pl.any_horizontal(opponents == self.sides[0][0].key))
        read = {*columns, *(name for each in conditions for name in each.meta.root_names())}
        read |= {"date"} if "age" in read else set()
        # A list of matches may hold singles and doubles together.
        doubles = matches.table["winner_partner_key"].count() > 0
        rows = appearances(
            self._rows, "row", *sorted(read - {*OF_EVERY_APPEARANCE}), doubles=doubles
        )
        rows = rows.drop_nulls("key") if doubles else rows
        if "age" in read:
            age, least = exact_age(matches.players), _YOUNGEST_ON_TOUR * (matches.tour != "club")
            rows = rows.with_columns(pl.when(age >= least).then(age))
        return rows.filter(True, *conditions).drop("match").rename({"row": "match"}).collect()

    @cached_property
    def _rows(self) -> pl.LazyFrame:
        """The rows of `matches` in which the sides named play, with their places as `row`."""
        matches = self.period.matches
        if self.sides:
            own = matches.rows_of(self.sides[0][0].key)
            return own.filter(between(*self.sides), *self.conditions).lazy()
        table = matches.table.with_columns(passes=self.passes)
        return table.lazy().with_row_index("row").filter("passes")

    def for_sides(self, own: Side = (), other: Side = ()) -> "Selected":
        """The same filters for another player and opponent, or for everyone."""
        names = replace(
            self.selection, player=side_name(own) or None, against=side_name(other) or None
        )
        return replace(self, selection=names, sides=tuple(filter(None, [own, other])))

    @property
    def keys(self) -> list[int]:
        """Everyone named."""
        return [player.key for side in self.sides for player in side]

    @property
    def scope(self) -> str:
        """As in "ATP, 2023, on clay"."""
        return ", ".join([self.period.matches.label, self.period.label, *self.filters])

    @property
    def dates(self) -> str:
        """Those that were asked for, as in "in 2019" or "since 1 June 2019". Empty if none were."""
        asked, first = self.selection, self.period.start
        words = [f"in {asked.season}"] if asked.season else []
        if asked.start and first:
            words.append(f"{'from' if asked.end else 'since'} {day(first)}")
        if asked.end:
            words.append(f"{'to' if asked.start else 'up to'} {day(as_date(asked.end))}")
        return " ".join(words)

    def qualified(self, headline: str) -> str:
        """A headline, and then all that was asked for, as in "… on clay in 2019"."""
        return " ".join(filter(None, [headline, *self.filters, self.dates]))

    def title(self, subject: str) -> str:
        """As in "Rafael Nadal: Upsets, ATP, 2023" or "Upsets against Rafael Nadal, ATP, 2023"."""
        if self.selection.against is not None:
            subject += f" against {side_name(self.sides[-1])}"
        if self.selection.player is not None:
            subject = f"{side_name(self.sides[0])}: {subject}"
        return f"{subject}, {self.scope}"

    def rows_of_named(self, table: pl.DataFrame) -> pl.DataFrame:
        """The rows, by `key`, of the players named, or else all. A ranking still rates everyone."""
        if not self.sides:
            return table
        rows = table.filter(pl.col("key").is_in(self.keys))
        for player in (player for side in self.sides for player in side):
            if player.key not in rows["key"]:
                raise NetcordError(f"{player.name} is not in this list ({self.scope}).")
        return rows


def between(side: Side, other: Side = ()) -> pl.Expr:
    """Whether a match has all of `side` on one side of the net, and all of `other` on the other."""

    def on(end: str, players: Side) -> pl.Expr:
        first, second = pl.col(f"{end}_key"), pl.col(f"{end}_partner_key")
        each = ((first == player.key) | second.eq_missing(player.key) for player in players)
        return pl.all_horizontal(True, *each)

    return pl.any_horizontal(on(a, side) & on(b, other) for a, b in (SIDES, SIDES[::-1]))


def _find_sides(names: Sequence[str], period: Period) -> tuple[tuple[Side, ...], tuple[str, ...]]:
    if not names:
        return (), ()
    finder = PlayerFinder(period.known, period.matches)
    sides = tuple(map(finder.find_side, names))
    if len(sides) == 2 and (shared := set(sides[0]) & set(sides[1])):
        raise NetcordError(f"{shared.pop().name} is on both sides.", kind="name")
    return sides, finder.notes


def _nothing_left(period: Period, filters: Sequence[Filter]) -> NetcordError:
    """Name the filters, up to the one that left nothing."""
    before, hint, words = period.matches.table, "", []
    for last in filters:
        words.append(last.words)
        if (after := before.filter(last.condition)).is_empty():
            break
        before = after
    if "level" in last.condition.meta.root_names():
        hint = f" The period has: {', '.join(map(choice_of, before['level'].unique().sort()))}."
    return NetcordError(
        f"No matches of {period.label} are known to be {' and '.join(words)}.{hint}"
    )
