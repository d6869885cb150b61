"""Each side's sets, games or points, which say who won where scores are from the winner's side."""

import polars as pl

from netcord.data.frames import number
from netcord.data.layouts.sheet.cells import is_number
from netcord.data.layouts.sheet.columns import Column, Table, by_distinct, take
from netcord.data.layouts.sheet.facts import by_side
from netcord.data.layouts.sheet.fields import PLACES
from netcord.data.layouts.sheet.outcome.verdicts import Evidence, Unsettled, take_sides
from netcord.data.scores import lead
from netcord.data.scores.rules import read_score


def counted_verdicts(table: Table, evidence: Evidence, score: pl.Series) -> pl.Series | None:
    """The verdicts of counts that show winners on both sides, if the scores do not.

    Raises if they are points, which may as well be a season's as the match's.
    """
    if evidence.scores_take_sides:
        return None
    taken = {each.taken_for: each for each in table.columns}
    if "sets" in taken and take_sides(tally := by_distinct(lead, pl.Int8(), taken["sets"].cells)):
        return tally
    for field in ("sets", "games"):
        if f"{field}_first" in taken:
            verdicts = _greater(*(taken[f"{field}_{place}"] for place in PLACES))
            if field == "games":  # A match may be won with fewer.
                verdicts *= by_distinct(_most_games, pl.Int8(), score)
            if take_sides(verdicts):
                return verdicts
    points = [each for each in table.free("points") if each.has_counts]
    changes = [each for each in table.columns if is_change(each)]
    for pair in filter(None, (by_side(each, evidence.sides) for each in (points, changes))):
        if take_sides(_greater(*pair)) and evidence.leads.count():
            raise Unsettled(*pair)
    return None


def given_counts(table: Table, evidence: Evidence) -> list[pl.Series]:
    """The verdicts of the numbers that the user has given as each side's wins."""
    given = [each for each in table.free("result") if each.given]
    if len(given) == 1 and (side := evidence.sides.of(given[0].meaning)) is not None:
        is_code = {*_numbers(given[0]).drop_nulls()} <= {1, 0, -1}
        if not is_code and (middle := midpoint(given[0])) is not None:
            take(given[0], "result")
            margins = (_numbers(given[0]) - middle) * (1 - 2 * side)
            return [margins.sign().cast(pl.Int8, strict=False).replace(0, None)]
    pair = by_side(given, evidence.sides)
    if not pair or not all(each.mostly(is_number) for each in pair):
        return []
    for column in pair:
        take(column, "result")
    return [_greater(*pair)]


def midpoint(column: Column) -> float | None:
    """What parts a side's wins from its losses: 0 among gains and losses, or else mid-range."""
    values = _numbers(column).drop_nulls().unique().sort()
    if len(values) < 2 or not column.mostly(is_number):
        return None
    return 0.0 if values[0] < 0 < values[-1] else float(values[0] + values[-1]) / 2


def is_change(column: Column) -> bool:
    """A gain or loss of rating."""
    is_rating = column.meaning.topic in ("rating", "points")
    return is_rating and column.mostly(is_number) and any(cell[0] in "-−" for cell in column.sample)


def _numbers(column: Column) -> pl.Series:
    return pl.select(number(pl.lit(column.cells.str.replace("−", "-")), pl.Float64())).to_series()


def _greater(first: Column, second: Column) -> pl.Series:
    one, other = (pl.lit(_numbers(each)) for each in (first, second))
    margin = pl.coalesce(one - other, one, -other)
    return pl.select(margin.sign().cast(pl.Int8, strict=False).replace(0, None)).to_series()


def _most_games(score: str | None) -> int | None:
    read = read_score(score)
    first, second = read.winner_games or 0, read.loser_games or 0
    return (first > second) - (first < second) or None
