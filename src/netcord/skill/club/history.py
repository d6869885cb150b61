"""Each member's skill before and after each batch of matches."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from netcord.methods.kalman import Floats
from netcord.skill.club.inputs import Inputs
from netcord.skill.club.members import Members
from netcord.tennis.surfaces import NO_SURFACE

PLAYER_DAY = 2**32 * pl.col("key").cast(pl.Int64) + pl.col("date").to_physical()
"""A key and a date as one number, which sorts by key and then by date."""


class History:
    """Stores the skills of each batch's players as the filter passes."""

    def __init__(self, inputs: Inputs, surface: int = NO_SURFACE) -> None:
        self._inputs, self._surface = inputs, surface
        self.before = np.empty((3, len(inputs.keys), 2))
        """By match and side: the level, the skill on the match's surface, and its variance."""
        self._after = np.empty((2, *inputs.keys.shape))
        self._origin = np.empty(len(inputs.keys))

    def note_before(self, members: Members, batch: slice) -> None:
        keys, surface = self._inputs.keys[batch], self._inputs.surface[batch]
        sides = keys.reshape(2 * len(keys), -1).astype(np.intp)
        skill, variance = members.moments(members.skills(sides, surface.repeat(2)))
        level = skill if surface.min() == NO_SURFACE else members.moments(members.skills(sides))[0]
        self.before[:, batch] = np.reshape([level, skill, variance], (3, -1, 2))

    def note_after(self, members: Members, batch: slice) -> None:
        keys = self._inputs.keys[batch]
        players = members.skills(keys.reshape(-1, 1).astype(np.intp), self._surface)
        self._after[:, batch] = members.moments(players).reshape(2, *keys.shape)
        self._origin[batch] = members.origin

    def state(self) -> dict[str, Floats]:
        return {"before": self.before, "_after": self._after, "_origin": self._origin}

    def restore(self, state: Mapping[str, Floats]) -> None:
        vars(self).update(state)

    def frame(self, dates: pl.Series, *, all_entries: bool = False) -> pl.DataFrame:
        """key, date, skill, variance and `Members.origin` after each match, in playing order.

        Walkovers and the like are left out, unless `all_entries` are asked for.
        """
        keys, seats = self._inputs.keys.ravel(), self._inputs.keys.shape[1]
        skill, variance = self._after.reshape(2, -1)
        dates = dates.gather(self._inputs.rows.repeat(seats))
        steps = pl.DataFrame({"key": keys, "date": dates, "skill": skill, "variance": variance})
        steps = steps.with_columns(origin=self._origin.repeat(seats))
        return steps.filter(self._inputs.informative.repeat(seats) | all_entries)


def last_of_each_day(history: pl.DataFrame) -> pl.DataFrame:
    """The rows that end a player's day, by key and date. Undated matches come before all days."""
    dated = history.with_columns(pl.col("date").fill_null(pl.date(1, 1, 1)))
    # On millions of rows, one sort is quicker than `unique` and a sort.
    ordered = dated.sort(PLAYER_DAY, maintain_order=True)
    return ordered.filter(PLAYER_DAY.ne_missing(PLAYER_DAY.shift(-1)))
