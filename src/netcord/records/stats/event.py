"""`event`: an event's champions, records, courts and fields through the years."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import polars as pl

from netcord.charting.figure import Figure
from netcord.description import Column, Description, Section, Table, player, text
from netcord.description.terms import TERMS
from netcord.matches.event_dates import DATE_IS
from netcord.matches.match_columns import NO_WINNER
from netcord.matches.schema import SIDES
from netcord.matches.selection import ALL, Selected, Selection
from netcord.matches.table import Matches
from netcord.options import Hint
from netcord.questions import question
from netcord.records.career_span import span_words
from netcord.records.stats.charts import lines
from netcord.results import Result
from netcord.statistics.adjustment import court_speeds
from netcord.statistics.definitions import find_statistics
from netcord.statistics.groupings import with_names
from netcord.statistics.rows import rows_for
from netcord.statistics.totals import totals
from netcord.wording import listed

_RECORD = find_statistics("titles,finals,wins,losses,win_rate,entries")
_STRONGEST = 8
_FIELD = Column("Entrants", "{field:.2f}")
_SPEED = Column("Court speed", "{court_speed:.0f}")
_TERMS = {
    "Entrants": "The entrants’ average lead at the time (a geometric mean).",
    "Best eight": "The same for the eight strongest entrants, which suits draws of unequal size.",
    "Court speed": (
        "How much the courts favoured the server, allowing for who played. The average tour event "
        "of the same season is 100."
    ),
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class EventHistory(Result):
    table: pl.DataFrame
    """A row an edition, the latest first: season, event, date, surface, champion, runner_up, score,
    players, field and best_eight (geometric means of the entrants' leads), court_speed, date_is."""
    records: pl.DataFrame
    """player, titles, finals, wins, losses, win_rate and entries: most titles, then wins, first."""
    span: str
    """As in "at Wimbledon since 1968"."""

    def describe(self) -> Description:
        varied = [name for name in ("event", "surface") if self.table[name].n_unique() > 1]
        editions = [
            text("Season", "season", "brief"),
            *[Column("Date", "{date:date}", "brief")] * self.table["season"].is_duplicated().any(),
            *(text(name.capitalize(), name, detail=True) for name in varied),
            player("Champion", "champion"),
            player("Runner-up", "runner_up"),
            text("Score", "score", "score"),
            Column("Players", "{players}", detail=True),
            replace(_FIELD, detail=True),
            Column("Best eight", "{best_eight:.2f}", detail=True),
            replace(_SPEED, detail=True),
        ]
        records = [player(), *(each.column for each in _RECORD)]
        sections = [
            Section("conditions", figures=self._charts),
            Section("editions", "", [Table("editions", "Finals", self.table, editions)]),
            Section(
                "records", "", [Table("records", "Best records", self.records, records, top=10)]
            ),
        ]
        terms = {term: TERMS[term] for term in ("Melo", "Lead")} | _TERMS
        return Description(self._headline(), sections, terms=terms, sheets=self.tables())

    def _headline(self) -> str:
        measure = "titles" if self.records["titles"].sum() else "wins"
        most = self.records.select(pl.max(measure)).item()
        leaders = self.records.filter(pl.col(measure) == most)["player"].to_list()
        return f"Most {measure} {self.span}: {listed(leaders, most=3)} ({most:,})"

    def _charts(self) -> Iterator[Figure]:
        for column, title in (
            (_FIELD, "Strength of the entrants"),
            (_SPEED, "Speed of the courts"),
        ):
            rows = self.table.drop_nulls(["season", *column.fields])
            if rows["season"].n_unique() > 1:
                rows = rows.with_columns(line=pl.lit(column.heading))
                yield lines(rows, "season", column, title, _TERMS[column.heading])


@question
def event(
    matches: Matches,
    name: Annotated[str, Hint("The event, as in Wimbledon or 'Italian Open'.", names="event")],
    *,
    among: Annotated[Selection, Hint(without=("event", "round", "player", "against"))] = ALL,
) -> EventHistory:
    """An event's finals by year, its best records, and each edition's field and court speed.

    By default it counts main draws at tour level, if the event has any.

    >>> netcord.event(netcord.demo(), "Ravenvale Championships").table.columns[4:7]
    ['champion', 'runner_up', 'score']
    """
    selected = replace(among, event=name).apply(matches, usual_levels="official")
    if among.levels is None and not selected.matches.table["qualifying"].all():
        selected = replace(selected, conditions=(*selected.conditions, ~pl.col("qualifying")))
    rows = rows_for(selected, _RECORD, "lead", "division")
    records = with_names(totals(rows, _RECORD, ["key"]), selected.period.matches)
    records = records.select("player", *(each.name for each in _RECORD)).sort(
        -pl.col("titles").fill_null(0), -pl.col("wins"), "losses", "player"
    )
    table = _editions(selected, rows)
    notes = [*selected.notes]
    if table["field"].count():
        notes.append("Entrants are judged with hindsight: their later results count too.")
    if not table["champion"].count():
        notes.append("No champions are given, as no match is marked as a final.")
    if not table["court_speed"].count():
        notes.append("Court speed cannot be given: it needs serve statistics of singles.")
    return EventHistory(
        title=selected.title("Champions and records"),
        notes=tuple(notes),
        table=table,
        records=records,
        span=span_words(selected),
    )


def _editions(selected: Selected, rows: pl.DataFrame) -> pl.DataFrame:
    matches, lead = selected.matches, pl.col("lead").log()
    winner, loser = map(matches.side_names, SIDES)
    final = pl.col("winner", "loser", "score").filter(pl.col("round") == "F", ~NO_WINNER).last()
    editions = (
        matches.table.with_columns(winner, loser, DATE_IS)
        .group_by("event_key", "division")
        .agg(
            pl.first("season", "event", "date", "surface", "date_is"),
            final,
            measured=pl.col("winner_serve_points").count() > 0,
        )
    )
    fields = (
        rows.sort("match")
        .unique(["event_key", "division", "key"], keep="first", maintain_order=True)
        .group_by("event_key", "division")
        .agg(
            players=pl.len().cast(pl.Int64),
            field=lead.mean().exp(),
            best_eight=lead.drop_nulls().top_k(_STRONGEST).mean().exp(),
        )
    )
    measured = editions.filter("measured", not matches.is_doubles)["season"].unique().sort()
    return (
        editions.join(fields, ["event_key", "division"], "left", nulls_equal=True)
        .join(court_speeds(selected.known, measured), "event_key", "left")
        .with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))
        .with_columns(event=pl.concat_str("event", "division", separator=", ", ignore_nulls=True))
        .sort("date", "event", "event_key", descending=[True, False, False], nulls_last=True)
        .rename({"winner": "champion", "loser": "runner_up"})
        .select(
            *("season", "event", "date", "surface", "champion", "runner_up", "score", "players"),
            *("field", "best_eight", "court_speed", "date_is"),
        )
    )
