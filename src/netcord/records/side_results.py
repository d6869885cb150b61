"""One player's or pair's matches from their own side, with what was forecast for each."""

from collections.abc import Iterable

import polars as pl

from netcord.description import Column, Table, text
from netcord.errors import NetcordError
from netcord.matches.names import side_name
from netcord.matches.seasons import name_seasons
from netcord.matches.selection import Selected, Side, between
from netcord.matches.table import Matches
from netcord.rating.careers import curves_of
from netcord.statistics.definitions import STATISTICS
from netcord.statistics.groupings import LEVEL, with_names
from netcord.statistics.rows import rows_for
from netcord.statistics.statistic import Statistic
from netcord.wording import capital

_FACTS = ("played_by", "season", "surface", "level", "qualifying", "opponent_rank")
_NO_CURVES = {"player": str, "date": pl.Date, "matches": int} | dict.fromkeys(
    ("lead", "lead_low", "lead_high"), float
)


def results_of(
    selected: Selected, statistics: Iterable[Statistic] = (), *more: str
) -> pl.DataFrame:
    """The named side's appearances in playing order, with names, the `chance` and `opponent_skill`
    beforehand, and whatever else is asked for."""
    rows = rows_for(selected, statistics, *_FACTS, "chance", "opponent_skill", *more)
    rows = with_names(rows.sort("match"), selected.period.matches)
    return rows.with_columns(pl.col("event", "score").cast(pl.String))


def record_and_expected(where: pl.Expr | None = None) -> list[pl.Expr]:
    """won, lost, drawn and expected: the wins that the forecasts add up to."""
    names = {"won": "wins", "lost": "losses", "drawn": "draws", "expected": "expected_wins"}
    return [STATISTICS[each].total(where).fill_null(0).alias(name) for name, each in names.items()]


def record_by(results: pl.DataFrame, group: pl.Expr) -> pl.DataFrame:
    """The record for each value of `group`, then for "unknown". Empty if no value is known."""
    name = group.meta.output_name()
    records = results.group_by(group).agg(record_and_expected()).sort(name, nulls_last=True)
    records = records.filter(pl.sum_horizontal("won", "lost", "drawn") > 0)
    records = records if records[name].count() else records.clear()
    return records.with_columns(pl.col(name).cast(pl.String).fill_null("unknown"))


def record_by_level(results: pl.DataFrame) -> pl.DataFrame:
    return record_by(results, LEVEL)


def split_table(records: pl.DataFrame, *columns: Column) -> Table:
    """A frame of `record_by` for a reader. A single level would only repeat the total."""
    name = records.columns[0]
    label = Column(capital(name), "{:level}" if name == "level" else "{:words}", "text", field=name)
    label = text("Partner", name, "player") if name == "partner" else label
    rows = records.clear() if name == "level" and records.height == 1 else records
    # Ranks of 11–50 would read as a record.
    shown = rows.with_columns(pl.col(name).str.replace(r"(\d)–", "$1 to "))
    title = "By the opponent’s strength" if name == "opponent" else f"By {name}"
    return Table(f"by-{name}", title, rows, [label, *columns], top=10, shown=shown)


def career_curves(selected: Selected, keys: list[int]) -> pl.DataFrame:
    """As in `netcord.curves`. Empty if the matches have no dates."""
    try:
        return curves_of(selected, keys)
    except NetcordError:
        return pl.DataFrame(schema=_NO_CURVES)


def require_played(selected: Selected, matches: Matches, side: Side) -> None:
    """Refuse a side that has none of these matches, and say when it did play."""
    if matches.rows_of(side[0].key).filter(between(side)).is_empty():
        seasons = sorted(set(selected.known.table.filter(between(side))["season"].drop_nulls()))
        hint = f"Seasons played: {name_seasons(seasons)}." if seasons else ""
        raise NetcordError(f"{side_name(side)} has no matches here ({selected.scope}).", hint)
