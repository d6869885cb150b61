"""`careers`: players' ratings or counts side by side, by date or by age."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import polars as pl

from netcord.charting.figure import Figure
from netcord.description import Column, Description, Section, Table, player
from netcord.description.terms import TERMS
from netcord.errors import NetcordError, require_choice, require_whole
from netcord.matches.event_dates import DATE_IS
from netcord.matches.names import Player, PlayerFinder
from netcord.matches.selection import ALL, Selected, Selection
from netcord.matches.side_filters import DAYS_A_YEAR
from netcord.matches.table import Matches
from netcord.messages import setting
from netcord.options import Hint, Usual
from netcord.questions import question
from netcord.rating.careers import HINDSIGHT, curves_of, filters_without_meaning
from netcord.records.career_span import data_span
from netcord.records.stats.charts import lines
from netcord.records.stats.ranking import StatisticNames
from netcord.results import Result
from netcord.spelling import separated
from netcord.statistics.definitions import find_statistics
from netcord.statistics.rows import rows_for, why_unknown
from netcord.statistics.statistic import Statistic
from netcord.statistics.terms import PLAYED
from netcord.wording import listed

_CURVE = "lead"
_LEAD = Column("Lead over the field", "{lead:.2f}")
_WELL_MEASURED = 0.9
_MOST_PLAYERS, _OLDEST = 100, 120


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SideBySide(Result):
    table: pl.DataFrame
    """A row a player, the best first: player, the date and age at their last match counted, each
    count by then, and their lead then and at its best, if the curve was asked for."""
    progress: pl.DataFrame
    """player, date, age and the running counts, for each date on which a player played."""
    curves: pl.DataFrame
    """player, date, age, lead, lead_low and lead_high, as in `curves`."""
    columns: tuple[Column, ...]
    """The figures compared."""
    by: str
    at: int | None
    span: str
    """What the careers are limited to, as in "on clay since 2017"."""

    def describe(self) -> Description:
        first = self.columns[0]
        figures = [
            f"{name} {cell or 'unknown'}"
            + (f" (only to {int(age)})" if self.at and age < self.at else "")
            for (name, age), cell in zip(
                self.table["player", "age"].rows(), first.cells(self.table), strict=True
            )
        ]
        subject = f"{first.heading} {self.span}".strip() + f" at {self.at}" * bool(self.at)
        columns = [
            player(),
            *self.columns,
            Column("Best lead", "{best_lead:.2f}"),
            Column("Age", "{age:.2f}", detail=True),
            Column("Last match", "{date:date}", "brief", detail=True),
        ]
        table = Table(
            "careers", "At each player’s last match counted", self.table, columns, top=None
        )
        return Description(
            f"{subject}, side by side",
            [Section("careers", "", [table], figures=self._charts, wide=True)],
            summary=f"{listed(figures, most=8)}.",
            terms={term: TERMS[term] for term in ("Melo", "Lead") if _LEAD in self.columns},
            sheets={name: table for name, table in self.tables().items() if table.height},
        )

    def _charts(self) -> Iterator[Figure]:
        for column in self.columns:
            is_curve = column == _LEAD
            rows = self.curves if is_curve else self.progress
            rows = rows.drop_nulls([self.by, *column.fields]).rename({"player": "line"})
            caption = "Bands are 90% intervals." if is_curve else "The running total."
            if rows.height:
                title = f"{column.heading} by {self.by}"
                yield lines(rows, self.by, column, title, caption, steps=not is_curve)


@question
def careers(
    matches: Matches,
    players: Annotated[str | Iterable[str], Hint(placeholder="NAME,...", names="player")],
    *,
    among: Annotated[Selection, Hint(without=("player",), by_side=True)] = ALL,
    statistics: Usual[StatisticNames] = _CURVE,
    by: Usual[Literal["date", "age"] | None] = None,
    at: Annotated[int | None, Hint(placeholder="AGE")] = None,
) -> SideBySide:
    """Several careers side by side: their rating curves, or the running total of any counts.

    Counts are by default of the matches that the tours count in a player's record.

    Args:
        players: the players, as in Sinner,Alcaraz,Nadal.
        statistics: any counts, as in titles,wins, or lead for the rating curve.
        by: what the charts run along. By default the date, or the age if one is given.
        at: follow each career to the end of this age.

    >>> netcord.careers(netcord.demo(), "Castroni,Sorrani", statistics="titles").table.columns
    ['player', 'titles', 'date', 'age', 'date_is']
    """
    along = by or ("date" if at is None else "age")
    require_choice("by", along, ("date", "age"))
    if at is not None:
        require_whole("at", at, 1, _OLDEST)
    asked = [name.lower() for name in separated(statistics)]
    others = [name for name in asked if name != _CURVE]
    counts = find_statistics(others, _CURVE) if others or not asked else []
    _refuse_clashes(among, counts, with_curve=_CURVE in asked)
    if not 0 < len(names := separated(players)) <= _MOST_PLAYERS:
        raise NetcordError(f"Name from 1 to {_MOST_PLAYERS} players.")

    selected = among.apply(matches, usual_levels="official" if counts else None)
    finder = PlayerFinder(selected.known, selected.period.matches)
    chosen = list(dict.fromkeys(map(finder.find, names)))
    rows = rows_for(selected, counts, "date", "played_by", "age")
    for each in counts:
        if not rows.select(each.known.any()).item():
            raise NetcordError(why_unknown(each, rows))
    rows = _careers_until(rows, chosen, at, needs_ages=along == "age" or at is not None)

    running = [
        each.parts()[0].cast(pl.Int64 if each.is_whole_count else pl.Float64).alias(each.name)
        for each in counts
    ]
    progress = rows.select(
        *("player", "date", "age", DATE_IS),
        *(each.cum_sum().forward_fill().over("player") for each in running),
    ).unique(["player", "date"], keep="last", maintain_order=True)
    table = progress.unique("player", keep="last", maintain_order=True)
    curves = _curves(selected, chosen, rows) if _CURVE in asked else table.clear()
    columns = [each.column for each in counts]
    if _CURVE in asked:
        leads = curves.group_by("player").agg(pl.last("lead"), best_lead=pl.max("lead"))
        table = table.join(leads, "player", "left", maintain_order="left")
        columns.insert(asked.index(_CURVE), _LEAD)
    figures = [column.fields[0] for column in columns]
    table = table.sort(figures, descending=True, nulls_last=True, maintain_order=True)

    notes = [*finder.notes, *selected.notes, *[HINDSIGHT] * (_CURVE in asked)]
    if absent := [each.name for each in chosen if each.name not in table["player"]]:
        notes.append(f"No match counts for {listed(absent)}.")
    notes += _unmeasured(rows, counts)
    since = (data_span(selected.known, [each.key]) for each in chosen)
    span = selected.qualified("" if selected.dates else max(since))
    return SideBySide(
        title=selected.title("Careers side by side"),
        notes=tuple(notes),
        table=table.select("player", *figures, pl.exclude("player", *figures)),
        progress=progress if counts else progress.clear(),
        curves=curves,
        columns=tuple(columns),
        by=along,
        at=at,
        span=span,
    )


def _unmeasured(rows: pl.DataFrame, counts: Sequence[Statistic]) -> Iterator[str]:
    """A running total leaves out the matches that lack the figure, which favours later careers."""
    for each in counts:
        shares = rows.filter(PLAYED).group_by("player").agg(known=each.known.mean()).sort("player")
        if few := shares.filter(pl.col("known") < _WELL_MEASURED).rows():
            whose = listed([f"{share:.0%} of {name}’s matches" for name, share in few])
            yield f"The data give {each.heading.lower()} for {whose}."


def _refuse_clashes(among: Selection, counts: Sequence[Statistic], *, with_curve: bool) -> None:
    for each in counts:
        if each.kind != "count":
            raise NetcordError(f"A running total needs a count, and {each.name} is not one.")
    if with_curve and (names := filters_without_meaning(among)):
        raise NetcordError(
            setting(names[0]) + " has no meaning for a rating curve.",
            "Choose a count, as in " + setting("statistics", "titles") + ".",
            kind="usage",
        )


def _careers_until(
    rows: pl.DataFrame, players: Sequence[Player], at: int | None, *, needs_ages: bool
) -> pl.DataFrame:
    """The players' dated appearances by name, a career at a time, up to the end of an age."""
    named = pl.DataFrame(
        [(each.key, each.name) for each in players],
        {"key": pl.UInt32, "player": pl.String},
        orient="row",
    )
    rows = named.join(rows.drop_nulls("date").sort("match"), "key", maintain_order="left_right")
    # A match that gives no age takes it from the player's others.
    years = pl.col("date").cast(pl.Int32) / DAYS_A_YEAR
    usual = years + (pl.col("age") - years).median().over("key")
    rows = rows.with_columns(pl.col("age").fill_null(usual))
    if needs_ages and rows["age"].has_nulls():
        unknown = rows.filter(pl.col("age").is_null())["player"][0]
        raise NetcordError(f"These matches give no age for {unknown}.")
    rows = rows if at is None else rows.filter(pl.col("age") < at + 1)
    if rows.is_empty():
        raise NetcordError("None of these players has a match with a date here.")
    return rows


def _curves(selected: Selected, players: Sequence[Player], rows: pl.DataFrame) -> pl.DataFrame:
    """The points of each curve up to the last of `rows`, with the player's age at each."""
    last = rows.group_by("player", maintain_order=True).agg(
        pl.last("date", "age").name.prefix("last_")
    )
    points = curves_of(selected, [each.key for each in players])
    earlier = (pl.col("last_date") - pl.col("date")).dt.total_days() / DAYS_A_YEAR
    return (
        last.join(points, "player", maintain_order="left_right")
        .filter(earlier >= 0)
        .select("player", "date", (pl.col("last_age") - earlier).alias("age"), "^lead.*$")
    )
