"""The tour model behind the interface that all models share."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcord.forecast.models.base import (
    QUALIFIER,
    REASONS,
    Floats,
    Forecasts,
    Keys,
    SkillModel,
    Skills,
    on_scale,
)
from netcord.forecast.models.parameter_files import read_parameters
from netcord.forecast.models.tour import filtering
from netcord.forecast.models.tour.filtering import LEVEL, SERVE, VARIANCE
from netcord.forecast.models.tour.inputs import ITF, NO_SURFACE, UNDATED, Inputs, inputs_of
from netcord.forecast.models.tour.parameters import CLUB, TourParameters
from netcord.forecast.models.tour.state import CIRCUIT, PARAMETERS, PLAYER, Record
from netcord.matches.table import Matches
from netcord.tennis.formats import Format
from netcord.tennis.surfaces import SURFACES, as_surface

DEFAULTS = Path(__file__).with_name("defaults")
_RECENT_MATCHES, _RECENT_PLAYERS = 5_000, 64  # from which a typical qualifier is drawn


class Pass(NamedTuple):
    """What a run of the filter leaves. Matches are in playing order; two `players` are spare."""

    players: NDArray[np.void]
    news: Floats
    circuit: Record
    logits: Floats
    before: Floats
    history: Floats


class TourModel(SkillModel[TourParameters]):
    parameter_class = TourParameters

    def __init__(self, matches: Matches) -> None:
        super().__init__(matches)
        self.inputs = inputs_of(matches)
        self._places = np.argsort(self.inputs.rows)

    @classmethod
    def starting_point(cls, matches: Matches) -> TourParameters:
        return CLUB if matches.tour == "club" else TourParameters()

    @classmethod
    def defaults(cls, matches: Matches) -> TourParameters:
        if matches.tour == "club":
            return CLUB
        return read_parameters(DEFAULTS / f"{matches.tour}.json", [TourParameters])

    def forecasts(self, parameters: TourParameters) -> Forecasts:
        state = self.run(parameters, before=True)
        before = state.before[self._places]
        return Forecasts(
            state.logits[self._places],
            before[..., :VARIANCE],
            before[..., VARIANCE],
            before[..., SERVE].sum(axis=1),
        )

    def logits(self, parameters: TourParameters) -> Floats:
        return self.run(parameters).logits[self._places]

    def skills(self, parameters: TourParameters, day: date | None) -> "TourSkills":
        players, news, circuit, *_ = self.run(parameters)
        players[QUALIFIER:] = np.zeros(2, PLAYER)
        number = np.int32(UNDATED if day is None else (day - date(1970, 1, 1)).days)
        top_tier = self.inputs.contests["tier"].min(initial=ITF)
        described = np.empty((NO_SURFACE + 1, len(players), SERVE + 1))
        filtering.describe(_record(parameters), players, news, circuit, number, top_tier, described)
        if len(keys := _qualifiers(self.inputs, top_tier, players["mean"][:, LEVEL])):
            spread = described[:, keys, :VARIANCE].sum(axis=2).var(axis=1)
            described[:, QUALIFIER] = described[:, keys].mean(axis=1)
            described[:, QUALIFIER, VARIANCE] += spread
        return TourSkills(self.matches, day, self, parameters, described, circuit)

    def run(
        self, parameters: TourParameters, *, before: bool = False, history: int | None = None
    ) -> Pass:
        """One pass, keeping if asked the players `before` each match, or a surface's `history`."""
        rows, players = len(self.inputs.contests), self.inputs.players
        state = Pass(
            players=np.zeros(players + 2, PLAYER),
            news=np.zeros(players + 2),
            circuit=np.zeros(1, CIRCUIT)[0],
            logits=np.empty(rows),
            before=np.empty((rows if before else 0, 2, SERVE + 1)),
            history=np.empty((0 if history is None else rows, 2, 3)),
        )
        matches, surface = (self.inputs.contests, self.inputs.entrants), np.uint8(history or 0)
        filtering.run_filter(_record(parameters), *matches, surface, *state)
        return state


@dataclass(frozen=True, eq=False, repr=False)
class TourSkills(Skills):
    """Forecasts are for a neutral event that is new to both players, at their last known ranks."""

    _model: TourModel
    _parameters: TourParameters
    _described: Floats  # by surface and key, the negative keys included
    _circuit: Record

    def history(self, surface: str | None = None) -> pl.DataFrame:
        inputs = self._model.inputs
        played = np.flatnonzero(inputs.contests["played"])
        after = self._model.run(self._parameters, history=_code(surface)).history[played]
        skill, variance, anchors = after.reshape(-1, 3).T
        # Times before the data's first ranks take the first anchor.
        anchor = (
            pl.Series(anchors, nan_to_null=True).backward_fill().fill_null(self._circuit["anchor"])
        )
        return pl.DataFrame(
            [
                pl.Series("key", inputs.entrants["key"][played].ravel()),
                self.matches.table["date"].gather(inputs.rows[played].repeat(2)),
                *on_scale(skill - anchor.to_numpy(), variance),
            ]
        )

    def _reasons(self, a: Keys, b: Keys, surface: str | None, match_format: Format) -> Floats:
        """`level` includes the little that the pair's past meetings add."""
        reasons = np.empty((len(a), len(REASONS)))
        filtering.compare(
            _record(self._parameters),
            self._circuit,
            self._described[_code(surface)],
            self._model.inputs.meetings,
            np.hstack([a, b]),
            np.int8(match_format.best_of),
            reasons,
        )
        return reasons

    def _skill(self, surface: str | None) -> tuple[Floats, Floats]:
        rows = self._described[_code(surface)]
        return rows[:, :VARIANCE].sum(axis=1) - self._circuit["anchor"], rows[:, VARIANCE]

    def _serve_sum(self, a: Keys, b: Keys, surface: str | None) -> Floats:
        halves = self._described[_code(surface), :, SERVE]
        return np.asarray(halves[a[:, 0]] + halves[b[:, 0]])


def _qualifiers(inputs: Inputs, tier: np.uint8, levels: NDArray[np.float64]) -> NDArray[np.uint32]:
    """The latest qualifiers for the tier's events; failing any, its latest players' weaker half."""
    rows = np.flatnonzero(inputs.contests["tier"] == tier)[-_RECENT_MATCHES:]
    entrants = inputs.entrants[rows[::-1]].ravel()
    named = entrants["qualifier"].any()
    keys = pl.Series(entrants["key"][entrants["qualifier"] == named]).unique(maintain_order=True)
    latest = keys.head(_RECENT_PLAYERS).to_numpy()
    if named:
        return latest
    return latest[np.argsort(levels[latest], kind="stable")[: (len(latest) + 1) // 2]]


def _record(parameters: TourParameters) -> Record:
    return np.array([tuple(parameters.values().values())], PARAMETERS)[0]


def _code(surface: str | None) -> int:
    return NO_SURFACE if surface is None else SURFACES.index(as_surface(surface))
