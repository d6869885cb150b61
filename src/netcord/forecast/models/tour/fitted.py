"""The tour model's state on one day. Asking it needs no compiled code."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from netcord.forecast.models.base import Floats, Keys, Skills
from netcord.forecast.models.tour import link
from netcord.forecast.models.tour.inputs import surface_code
from netcord.forecast.models.tour.state import LEVEL, SERVE, SLOPE, VARIANCE, Record
from netcord.tennis.formats import Format


@dataclass(frozen=True, eq=False, repr=False)
class TourSkills(Skills):
    """Forecasts are for a neutral event that is new to both players, at their last known ranks."""

    _parameters: Record
    _history: Callable[[str | None], pl.DataFrame]
    _players: pl.DataFrame  # by key, the negative ones last: activity, and described by surface
    _meetings: pl.DataFrame  # in order of `pair_code`: pair, and the record of its lower key
    _circuit: pl.DataFrame  # one row: anchor, b0 and b1

    def history(self, surface: str | None = None) -> pl.DataFrame:
        return self._history(surface)

    def _reasons(self, a: Keys, b: Keys, surface: str | None, match_format: Format) -> Floats:
        """`level` includes the little that the pair's past meetings add."""
        p, a, b = self._parameters, a[:, 0], b[:, 0]
        first, second = (self._described[keys, surface_code(surface)] for keys in (a, b))
        gaps, sums = (first - second)[:, :VARIANCE], first + second
        gaps[:, LEVEL] += p["head_to_head"] * link.head_to_head(self._record(a, b))
        activity, (_, b0, b1) = self._players["activity"].to_numpy(), self._circuit.row(0)
        scale = link.scale(p, sums[:, VARIANCE], sums[:, SLOPE], match_format.best_of)
        scale *= link.calibration_factor(b0, b1, activity[a] + activity[b])
        return np.asarray(gaps * scale[:, None])

    def _skill(self, surface: str | None) -> tuple[Floats, Floats]:
        rows = self._described[:, surface_code(surface)]
        return rows[:, :VARIANCE].sum(axis=1) - self._circuit["anchor"][0], rows[:, VARIANCE]

    def _serve_sum(self, a: Keys, b: Keys, surface: str | None) -> Floats:
        halves = self._described[:, surface_code(surface), SERVE]
        return np.asarray(halves[a[:, 0]] + halves[b[:, 0]])

    def _record(self, a: Keys, b: Keys) -> Floats:
        pairs, records = (column.to_numpy() for column in self._meetings)
        if not len(pairs):
            return np.zeros(len(a))
        wanted = pair_code(np.minimum(a, b), np.maximum(a, b))
        at = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
        return np.where(pairs[at] == wanted, np.sign(b - a) * records[at], 0.0)

    @cached_property
    def _described(self) -> Floats:
        return self._players["described"].to_numpy()


def pair_code(lower: Keys, higher: Keys) -> Keys:
    return lower * 2**32 + higher
