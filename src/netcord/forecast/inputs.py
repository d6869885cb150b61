"""A table of matches as the arrays that the skill filter reads."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcord.data.matches import Matches
from netcord.data.schema import LEVELS, SIDES, SURFACES
from netcord.forecast.tallies import earlier_majority, earlier_totals

UNDATED = -(2**30)
NO_SURFACE = len(SURFACES)
TOUR, CHALLENGER, ITF = range(3)
PLAYED, RETIRED, WALKOVER = range(3)

_TIERS = {
    **dict.fromkeys(("team_cup", "team_cup_lower", "challenger", "itf_major"), CHALLENGER),
    **dict.fromkeys(("itf", "exhibition"), ITF),
}
TIER = pl.lit(pl.Series([_TIERS.get(level, TOUR) for level in LEVELS], dtype=pl.Int8)).gather(
    pl.col("level").to_physical()
)
"""The kind of event. Its qualifying counts as the tier below."""
_GAMES = pl.col("winner_games") + pl.col("loser_games")
_GAME_MARGIN = (
    (pl.col("winner_games") - pl.col("loser_games")).cast(pl.Float32) / _GAMES.clip(1)
).fill_null(0)
_LOW, _HIGH = (
    pick("winner_key", "loser_key").cast(pl.Int64)
    for pick in (pl.min_horizontal, pl.max_horizontal)
)
_ORIENTATION = (pl.col("winner_key") < pl.col("loser_key")).cast(pl.Float32) * 2 - 1
_PAIR = _LOW * 2**32 + _HIGH
# What a meeting adds to the record of the player with the lower key.
_MEETING = _ORIENTATION * (_GAME_MARGIN + 0.25) * (pl.col("outcome") == "completed")


class Inputs(NamedTuple):
    """An entry a match. Arrays with two rows have the winner's first."""

    # Known before the match
    batch: NDArray[np.int32]
    day: NDArray[np.int32]
    stage: NDArray[np.int32]  # twice the event's key, plus one in its qualifying
    tier: NDArray[np.int8]
    surface: NDArray[np.int8]
    best_of: NDArray[np.int8]
    key: NDArray[np.int32]
    rank: NDArray[np.int16]  # 0 if unknown
    age: NDArray[np.float32]  # 0 if unknown
    qualified: NDArray[np.bool_]
    # The same, as the winner's less the loser's
    home: NDArray[np.float32]
    familiarity: NDArray[np.float32]
    head_to_head: NDArray[np.float32]
    # Known after it
    ending: NDArray[np.int8]
    games: NDArray[np.int16]  # 0 if unknown
    game_margin: NDArray[np.float32]
    serve_won: NDArray[np.float32]  # NaN if unknown
    ace_margin: NDArray[np.float32]


def inputs_of(matches: Matches) -> Inputs:
    """Everything that the filter needs, none of which depends on its parameters."""
    day, outcome = pl.col("date").to_physical(), pl.col("outcome")
    moment = day * 32 + pl.col("round").to_physical().fill_null(31)
    table = matches.table.with_columns(
        batch=(moment != moment.shift()).fill_null(True).cum_sum().cast(pl.Int32)
    )

    def column(values: pl.Expr, dtype: type[np.generic]) -> NDArray[Any]:
        return np.array(table.select(values).to_series().to_numpy(), dtype)

    def sides(values: pl.Expr, dtype: type[np.generic]) -> NDArray[Any]:
        return np.array([each.to_numpy() for each in table.select(values)], dtype)

    def both(name: str) -> pl.Expr:
        return pl.col(f"{side}_{name}" for side in SIDES)

    served = both("serve_points").cast(pl.Float32)
    aces = sides(both("aces") / served, np.float32)
    serve_won = sides((both("first_won") + both("second_won")) / served, np.float32)
    home, familiarity, head_to_head = _circumstances(table, matches.players)
    return Inputs(
        batch=column(pl.col("batch"), np.int32),
        day=column(day.fill_null(UNDATED), np.int32),
        stage=column(pl.col("event_key") * 2 + pl.col("qualifying"), np.int32),
        tier=column((TIER + pl.col("qualifying")).clip(upper_bound=ITF), np.int8),
        surface=column(pl.col("surface").to_physical().fill_null(NO_SURFACE), np.int8),
        best_of=column(pl.col("best_of"), np.int8),
        key=sides(both("key"), np.int32),
        rank=sides(both("rank").fill_null(0), np.int16),
        age=sides(both("age").fill_null(0), np.float32),
        qualified=sides(both("entry").eq_missing("Q") & ~pl.col("qualifying"), np.bool_),
        home=home,
        familiarity=familiarity,
        head_to_head=head_to_head,
        ending=column(
            (outcome == "retired").cast(pl.Int8) * RETIRED
            + (outcome == "walkover").cast(pl.Int8) * WALKOVER,
            np.int8,
        ),
        games=column(_GAMES.fill_null(0), np.int16),
        game_margin=column(_GAME_MARGIN, np.float32),
        serve_won=serve_won,
        ace_margin=aces[0] - aces[1],
    )


def _circumstances(table: pl.DataFrame, players: pl.DataFrame) -> NDArray[np.float32]:
    """The winner's edge in being at home, in knowing the event, and in past meetings.

    ITF events are left out: they are half of all matches, and seldom keep a name for two years.
    """
    edges = np.zeros((3, table.height), np.float32)
    kept = table.select(TIER != ITF).to_series()
    rows = (
        table.lazy()
        .filter(kept)
        .select(
            "batch",
            *(f"{side}_key" for side in SIDES),
            *((pl.col(f"{side}_entry").eq_missing("WC")) for side in SIDES),
            event=pl.col("event").to_physical().cast(pl.Int32),
            pair=_PAIR,
            meeting=_MEETING,
            orientation=_ORIENTATION,
        )
        .collect()
    )

    def each_side(winner: str, loser: str) -> NDArray[Any]:
        return np.stack([rows[winner].to_numpy(), rows[loser].to_numpy()], axis=1).ravel()

    batch, event = each_side("batch", "batch"), each_side("event", "event")
    key = each_side("winner_key", "loser_key")
    nation = players["nation"].rank("dense").fill_null(0).cast(pl.Int32).to_numpy()[key]
    # Files do not say where an event is held, but its wild cards go mostly to its own nation.
    host = earlier_majority(event, nation * each_side("winner_entry", "loser_entry"), batch)
    at_home = ((nation == host) & (host != 0)).astype(np.float32)
    visit = (event.astype(np.int64) + 1 << 32) + key
    known = np.log1p(earlier_totals(visit, np.ones(len(key), np.float32), batch))
    record = earlier_totals(
        *(rows[name].to_numpy(writable=True) for name in ("pair", "meeting", "batch"))
    )
    where = kept.arg_true().to_numpy().astype(np.intp)
    edges[0, where] = at_home[::2] - at_home[1::2]
    edges[1, where] = known[::2] - known[1::2]
    edges[2, where] = _levelled(record) * rows["orientation"].to_numpy()
    return edges


def head_to_head(
    table: pl.DataFrame, a: NDArray[np.int64], b: NDArray[np.int64]
) -> NDArray[np.float32]:
    """The edge that their meetings in `table` give each of `a` over each of `b`, within ±1."""
    among = pl.col("winner_key", "loser_key").is_in(np.union1d(a, b).clip(0).tolist())
    past = table.lazy().filter(among, TIER != ITF).select(pair=_PAIR, meeting=_MEETING).collect()
    asked = (np.minimum(a, b) << 32) + np.maximum(a, b)
    record = earlier_totals(
        np.concatenate([past["pair"].to_numpy(), np.where(asked > 0, asked, -1)]),
        np.concatenate([past["meeting"].to_numpy(), np.zeros(len(a), np.float32)]),
        np.repeat(np.array([0, 1], np.int32), [past.height, len(a)]),
    )
    return _levelled(record[past.height :]) * np.sign(b - a).astype(np.float32)


def _levelled(record: NDArray[np.float32]) -> NDArray[np.float32]:
    levelled: NDArray[np.float32] = record / np.sqrt(4 + record * record)
    return levelled
