"""`similar`: the players nearest to one player in style."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from netcord.errors import ConvergenceError, NetcordError
from netcord.matches.names import PlayerFinder
from netcord.matches.period import DateLike, as_date
from netcord.matches.table import Matches
from netcord.methods.ridge_logistic import Floats
from netcord.methods.threads import in_threads
from netcord.results import Result
from netcord.style.traits import LEVEL_NOTES, measured_matches, style_sample, styles
from netcord.style.words import ALL_ROUND, TRAITS, marked_traits


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Similar(Result):
    """Players in order of nearness to one player's style."""

    table: pl.DataFrame
    """rank, player, season, matches, distance, shared, then the traits. `distance` is the root
    mean square difference of traits, in standard deviations."""
    profile: pl.DataFrame
    """One row on the player asked about: player, season, style in words, then the traits."""


def similar(
    matches: Matches,
    name: str,
    *,
    season: int | None = None,
    end: DateLike | None = None,
    all_seasons: bool = False,
    keep_level: bool = False,
    min_matches: int = 10,
) -> Similar:
    """Rank a season's regular players by how near their traits are to those of `name`.

    Args:
        name: anyone with serve statistics, a regular or not.
        season: the season in which to take the player. By default the latest in which they have
            `min_matches` matches with statistics.
        all_seasons: search every season, and list each player once, in their nearest.

    The other arguments are those of `styles`.
    """
    period = style_sample(matches, season=season, end=end, min_matches=min_matches).period
    measured = measured_matches(period.known)
    key = PlayerFinder(period.known, period.matches).find(name).key
    player, record = matches.players["player"][key], measured.filter(pl.col("key") == key)
    if record.is_empty():
        raise NetcordError(f"{player} has no matches with serve statistics.")
    if season is None and period.season is not None:
        season = _latest_season(record, period.season, min_matches)

    def fitted(year: int | None) -> pl.DataFrame:
        """A season's regulars or, in the player's own season, the player first and then them."""
        found = styles(
            matches, season=year, end=end, keep_level=keep_level, min_matches=min_matches
        )
        rows = found.players.filter(pl.col("key") != key)
        if year == season:
            own = found.fit.traits([key], keep_level=keep_level)
            rows = pl.concat([own, rows], how="diagonal")
        return rows.with_columns(season=pl.lit(year, pl.Int16))

    def fitted_if_possible(year: int) -> pl.DataFrame | None:
        try:
            return fitted(year)
        except ConvergenceError:
            raise
        except NetcordError:  # Too few regulars have statistics.
            return None

    played = _matches_in(record, player, season)
    own_season = fitted(season)
    profile, candidates = own_season.head(1), [own_season.slice(1)]
    if all_seasons and season is not None:
        years = sorted(set(measured["season"].drop_nulls()) - {season})
        others = in_threads(fitted_if_possible, years, "Measuring seasons")
        candidates += [rows for rows in others if rows is not None]

    traits = profile.select(TRAITS).to_numpy()[0]
    style = ", ".join(marked_traits(traits)) or ALL_ROUND
    notes = [LEVEL_NOTES[bool(keep_level)]]
    if played < min_matches:
        notes.append(f"{player} has statistics for only {played} of the season's matches.")
    title = f"Nearest in style to {player}" + (f" in {season}" if season else "")
    scope = (matches.label, all_seasons and "all seasons", end and f"to {as_date(end)}")
    return Similar(
        title=", ".join([title, *(part for part in scope if part)]),
        notes=tuple(notes),
        inputs=matches.inputs,
        table=_nearest(pl.concat(candidates, how="diagonal"), traits),
        profile=profile.select(
            pl.lit(player).alias("player"), "season", pl.lit(style).alias("style"), *TRAITS
        ),
    )


def _latest_season(record: pl.DataFrame, latest_full: int, min_matches: int) -> int:
    """The player's latest well-measured season or, if there is none, the best measured."""
    year = pl.col("season")
    ranked = record.sort(year <= latest_full, pl.col("matches").clip(upper_bound=min_matches), year)
    return int(ranked["season"][-1])


def _matches_in(record: pl.DataFrame, player: str, season: int | None) -> int:
    played = record if season is None else record.filter(pl.col("season") == season)
    if played.is_empty():
        years = ", ".join(map(str, record["season"]))
        raise NetcordError(f"{player} has no serve statistics in {season}, only in {years}.")
    return int(played["matches"].sum())


def _nearest(candidates: pl.DataFrame, traits: Floats) -> pl.DataFrame:
    distance = np.sqrt(((candidates.select(TRAITS).to_numpy() - traits) ** 2).mean(axis=1))
    table = candidates.with_columns(distance=distance).sort("distance", "player", "season")
    table = table.unique("key", keep="first", maintain_order=True)
    theirs = table.select(TRAITS).to_numpy()
    # Two players share a trait as far as the one who has less of it.
    common = np.where(
        theirs * traits > 0, np.sign(traits) * np.minimum(abs(theirs), abs(traits)), 0
    )
    return table.select(
        pl.int_range(1, pl.len() + 1).alias("rank"),
        *("player", "season", "matches", "distance"),
        pl.Series("shared", [", ".join(marked_traits(row)) for row in common]),
        *TRAITS,
    )
