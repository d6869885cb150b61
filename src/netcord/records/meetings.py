"""`h2h`: what has happened between two players, and what would today."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import polars as pl

from netcord.charting.figure import Figure
from netcord.description import Column, Description, Fact, Section, Table, player, text
from netcord.description.terms import TERMS
from netcord.matches.arguments import Opponent, PlayerName
from netcord.matches.match_columns import meetings_table
from netcord.matches.names import side_name
from netcord.matches.record import record
from netcord.matches.schema import DECIDED
from netcord.matches.selection import ALL, Selected, Selection, Side
from netcord.matches.table import Matches
from netcord.options import Hint
from netcord.questions import question
from netcord.rating import career_charts, careers
from netcord.rating.meetings import as_meetings
from netcord.records.breakdowns import for_reading, side_by_side
from netcord.records.career_span import career_title, span_words
from netcord.records.charts import rivalry_chart
from netcord.records.listing import named_matches
from netcord.records.side_results import (
    career_curves,
    record_and_expected,
    record_by,
    record_by_level,
    require_played,
    results_of,
    split_table,
)
from netcord.results import Result
from netcord.statistics.groupings import with_names
from netcord.statistics.terms import PLAYED
from netcord.tennis.levels import MAIN_TOUR_LEVELS, OFFICIAL
from netcord.wording import chance, count

_FROM_A = {"won": "wins_a", "lost": "wins_b", "expected": "expected_a"}
# One stray event on carpet does not make it a surface of the tour.
_LEAST_SHARE = 0.03
_UNLIKELY = 0.05


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class HeadToHead(Result):
    table: pl.DataFrame
    """Every meeting, as in `list_matches`, then a_won and A's chance beforehand, p_a.
    A drawn or unfinished one has no winner or loser, and its score is from A's side."""
    record: pl.DataFrame
    """One row: player_a, player_b, wins_a, wins_b, drawn, expected_a (A's wins by the forecasts)
    and p_luck, the chance of a record at least so far from that if the forecasts were right."""
    by_surface: pl.DataFrame
    """surface, wins_a, wins_b, drawn and expected_a; and likewise `by_level`."""
    by_level: pl.DataFrame
    common_opponents: pl.DataFrame
    """opponent, won_a, lost_a, won_b and lost_b: those whom both met most come first."""
    today: pl.DataFrame
    """surface (null for any), format and p_a, from all results up to the cut-off."""
    curves: pl.DataFrame
    """Both careers, as in `curves`."""
    statistics: pl.DataFrame
    """statistic, a and b: each side's figures in these meetings."""
    span: str
    """Which of their meetings these are, as in "since 2017". Empty if they are all."""

    @property
    def probability(self) -> float | None:
        """A's chance today. None for two doubles players, whose partners are unknown."""
        return self.today["p_a"][0] if self.today.height else None

    def describe(self) -> Description:
        a, b = self.record.row(0)[:2]
        wins = [Column(a, "{wins_a}", strong=True), Column(b, "{wins_b}", strong=True)]
        wins.append(Column(f"Expected for {a}", "{expected_a:.1f}", detail=True))
        splits = [split_table(each, *wins) for each in (self.by_surface, self.by_level)]
        note = "Scores are the winner’s."
        note += f" With no winner, they are {a}’s." * self.table["winner"].has_nulls()
        before = Column(f"Chance of {a}", "{p_a:chance}", detail=True)
        records = Column(a, "{won_a}–{lost_a}"), Column(b, "{won_b}–{lost_b}")
        columns = [player("Opponent", "opponent"), *records]
        common = Table(
            "opponents", "Against common opponents", self.common_opponents, columns, top=10
        )
        forecasts = [
            Fact(f"Forecast on {on or 'any surface'}", chance(p_a), f"that {a} wins next, {rules}")
            for on, rules, p_a in self.today.rows()
        ]
        return Description(
            self._standing(),
            [
                Section("rivalry", "The rivalry", splits, figures=self._charts),
                Section("statistics", "", [self._statistics(a, b)]),
                Section("meetings", "", [meetings_table(self.table, before, note=note)]),
                Section("opponents", "", [common]),
            ],
            summary=self._against_forecasts(),
            facts=forecasts,
            terms={term: TERMS[term] for term in ("Melo", "Lead", "Chance")},
            sheets=self.tables(),
        )

    def _statistics(self, a: str, b: str) -> Table:
        columns = [text("Statistic", "statistic"), Column(a, "{a}"), Column(b, "{b}")]
        note = "Each is over the meetings in which it is known."
        shown = for_reading(self.statistics, "a", "b")
        title = "In their meetings"
        return Table("statistics", title, self.statistics, columns, note, fixed=True, shown=shown)

    def _standing(self) -> str:
        """As in "Nadal leads Federer 24–16", or "Federer leads Nadal 5–1 since 2017"."""
        a, b, wins_a, wins_b = self.record.row(0)[:4]
        span = f" {self.span}".rstrip()
        if self.table.is_empty():
            return f"The results{span} have no match between {a} and {b}"
        if wins_a == wins_b:
            level = f"are level at {wins_a}–{wins_b}" if wins_a else "have no win over each other"
            return f"{a} and {b} {level}{span}"
        leader, other = (a, b) if wins_a > wins_b else (b, a)
        return f"{leader} leads {other} {max(wins_a, wins_b)}–{min(wins_a, wins_b)}{span}"

    def _against_forecasts(self) -> str:
        total = self.record.row(0, named=True)
        if not (played := total["wins_a"] + total["wins_b"]):
            return ""
        gap = "more than" if total["p_luck"] < _UNLIKELY else "no more than"
        return (
            f"The forecasts before each match expected {total['player_a']} to win "
            f"{total['expected_a']:.1f} of the {played}. "
            f"The difference is {gap} luck would explain."
        )

    def _charts(self) -> list[Figure | None]:
        careers_of_both = career_charts.career_figures(self.curves, careers.peaks(self.curves))[:1]
        return [rivalry_chart(self.table, *self.record.row(0)[:2]), *careers_of_both]


@question
def h2h(
    matches: Matches,
    a: PlayerName,
    b: Opponent,
    *,
    among: Annotated[Selection, Hint(without=("player", "against"), by_side=True)] = ALL,
) -> HeadToHead:
    """Two players' or pairs' meetings, by default at every level and in all of the data.

    Walkovers are shown and not counted. Filters about one side, such as the age, are about A.

    >>> rivalry = netcord.h2h(netcord.demo(), "Castroni", "Sorrani")
    >>> rivalry.record.columns[:4]
    ['player_a', 'player_b', 'wins_a', 'wins_b']
    """
    selected = replace(among, player=a, against=b).apply(matches)
    first, second = selected.sides
    for side in selected.sides:
        require_played(selected, selected.period.matches, side)
    results = results_of(selected)
    names = pl.DataFrame({"player_a": [side_name(first)], "player_b": [side_name(second)]})
    total = results.select(record_and_expected()).rename(_FROM_A)
    today, cautions = _today(selected)
    return HeadToHead(
        title=career_title(selected),
        notes=(*selected.notes, *_notes(results), *cautions),
        table=as_meetings(
            named_matches(selected.played), selected.played, first[0].key
        ).with_columns(
            a_won=results.select(pl.when(DECIDED).then("won")).to_series(), p_a=results["chance"]
        ),
        record=names.hstack(total).with_columns(p_luck=_luck(results)),
        by_surface=record_by(results, pl.col("surface")).rename(_FROM_A),
        by_level=record_by_level(results).rename(_FROM_A),
        common_opponents=_common_opponents(selected),
        today=today,
        statistics=side_by_side(selected),
        span=span_words(selected),
        curves=career_curves(selected, selected.keys),
    )


def _luck(results: pl.DataFrame) -> float:
    """A two-sided tail of the Poisson binomial distribution of A's wins."""
    decided, wins = results.filter(DECIDED), np.ones(1)
    for p_win in decided["chance"]:
        wins = np.convolve(wins, [1 - p_win, p_win])
    gaps = np.abs(np.arange(len(wins)) - float(decided["chance"].sum()))
    return min(float(wins[gaps >= gaps[int(decided["won"].sum())] - 1e-9].sum()), 1.0)


def _common_opponents(selected: Selected) -> pl.DataFrame:
    def records(side: Side, letter: str) -> pl.DataFrame:
        rows = selected.for_sides(side).appearances("outcome").filter(PLAYED)
        rows = with_names(rows.drop("match"), selected.period.matches)
        won, _, lost = record()
        return rows.group_by("opponent").agg(
            won.alias(f"won_{letter}"), lost.alias(f"lost_{letter}")
        )

    a, b = map(records, selected.sides, "ab")
    fewer = pl.min_horizontal(pl.col(f"won_{each}") + pl.col(f"lost_{each}") for each in "ab")
    return a.join(b, "opponent").sort(-fewer, "opponent")


def _today(selected: Selected) -> tuple[pl.DataFrame, list[str]]:
    """A's chances on the surfaces of the last 52 weeks, and what a reader should know of them."""
    schema = pl.Schema({"surface": pl.String, "format": pl.String, "p_a": pl.Float64})
    if any(len(side) != 1 + selected.known.is_doubles for side in selected.sides):
        return schema.to_frame(), []

    from netcord.forecast.fitting import Fit

    fit, surface = Fit(selected.known), selected.selection.surface
    (a, b), rules = fit.keys(selected.sides), fit.matches.usual_format
    last_year = ALL.apply(selected.known, last_52_weeks=True, usual_levels=MAIN_TOUR_LEVELS)
    latest = last_year.matches.table["surface"].drop_nulls()
    usual = latest.value_counts(normalize=True).filter(pl.col("proportion") >= _LEAST_SHARE)
    rows = [
        (each, str(rules), fit.win_chances([a], [b], each, rules).item())
        for each in ([surface] if surface else [None, *usual["surface"].sort()])
    ]
    notes = [*fit.absence_notes([a, b]), *fit.unlinked_note(a, b)]
    return pl.DataFrame(rows, schema, orient="row"), notes


def _notes(results: pl.DataFrame) -> list[str]:
    notes = []
    if walkovers := results.filter(outcome="walkover").height:
        notes.append(f"Shown and not counted: {count(walkovers, 'walkover')}.")
    if lower := results.filter(DECIDED, ~OFFICIAL, pl.col("level") != "club").height:
        notes.append(
            f"This counts {count(lower, 'meeting')} in qualifying or below tour level, which the "
            "tour's own record may leave out."
        )
    return notes
