"""The interface of a skill model: `SkillModel`, and the `Skills` that it fits."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from netcord.errors import NetcordError
from netcord.matches.schema import FINISHED, INFORMATIVE
from netcord.matches.table import Matches
from netcord.skill.club.traits import seat_columns
from netcord.skill.parameters import Parameters
from netcord.skill.ratings import on_scale
from netcord.tennis.formats import Format
from netcord.tennis.levels import MAIN_TOUR_OR_CLUB

QUALIFIER = -2
"""The key of an unnamed qualifier: a typical one for the data. A newcomer's is -1."""
REASONS = ("level", "surface", "form", "layoff")
"""The parts of skill. A model without one of them gives it as zero."""
SCORED = FINISHED & MAIN_TOUR_OR_CLUB
"""The matches whose forecasts count when models are tuned and compared."""

Floats = NDArray[np.float64]
Keys = NDArray[np.int64]
Replay = Callable[[Matches, date | None], "Skills"]
"""`SkillModel.skills` for some of a model's matches, such as those up to a day."""
P = TypeVar("P", bound=Parameters)


class Forecasts(NamedTuple):
    """What was known before each row of the table, in logits. Sides are winner, then loser."""

    logits: Floats
    """Of the winner's chance."""
    parts: Floats
    """By row, side and `REASONS`. They add up to the side's skill."""
    variance: Floats
    """Of the skill, by row and side."""
    serve_sum: Floats
    """The expected sum of the sides' shares of serve points won. NaN without serve statistics."""


class SkillModel(ABC, Generic[P]):
    """A model with its matches, prepared once for any number of passes over them.

    All matches of a batch (see skill/batches.py) are forecast before any of them is learnt from.
    """

    parameter_class: type[P]

    def __init__(self, matches: Matches) -> None:
        self.matches = matches

    @classmethod
    def starting_point(cls, matches: Matches) -> P:
        """Where tuning starts, and what it is drawn back to."""
        return cls.parameter_class()

    @classmethod
    def defaults(cls, matches: Matches) -> P:
        """The parameters of a user who gives none."""
        return cls.starting_point(matches)

    def unused_parameters(self) -> set[str]:
        """Some that cannot move a forecast of these matches, so that tuning need not try them."""
        return set()

    @abstractmethod
    def forecasts(self, parameters: P) -> Forecasts:
        """Forecast each row of the table from earlier batches alone."""

    @abstractmethod
    def logits(self, parameters: P) -> Floats:
        """The logits that tuning fits. It asks for them many times, from several threads."""

    @abstractmethod
    def skills(self, parameters: P, day: date | None) -> "Skills":
        """The state after every match, carried to a day that is not before the last."""

    @abstractmethod
    def replay(self, parameters: P) -> Replay:
        """For one thread. Asked about days in order, it goes through the matches only once."""


@dataclass(frozen=True, eq=False, repr=False)
class Skills(ABC):
    """What is known of every player on one day.

    Sides are arrays of keys, which broadcast. In doubles their last axis holds a pair's two.
    A model's own methods get them checked, with a row a match and a column a player of the side.
    """

    matches: Matches
    as_of: date | None

    def win_probability(
        self, a: ArrayLike, b: ArrayLike, surface: str | None = None, match_format: Format | int = 3
    ) -> Floats:
        """The chance that `a` beats `b`, in the broadcast shape of the sides."""
        a, b, shape = self._sides(a, b)
        parts = self._reasons(a, b, surface, Format.parse(match_format))
        return logistic(parts.sum(axis=1)).reshape(shape)

    def reasons(
        self, a: ArrayLike, b: ArrayLike, surface: str | None = None, match_format: Format | int = 3
    ) -> pl.DataFrame:
        """A row for each match, and a column for each of `REASONS`. They add up to the logit."""
        a, b, _ = self._sides(a, b)
        parts = self._reasons(a, b, surface, Format.parse(match_format))
        return pl.DataFrame(parts, schema=REASONS, orient="row")

    def serve_sum(self, a: ArrayLike, b: ArrayLike, surface: str | None = None) -> Floats:
        """As `Forecasts.serve_sum`, in the broadcast shape of the sides."""
        a, b, shape = self._sides(a, b)
        return self._serve_sum(a, b, surface).reshape(shape)

    def ratings(self, surface: str | None = None) -> pl.DataFrame:
        """Everyone who has played, by key: `key`, `rating`, `sd`, `last_played`, `matches`."""
        skill, variance = self._skill(surface)
        keys = self.careers["key"].to_numpy()
        scaled = on_scale(skill[keys], variance[keys])
        return self.careers.select("key", *scaled, "last_played", "matches")

    @cached_property
    def careers(self) -> pl.DataFrame:
        """Everyone who has played, by key: `key`, `last_played`, `matches`."""
        size, never = self.matches.players.height, np.iinfo(np.int32).min
        counts, last = np.zeros(size, np.uint32), np.full(size, never, np.int32)
        seats = seat_columns("key", self.matches.is_doubles)
        day = pl.col("played_by").to_physical().fill_null(never)
        played = self.matches.table.lazy().filter(INFORMATIVE).select(day, *seats).collect()
        days, *sides = (column.to_numpy() for column in played)
        for keys in sides:  # Several times quicker than grouping the appearances.
            np.add.at(counts, keys, np.uint32(1))
            np.maximum.at(last, keys, days)
        last_played = pl.Series(last).replace(never, None).cast(pl.Date)
        everyone = pl.DataFrame({"last_played": last_played, "matches": counts})
        return everyone.with_row_index("key").filter(pl.col("matches") > 0)

    @abstractmethod
    def history(self, surface: str | None = None) -> pl.DataFrame:
        """Each player after each match, in playing order: `key`, `date`, `rating`, `sd`.

        The date is the match's `played_by`.
        """

    @abstractmethod
    def _reasons(self, a: Keys, b: Keys, surface: str | None, match_format: Format) -> Floats:
        """What each of `REASONS` (a column) adds to the logit of each match (a row)."""

    @abstractmethod
    def _skill(self, surface: str | None) -> tuple[Floats, Floats]:
        """By key, the mean and variance of skill in logits, with zero at `ANCHOR`."""

    def _serve_sum(self, a: Keys, b: Keys, surface: str | None) -> Floats:
        return np.full(len(a), np.nan)

    def _sides(self, a: ArrayLike, b: ArrayLike) -> tuple[Keys, Keys, tuple[int, ...]]:
        keys = np.array(np.broadcast_arrays(np.asarray(a), np.asarray(b)), np.int64)
        if ((keys < QUALIFIER) | (keys >= self.matches.players.height)).any():
            raise NetcordError("A player's key must be a row of `matches.players`, -1 or -2.")
        if not self.matches.is_doubles:
            keys = keys[..., None]
        elif keys.ndim < 2 or keys.shape[-1] != 2:
            raise NetcordError("In doubles, each side is two keys.")
        first, second = keys.reshape(2, -1, keys.shape[-1])
        return first, second, keys.shape[1:-1]


def logistic(logits: Floats) -> Floats:
    # The limit keeps a probability from being rounded to 0 or 1.
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))
