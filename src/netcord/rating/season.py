"""`rate`: a period's matches to a table of z, Melo and Melog."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from netcord.charting.figure import Figure
from netcord.errors import NetcordError
from netcord.matches.period import DateLike, select_period
from netcord.matches.schema import DECIDED
from netcord.matches.table import Matches
from netcord.rating.charts import leaders
from netcord.rating.melo import Group, fit_groups
from netcord.rating.rules import (
    Rules,
    as_padding,
    counted_matches,
    default_dummy_games,
    default_event_floor,
)
from netcord.results import Result
from netcord.tennis.surfaces import as_surface
from netcord.wording import setting

Measure = Literal["melo", "melog", "z"]
_MAIN_COLUMNS = (
    *("rank", "player", "events", "games_won", "games_lost", "z", "melo", "melog"),
    *("melo_low", "melo_high", "rank_low", "rank_high", "group"),
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Ratings(Result):
    """A period's ratings. The two frames have the same players in the same order."""

    table: pl.DataFrame
    """rank, player, events, games_won, games_lost, z, melo, melog, then the 90% intervals
    melo_low, melo_high, rank_low and rank_high, and `group` if some players never meet."""
    details: pl.DataFrame
    """key, player, matches_won, matches_lost, padding_losses, baseline_share, draw_strength."""
    matches: Matches
    """The matches that counted."""
    rules: Rules
    groups: list[Group]
    """The fits behind the table, one for each value of `group`."""

    def figures(self) -> list[Figure | None]:
        return [leaders(self.table)]


def rate(
    matches: Matches,
    *,
    season: int | None = None,
    start: DateLike | None = None,
    end: DateLike | None = None,
    surface: str | None = None,
    by: Measure = "melo",
    levels: Iterable[str] | str | None = None,
    event_floor: int | None = None,
    padding: tuple[int, int] | str = (7, 13),
    dummy_games: float | None = None,
    baseline: int | None = None,
    intervals: bool = True,
) -> Ratings:
    """Rate every player on games won and lost in a season, between dates, or in the last 52 weeks.

    Args:
        by: the measure to rank by. Rank intervals are given for Melo only.
        levels: the levels that count, such as "tour,challenger". By default main draws of the
            tour, Challengers, the larger women's ITF events and the team cup's top group.
        event_floor: a player gets one `padding` loss for each event short of this. By default 10,
            scaled to the period and surface, and 0 for a club.
        dummy_games: games won, and as many lost, against an average dummy. By default 3 where the
            data do not suit padding, and otherwise none unless a rating would be 0 or infinite.
        baseline: the rank that Melog measures against. By default 75, or the median of a field
            of fewer than 150.
        intervals: False leaves the intervals out, which is several times faster.
    """
    if by not in ("melo", "melog", "z"):
        raise NetcordError(f"Cannot rank by {by!r}: choose from melo, melog, z.")
    period = select_period(matches, season=season, start=start, end=end)
    title = f"Ratings, {matches.label}, {period.label}"
    table = every_surface = counted_matches(period.matches.table, levels)
    if surface is not None:
        surface = as_surface(surface)
        table, title = table.filter(pl.col("surface") == surface), f"{title}, on {surface}"
        if not table.height:
            raise NetcordError(f"No matches in {period.label} are known to be on {surface}.")

    usual_floor = default_event_floor(period, table.height / every_surface.height)
    event_floor = usual_floor if event_floor is None else event_floor
    rules = Rules(event_floor, as_padding(padding), dummy_games, baseline)
    if dummy_games is None:
        rules = replace(rules, dummy_games=default_dummy_games(usual_floor, event_floor))
    groups = fit_groups(table, rules, matches.players["player"])
    if baseline is not None and baseline > len(groups[0].keys):
        raise NetcordError(f"The baseline is rank {baseline}, of {len(groups[0].keys)} players.")

    players = pl.concat(
        _group_table(group, rules, intervals).with_columns(group=pl.lit(number, pl.Int64))
        for number, group in enumerate(groups, 1)
    )
    players = _ranked(players.with_columns(matches.players["player"].gather(players["key"])), by)
    if len(groups) == 1:
        players = players.drop("group")
    notes = _notes(table, groups, rules)
    by_default = (season, start, end) == (None, None, None)
    if by_default and matches.tour == "club" and len(period.matches) < len(matches):
        notes += (
            f"{len(matches) - len(period.matches):,} of {len(matches):,} matches are not dated "
            "in these last 52 weeks. "
            f"{setting('start')} or {setting('season')} chooses other dates.",
        )
    return Ratings(
        title=title,
        notes=notes,
        inputs=matches.inputs,
        table=players.select(name for name in _MAIN_COLUMNS if name in players.columns),
        details=_details(players, table),
        matches=replace(matches, table=table),
        rules=rules,
        groups=groups,
    )


def _group_table(group: Group, rules: Rules, intervals: bool) -> pl.DataFrame:
    won, lost = group.record()
    melog, baseline_share = group.melog(rules.baseline_rank(len(group.keys)))
    return pl.DataFrame(
        {
            "key": group.keys.astype(np.uint32),
            "events": group.events,
            "games_won": won.astype(np.int64),
            "games_lost": lost.astype(np.int64),
            "z": (won - lost) / np.sqrt(won + lost),
            "melo": np.exp(group.log_melo),
            "melog": melog,
            "padding_losses": np.maximum(rules.event_floor - group.events, 0),
            "baseline_share": baseline_share,
            "draw_strength": group.draw_strength(),
            **(vars(group.errors.intervals()) if intervals else {}),
        }
    )


def _ranked(players: pl.DataFrame, by: Measure) -> pl.DataFrame:
    # Rounding lets players with the same record share a rank.
    rank = pl.col(by).round(8).rank("min", descending=True).over("group").cast(pl.Int64)
    players = players.with_columns(rank=rank).sort("group", "rank", "player")
    if by != "melo" or "rank_low" not in players.columns:
        return players.drop("rank_low", "rank_high", strict=False)
    return players.with_columns(
        rank_low=pl.min_horizontal("rank_low", "rank"),
        rank_high=pl.max_horizontal("rank_high", "rank"),
    )


def _details(players: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    decided = table.select("winner_key", "loser_key", "outcome").filter(DECIDED)
    keys = players["key"].to_numpy()
    won, lost = (
        np.bincount(decided[side].to_numpy(), minlength=keys.max() + 1)[keys]
        for side in ("winner_key", "loser_key")
    )
    return players.select(
        "key",
        "player",
        pl.Series("matches_won", won),
        pl.Series("matches_lost", lost),
        *("padding_losses", "baseline_share", "draw_strength"),
    )


def _notes(table: pl.DataFrame, groups: list[Group], rules: Rules) -> tuple[str, ...]:
    notes = [f"{table.height:,} matches and {sum(len(g.keys) for g in groups):,} players."]
    if any(len(group.padding.won) for group in groups):
        won, lost = rules.padding
        notes[0] += (
            f" A player with under {rules.event_floor} events is given a {won}–{lost} loss for "
            "each one missing."
        )
    if games := max(group.dummy.won.max(initial=0) for group in groups):
        notes[0] += (
            f" To steady short records, everyone is given a {games:g}–{games:g} tie with an "
            "average player."
        )
    if len(groups) > 1:
        notes.append(f"{len(groups):,} groups never meet, so each is rated and ranked on its own.")
    return tuple(notes)
