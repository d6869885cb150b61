"""The table of matches that every analysis starts from."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import polars as pl

from netcord.data.audit import Audit

Tour = Literal["atp", "wta", "club"]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Matches:
    """One tour's singles matches, each once, in playing order.

    `table` has the columns of `MATCH_SCHEMA` and `players` those of `PLAYER_SCHEMA`. Keys and row
    order depend on the matches alone, not on the order of files or rows.
    """

    table: pl.DataFrame
    players: pl.DataFrame
    tour: Tour
    audit: Audit = field(default_factory=Audit)
    inputs: tuple[Path, ...] = ()
    credits: tuple[str, ...] = ()
    """Whom to credit for the data, and on what terms: a line a source."""
    simulated: bool = False

    @property
    def label(self) -> str:
        """What to call the data in a title."""
        if self.simulated:
            return "simulated tour"
        return "club" if self.tour == "club" else self.tour.upper()

    def filter(self, *conditions: pl.Expr) -> "Matches":
        """The matches that meet every condition. Player keys stay as they are."""
        return replace(self, table=self.table.filter(*conditions))

    def __len__(self) -> int:
        return self.table.height

    def __repr__(self) -> str:
        return f"<Matches: {self.label}, {len(self):,} matches, {self.players.height:,} players>"
