"""A club's skills with hindsight, from which both its Melo and its career curves are read.

The club filter starts a newcomer from what the division and the organiser's rating say, and learns
from each match once. Its skills are then smoothed backwards from the last day.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from netcord.matches.period import Period
from netcord.matches.table import Matches, appearances
from netcord.methods.graphs import Floats, Indices
from netcord.methods.smoothing import SmoothedWalks
from netcord.rating.uncertainty import PosteriorErrors
from netcord.skill.club.fitting import fit_club, singles_by_day
from netcord.skill.club.history import PLAYER_DAY, last_of_each_day
from netcord.skill.club.inputs import inputs_of
from netcord.skill.club.members import Field
from netcord.skill.club.parameters import ClubParameters
from netcord.tennis.surfaces import surface_code

_ROUNDING = 1e-8  # keeps a variance positive, though the filter rounds it


class ClubHindsight:
    """Each member's skill, in log-odds of winning a game, on each day of play and on the last.

    Errors are measured from the mean recent member, or from the `field` among those members.
    """

    def __init__(
        self, matches: Matches, surface: str | None = None, field: Field | None = None
    ) -> None:
        self.matches, self._surface = matches, surface_code(surface)
        inputs = inputs_of(matches, singles_by_day(matches), by_line=False)
        members, _, history, *_ = fit_club(
            inputs, matches.players.height, ClubParameters(), self._surface, field
        )
        self._members, self._first_day = members, int(inputs.days[0])
        played = history.frame(self._dates(matches.table), all_entries=True)

        # Results after a member's last match still move that member, through the opponents.
        self.keys: Indices = played["key"].unique().sort().to_numpy().astype(np.intp)
        skill, variance = members.moments(members.skills(self.keys[:, None], self._surface))
        last = {"key": self.keys, "date": int(members.day), "skill": skill, "variance": variance}
        last_day = pl.DataFrame(last | {"origin": members.origin}).cast(played.schema)
        steps = last_of_each_day(pl.concat([played, last_day]))
        key, day, skill, variance, origin = (column.to_physical().to_numpy() for column in steps)
        self._steps = steps.select(PLAYER_DAY).to_series().to_numpy()
        self._member = np.searchsorted(self.keys, key)
        self._walks = SmoothedWalks(
            self._member, day * members.daily_drift, skill + origin, variance + _ROUNDING
        )

    def _find(self, played: pl.DataFrame) -> Indices:
        """The step of each key and date. Rows in that order are found several times as fast."""
        return np.searchsorted(self._steps, played.select(PLAYER_DAY).to_series().to_numpy())

    def _dates(self, table: pl.DataFrame) -> pl.Series:
        """As the filter has them: undated matches are of the first day."""
        return table["date"].to_physical().fill_null(self._first_day).cast(pl.Date)


class ClubLevels(ClubHindsight):
    """Each member's mean skill over the `rated` matches of a period, given earlier ones too.

    The filter is given all the `chosen` matches, walkovers too, so that `form` has the same fit.
    """

    def __init__(
        self, period: Period, chosen: pl.DataFrame, rated: pl.DataFrame, surface: str | None
    ) -> None:
        history, parts = period.history, [period.earlier.table, chosen]
        if not period.matches.table["date"].has_nulls():
            parts.append(period.known.table.filter(pl.col("date").is_null()))
        table = pl.concat(parts).sort("date", maintain_order=True)
        super().__init__(replace(history, table=table), surface)
        dated = rated.with_columns(self._dates(rated))
        played = appearances(dated, "date", doubles=history.is_doubles).select("key", "date")
        played = played.sort(PLAYER_DAY)
        key = played["key"].to_numpy()
        weights = np.bincount(self._find(played), 1 / np.bincount(key)[key], len(self._steps))
        self._means = np.array(self._walks.sums(weights.astype(float)))

    def estimate(self, keys: Indices, shares: Floats) -> tuple[Floats, PosteriorErrors]:
        """These members' log ratings and errors, from their mean weighted by `shares`."""
        mean, variance, slope = self._means[:, np.searchsorted(self.keys, keys)]
        joint = self._members.filter.is_joint(keys)
        # Members' errors are linked through their skills on the last day.
        last = self._members.skills(keys[joint, None], self._surface)
        covariance = self._members.filter.covariance(last) * np.outer(slope[joint], slope[joint])
        np.fill_diagonal(covariance, variance[joint])
        log_melo = mean - shares @ mean
        return log_melo, PosteriorErrors(log_melo, shares, variance, joint, covariance)


class ClubCurves(ClubHindsight):
    """Members' skills on days on which they played, in the shape that `Curves` has for a tour."""

    def __init__(self, matches: Matches, key: Indices, day: Indices, field: Field) -> None:
        super().__init__(matches, field=field)
        self._chosen = self._find(pl.DataFrame({"key": key, "date": day}))
        self.effects, self._effect_variances = self._members.surface_effects(self.keys)

    def blend(self, shares: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of each skill plus these shares of its surface constants."""
        steps, member = self._chosen, self._member[self._chosen]
        return (
            self._walks.mean[steps] + (shares * self.effects[member]).sum(axis=1),
            self._walks.variance[steps] + (shares**2 * self._effect_variances[member]).sum(axis=1),
        )
