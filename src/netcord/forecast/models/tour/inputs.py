"""A table of matches as the records that the skill filter reads."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcord.matches.schema import FINISHED, INFORMATIVE, SIDES
from netcord.matches.table import Matches
from netcord.skill.batches import batch_starts, in_batches
from netcord.tennis.levels import LEVELS, TEAM_CUPS
from netcord.tennis.surfaces import NO_SURFACE

UNDATED = -(2**30)
TIERS = 3
TOP_TIER, MIDDLE_TIER, LOW_TIER = range(TIERS)

_TIERS = {
    **dict.fromkeys((*TEAM_CUPS, "challenger", "itf_major"), MIDDLE_TIER),
    **dict.fromkeys(("itf", "exhibition"), LOW_TIER),
}
TIER = pl.lit(pl.Series([_TIERS.get(level, TOP_TIER) for level in LEVELS], dtype=pl.UInt8)).gather(
    pl.col("level").to_physical()
)
"""The tier of a match's event: the tour, Challengers and the like, or the smallest events."""
_GAMES = (pl.col("winner_games") + pl.col("loser_games")).fill_null(0)

_SLICE = 32_768  # rows worked out at a time, which bounds memory and suits a processor's cache
_TALLIED = dict.fromkeys(("activity", "home", "familiarity", "head_to_head"), "f4")
_Fields = Mapping[str, tuple[str, pl.Expr]]


class Inputs(NamedTuple):
    """Matches as records. `Tallies.add` fills in the fields that rest on earlier matches."""

    contests: NDArray[np.void]
    """One record for each match, in playing order."""
    entrants: NDArray[np.void]
    """Two records a match: the winner's, then the loser's."""
    rows: NDArray[np.intp]
    """Where each match is in the table."""
    starts: NDArray[np.int64]
    """Where each batch starts, and then where the last ends."""
    tiers: NDArray[np.uint8]
    """The contests' `tier` side by side, which is far quicker to search."""

    def taken(self, places: slice | NDArray[np.intp]) -> "Inputs":
        """Some of the matches, in playing order. A slice shares these records."""
        contests = self.contests[places]
        starts = np.flatnonzero(np.diff(contests["batch"], prepend=0, append=0))
        return Inputs(
            contests, self.entrants[places], self.rows[places], starts, self.tiers[places]
        )


def inputs_of(matches: Matches) -> Inputs:
    table, rows = in_batches(matches.table)
    contest, sides = _contest_fields(), [_entrant_fields(side) for side in SIDES]
    contests = np.zeros(table.height, _layout(contest, **_TALLIED))
    entrants = np.zeros((table.height, 2), _layout(sides[0], repeated="?", preferred="?"))
    for first in range(0, table.height, _SLICE):
        part, to = table.slice(first, _SLICE), slice(first, first + _SLICE)
        _fill(contests[to], part, contest)
        _fill(entrants[to, 0], part, sides[0])
        _fill(entrants[to, 1], part, sides[1])
    return Inputs(contests, entrants, rows, batch_starts(table), contests["tier"].copy())


def _contest_fields() -> _Fields:
    margin = (pl.col("winner_games") - pl.col("loser_games")).fill_null(0).cast(pl.Float32)
    outcome = pl.col("outcome")
    return {
        # Known before the match
        "batch": ("u4", pl.col("batch")),
        "day": ("i4", pl.col("date").to_physical().fill_null(UNDATED)),
        "edition": ("u4", pl.col("event_key") + 1),
        "event": ("u4", pl.col("event").to_physical()),
        "tier": ("u1", (TIER + pl.col("qualifying")).clip(None, LOW_TIER)),  # qualifying: one down
        "minor": ("?", TIER == LOW_TIER),
        "surface": ("u1", pl.col("surface").to_physical().fill_null(NO_SURFACE)),
        "best_of": ("i1", pl.col("best_of")),
        # Known after it
        "played": ("?", INFORMATIVE),
        "completed": ("?", outcome == "completed"),
        "withdrawn": ("?", outcome.is_in(["retired", "walkover"])),
        "finished": ("?", FINISHED),
        "games": ("i2", _GAMES),
        "game_margin": ("f4", margin / _GAMES.clip(1)),
    }


def _entrant_fields(side: str) -> _Fields:
    def own(name: str) -> pl.Expr:
        return pl.col(f"{side}_{name}")

    served = own("serve_points").cast(pl.Float32)
    return {
        # Known before the match; 0 if not known at all
        "key": ("u4", own("key")),
        "age": ("f4", own("age").fill_null(0)),
        "rank": ("i2", own("rank").fill_null(0)),
        "nation": ("u4", (own("nation").to_physical() + 1).fill_null(0)),
        "qualifier": ("?", own("entry").eq_missing("Q") & ~pl.col("qualifying")),
        "wild_card": ("?", own("entry").eq_missing("WC")),
        # Known after it; NaN if not known at all
        "serve_won": ("f4", (own("first_won") + own("second_won")) / served),
        "aces": ("f4", own("aces") / served),
    }


def _layout(fields: _Fields, **others: Any) -> np.dtype[np.void]:
    kinds = {name: kind for name, (kind, _) in fields.items()} | others
    return np.dtype(list(kinds.items()), align=True)


def _fill(records: NDArray[np.void], table: pl.DataFrame, fields: _Fields) -> None:
    for column in table.select(**{name: value for name, (_, value) in fields.items()}):
        records[column.name] = column.to_numpy()
