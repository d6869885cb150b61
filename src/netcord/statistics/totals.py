"""Statistics added up by group, with how sure each rate is, and the groups in order."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
import polars as pl

from netcord.methods.features import Floats
from netcord.methods.normal import Z_90
from netcord.statistics.statistic import Statistic
from netcord.statistics.terms import PLAYED

_BUSIEST, _FEWEST_MATCHES, _ALWAYS_ENOUGH = 10, 5, 100
_FEW_ROWS = 20_000


def totals(
    rows: pl.DataFrame,
    statistics: Sequence[Statistic],
    keys: Sequence[str],
    *more: pl.Expr,
    intervals: bool = True,
) -> pl.DataFrame:
    """A row for each group of appearances, in no order, with `matches` and each statistic.

    After a statistic's name, `_matches` counts the matches in which it is known. A rate also has
    `_basis`, the matches that add to its denominator; `_sample`, that denominator; and
    `_low` and `_high`, its 90% interval.
    """
    amounts = _amounts(rows, statistics, keys)
    # Sums of plain columns are far quicker than formulas worked out within each group.
    sums, figures = [pl.sum("matches").cast(pl.Int64)], []
    more_amounts: dict[str, pl.Expr] = {}
    errors: dict[str, pl.Expr] = {}
    for each in statistics:
        parts = [*map(pl.col, _part_names(each))]
        sums += map(each.add_up, parts)
        if amounts[_part_names(each)[0]].has_nulls():
            known = pl.col(f"{each.name}/known")
            if not each.is_rate:
                more_amounts[f"{each.name}/known"] = parts[0].is_not_null()
            more_amounts[f"{each.name}_matches"] = parts[0].is_not_null() & pl.col("matches")
        else:
            known = pl.lit(1)
            figures.append(pl.col("matches").alias(f"{each.name}_matches"))
        figures.append(each.from_sums(parts, known))
        if each.is_rate:
            more_amounts[f"{each.name}_basis"] = parts[len(each.above)] > 0
        if each.is_rate and intervals:
            more_amounts |= _for_variance(each, parts)
            errors |= _interval(each, parts)
    # The quicker engine adds in any order, which would change the last digits of fractions.
    are_whole = not any(dtype.is_float() for name, dtype in amounts.schema.items() if "/" in name)
    return (
        amounts.lazy()
        .with_columns(**more_amounts)
        .group_by(keys)
        .agg(*more, *sums, *map(pl.sum, more_amounts))
        .with_columns(figures)
        .with_columns(_variance(each) for each in statistics if each.is_rate and intervals)
        .with_columns(**errors)
        .drop("^.*/.*$")
        .collect(engine="streaming" if are_whole and amounts.height > _FEW_ROWS else "in-memory")
    )


def basis(statistic: Statistic) -> pl.Expr:
    """How many matches a figure rests on. For a tiebreak rate, those that had a tiebreak."""
    return pl.col(statistic.name + ("_basis" if statistic.is_rate else "_matches"))


def sums_of_rates(
    rows: pl.DataFrame, rates: Sequence[Statistic], keys: Sequence[str]
) -> pl.DataFrame:
    """For groups of one player's appearances, the sums behind some rates. They can be added up."""
    amounts: dict[str, pl.Expr] = {}
    for each in rates:
        parts = each.parts()
        amounts |= dict(zip(_part_names(each), parts, strict=True))
        amounts[f"{each.name}_basis"] = parts[len(each.above)] > 0
    return rows.select(*keys, **amounts).group_by(keys).sum()


def rates_from_sums(sums: pl.DataFrame, rates: Sequence[Statistic]) -> pl.DataFrame:
    """Rows of `sums_of_rates`, with each rate as `totals` gives it."""
    return sums.with_columns(
        each.from_sums([*map(pl.col, _part_names(each))], basis(each)) for each in rates
    )


def ranked(
    table: pl.DataFrame, statistic: Statistic, least: int, *, reverse: bool = False
) -> pl.DataFrame:
    """Rows of `totals` with a `rank`, which is null for a thin record or an unknown value."""
    enough = basis(statistic) >= least
    if statistic.is_rate and table["matches"].max() == 1:
        # Among single matches, a thin record is one cut short, or with few break points.
        sample = pl.col(f"{statistic.name}_sample")
        enough &= sample >= sample.filter(sample > 0).median() / 2
    value = pl.when(enough).then(pl.col(statistic.name).cast(pl.Float64).round(9))
    rank = value.rank("min", descending=statistic.lowest_first == reverse)
    return table.with_columns(rank=rank.cast(pl.Int64))


def usual_minimum(table: pl.DataFrame, statistic: Statistic) -> int:
    """The matches needed for a rank: for a rate, a third of what the busiest have."""
    if not statistic.is_rate:
        return 0
    matches = basis(statistic)
    busiest = int(table.select(matches_of_the_busiest(matches.filter(matches > 0))).item() or 0)
    return enough_beside(busiest, at_most=_ALWAYS_ENOUGH)


def matches_of_the_busiest(matches: pl.Expr) -> pl.Expr:
    return matches.top_k(_BUSIEST).median()


def enough_beside(busiest: int, *, at_most: int) -> int:
    """The matches needed for a place in a list whose busiest players have `busiest`."""
    return min(max(busiest // 3, _FEWEST_MATCHES), busiest, at_most)


def _part_names(statistic: Statistic) -> list[str]:
    """The columns of a statistic's `parts`, as in "aces/0". A slash marks a working column."""
    return [f"{statistic.name}/{at}" for at in range(len(statistic.above + statistic.below))]


def _amounts(
    rows: pl.DataFrame, statistics: Sequence[Statistic], keys: Sequence[str]
) -> pl.DataFrame:
    """The rows with what each adds to `matches`, and to each part of a statistic.

    In a group of several players, a match or a pair's result counts only once.
    """
    once: dict[str, pl.Expr] = {}
    if "key" not in keys:
        once["match"] = pl.struct(*keys, "match").is_first_distinct()
        if rows["partner"].count():
            once["side"] = pl.struct(*keys, "match", "won").is_first_distinct()
    parts = {
        name: part
        for each in statistics
        for name, part in zip(_part_names(each), each.parts(once.get(each.belongs_to)), strict=True)
    }
    played = PLAYED & once["match"] if once else PLAYED
    return rows.lazy().with_columns(matches=played, **parts).collect(engine="in-memory")


def _for_variance(statistic: Statistic, parts: Sequence[pl.Expr]) -> dict[str, pl.Expr]:
    """What each appearance adds to the sums that `_variance` reads."""
    pairs = combinations_with_replacement(range(len(parts)), 2)
    parts = [part.cast(pl.Float64) for part in parts]
    return {f"{statistic.name}/{i}×{j}": parts[i] * parts[j] for i, j in pairs}


def _variance(statistic: Statistic) -> pl.Expr:
    """The variance of a rate's logarithm, by the delta method, with matches as independent."""

    def total(part: object) -> pl.Expr:
        return pl.col(f"{statistic.name}/{part}").cast(pl.Float64)

    signs, units = [1] * len(statistic.above) + [-1] * len(statistic.below), basis(statistic)
    terms = [
        (1 + (i != j)) * signs[i] * signs[j] * total(f"{i}×{j}") / (total(i) * total(j))
        for i, j in combinations_with_replacement(range(len(signs)), 2)
    ]
    variance = pl.sum_horizontal(terms).fill_nan(None).clip(0) * units / (units - 1)
    return pl.when(units > 1).then(variance).alias(f"{statistic.name}/variance")


def _interval(statistic: Statistic, sums: Sequence[pl.Expr]) -> dict[str, pl.Expr]:
    name, sample = statistic.name, sums[len(statistic.above)]
    inputs = [pl.col(name), pl.col(f"{name}/variance"), sample, basis(statistic)]

    # As one polars expression, the formulas took far longer to plan than to work out.
    def end(sign: int, columns: Sequence[pl.Series]) -> pl.Series:
        arrays = (each.cast(pl.Float64).to_numpy() for each in columns)
        with np.errstate(all="ignore"):
            return pl.Series(_interval_end(statistic, sign, *arrays), nan_to_null=True)

    return {
        f"{name}_low": pl.map_batches(inputs, partial(end, -1), pl.Float64),
        f"{name}_high": pl.map_batches(inputs, partial(end, 1), pl.Float64),
        f"{name}_sample": sample.cast(pl.Float64).round().cast(pl.Int64),
    }


def _interval_end(
    statistic: Statistic, sign: int, rate: Floats, variance: Floats, sample: Floats, matches: Floats
) -> Floats:
    student = _student_90(matches - 1)
    if statistic.kind != "share":
        return rate * np.exp(sign * student * np.sqrt(variance))
    # Korn and Graubard's effective sample, which allows for a variance from few matches.
    effective = np.minimum((1 - rate) / (rate * variance) * (Z_90 / student) ** 2, sample)
    trials = np.where((sample > matches) & (effective > 0), effective, sample)
    return _wilson(rate.clip(0, 1), trials, sign)


def _wilson(share: Floats, trials: Floats, sign: int) -> Floats:
    extra = Z_90**2 / trials
    half_width = np.sqrt(extra * (share * (1 - share) + extra / 4))
    end: Floats = (share + extra / 2 + sign * half_width) / (1 + extra)
    return end.clip(0, 1)


def _student_90(freedom: Floats) -> Floats:
    """Student's t for a 90% interval, by the first terms of the Cornish–Fisher expansion."""
    z = Z_90
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
