"""A row as a layout gives it."""

import polars as pl

from netcord.matches.schema import MATCH_SCHEMA, SIDES

# In order of preference, when several have the same match.
SOURCES = ("Sackmann", "TennisMyLife", "tennis-data", "sheet")

_WORKED_OUT = {"event_key", "played_by", "qualifying", "outcome"} | {
    f"{side}_{name}" for side in SIDES for name in ("key", "games", "sets", "tiebreaks")
}
# A row as a layout's reader gives it, before players, events and scores are worked out.
ROW_SCHEMA = pl.Schema(
    {
        **{name: dtype for name, dtype in MATCH_SCHEMA.items() if name not in _WORKED_OUT},
        "source": pl.Enum(SOURCES),
        "stage": pl.Categorical(),  # a sheet's round as written, which may be none of ROUNDS
        "flipped": pl.Boolean(),  # whether the score is written from the loser's side
        "undecided": pl.Boolean(),  # whether the source leaves open who won
        **{f"{side}_{name}": pl.Categorical() for side in SIDES for name in ("name", "hand")},
        **{f"{side}_height": pl.Int16() for side in SIDES},
    }
)
