"""The tour model behind the interface that all models share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcord.cache import Frames, cached
from netcord.forecast.models.base import (
    QUALIFIER,
    Floats,
    Forecasts,
    Keys,
    Replay,
    SkillModel,
    Skills,
)
from netcord.forecast.models.parameter_files import read_parameters
from netcord.forecast.models.tour import link
from netcord.forecast.models.tour.inputs import LOW_TIER, UNDATED, Inputs, inputs_of
from netcord.forecast.models.tour.parameters import TourParameters
from netcord.forecast.models.tour.state import (
    ANCHOR,
    LEVEL,
    PARAMETERS,
    PLAYER,
    SERVE,
    SLOPE,
    VARIANCE,
    Record,
)
from netcord.matches.table import Matches
from netcord.skill.ratings import on_scale
from netcord.tennis.formats import Format
from netcord.tennis.surfaces import NO_SURFACE, surface_code

if TYPE_CHECKING:  # These need numba, which a cached fit does without.
    from netcord.forecast.models.tour.passes import Cutoffs, Pass, State
    from netcord.forecast.models.tour.tallies import Tallies

DEFAULTS = Path(__file__).with_name("defaults")
_RECENT_MATCHES, _RECENT_PLAYERS = 5_000, 64  # from which a typical qualifier is drawn


class TourModel(SkillModel[TourParameters]):
    parameter_class = TourParameters

    @classmethod
    def defaults(cls, matches: Matches) -> TourParameters:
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
        """Uncalibrated, since calibration would hide parameters that fail on short histories."""
        return self.run(replace(parameters, calibration_sd=0.0)).logits[self._places]

    def skills(self, parameters: TourParameters, day: date | None) -> "TourSkills":
        def learn() -> Frames:
            inputs, tallies = self._tallied
            state, everything = self.run(parameters).state, np.ones(len(self.matches), bool)
            return _described(_record(parameters), state, tallies, inputs, everything, day)

        return self._cached_skills(parameters, day, learn)

    def replay(self, parameters: TourParameters) -> Replay:
        p = _record(parameters)

        @cache
        def cutoffs() -> "Cutoffs":
            from netcord.forecast.models.tour.passes import Cutoffs

            return Cutoffs(p, inputs_of(self.matches), self.matches.players.height)

        def learn(matches: Matches, day: date | None) -> Frames:
            inputs, rows = cutoffs().inputs, self.matches.rows.to_numpy()
            known = np.zeros(rows.max() + 1, bool)
            np.put(known, matches.rows.to_numpy(), True)
            known = known.take(rows).take(inputs.rows)
            state, tallies = cutoffs().after(known)
            if matches is self.matches:  # Every match is tallied now, which a history needs.
                self.inputs = inputs
            return _described(p, state, tallies, inputs, known, day)

        def skills(matches: Matches, day: date | None) -> TourSkills:
            model = self if matches is self.matches else TourModel(matches)
            return model._cached_skills(parameters, day, partial(learn, matches, day))

        return skills

    def run(
        self, parameters: TourParameters, *, before: bool = False, history: int | None = None
    ) -> "Pass":
        """One pass, keeping if asked the players `before` each match, or a surface's `history`."""
        from netcord.forecast.models.tour.passes import State

        state = State.empty(self.matches.players.height)
        return state.run(_record(parameters), self.inputs, before=before, history=history)

    @cached_property
    def inputs(self) -> Inputs:
        return self._tallied[0]

    @cached_property
    def _tallied(self) -> "tuple[Inputs, Tallies]":
        """Worked out once for any number of passes."""
        from netcord.forecast.models.tour.tallies import Tallies

        inputs = inputs_of(self.matches)
        tallies = Tallies.with_room_for(inputs, self.matches.players.height)
        tallies.add(inputs)
        return inputs, tallies

    def _cached_skills(
        self, parameters: TourParameters, day: date | None, learn: Callable[[], Frames]
    ) -> "TourSkills":
        state = cached(("tour skills", self.matches.digest, parameters.values(), day), learn)
        frames = state["players"], state["meetings"], state["circuit"]
        history = partial(self._history, parameters)
        return TourSkills(self.matches, day, _record(parameters), history, *frames)

    @cached_property
    def _places(self) -> NDArray[np.intp] | slice:
        """Where each row of the table is in playing order. A slice saves copying them."""
        rows = self.inputs.rows
        return slice(None) if (np.diff(rows) > 0).all() else np.argsort(rows)

    def _history(self, parameters: TourParameters, surface: str | None) -> pl.DataFrame:
        inputs, run = self.inputs, self.run(parameters, history=surface_code(surface))
        played = np.flatnonzero(inputs.contests["played"])
        skill, variance, anchors = run.history[played].reshape(-1, 3).T
        # Times before the data's first ranks take the first anchor.
        anchor = pl.Series(anchors, nan_to_null=True).backward_fill()
        anchor = anchor.fill_null(run.state.means[ANCHOR]["mean"])
        return pl.DataFrame(
            [
                pl.Series("key", inputs.entrants["key"][played].ravel()),
                self.matches.table["played_by"].gather(inputs.rows[played].repeat(2)).alias("date"),
                *on_scale(skill - anchor.to_numpy(), variance),
            ]
        )


def _described(
    p: Record,
    state: "State",
    tallies: "Tallies",
    inputs: Inputs,
    known: NDArray[np.bool_],
    day: date | None,
) -> Frames:
    """The frames of `TourSkills`, from the state after the `known` matches, which is used up."""
    from netcord.forecast.models.tour.filtering import describe

    players, revisions, circuit, means, calibrations = state
    players[QUALIFIER:] = np.zeros(2, PLAYER)
    today = np.int32(UNDATED if day is None else (day - date(1970, 1, 1)).days)
    tier = inputs.tiers[known].min(initial=LOW_TIER)
    described = np.empty((len(players), NO_SURFACE + 1, SERVE + 1))
    describe(p, players, revisions, circuit[0], means, today, tier, described)
    activity = tallies.activity(int(today))
    of_tier = np.flatnonzero(known & (inputs.tiers == tier))
    if len(keys := _qualifiers(inputs, of_tier, players["mean"][:, LEVEL])):
        spread = described[keys, :, :VARIANCE].sum(axis=2).var(axis=0)
        described[QUALIFIER] = described[keys].mean(axis=0)
        activity[QUALIFIER] = activity[keys].mean()
        described[QUALIFIER, :, VARIANCE] += spread
    lower, higher, records = tallies.records()
    meetings = pl.DataFrame({"pair": _pair_code(lower, higher), "record": records})
    learnt = {name: [calibrations[tier][name]] for name in ("b0", "b1")}
    return {
        "players": pl.DataFrame({"activity": activity, "described": described}),
        "meetings": meetings.sort("pair"),
        "circuit": pl.DataFrame({"anchor": [means[ANCHOR]["mean"]], **learnt}),
    }


def _qualifiers(inputs: Inputs, rows: NDArray[np.intp], levels: Floats) -> NDArray[np.uint32]:
    """The latest qualifiers in these rows; failing any, their latest players' weaker half."""
    if len(rows) > _RECENT_MATCHES:  # Whole batches, so that the order within one cannot matter.
        first = inputs.starts[inputs.starts.searchsorted(rows[-_RECENT_MATCHES], "right") - 1]
        rows = rows[rows.searchsorted(first) :]
    entrants, batches = inputs.entrants[rows].ravel(), inputs.contests["batch"][rows].repeat(2)
    named = entrants["qualifier"].any()
    chosen = entrants["qualifier"] == named
    last = pl.DataFrame({"key": entrants["key"][chosen], "batch": batches[chosen]})
    last = last.group_by("key").max().sort("key")
    latest = last.filter(pl.col("batch").rank("min", descending=True) <= _RECENT_PLAYERS)
    keys = latest["key"].to_numpy()
    return keys if named or not len(keys) else keys[levels[keys] <= np.median(levels[keys])]


def _record(parameters: TourParameters) -> Record:
    """The parameters in the form that compiled code reads."""
    return np.array([tuple(parameters.values().values())], PARAMETERS)[0]


@dataclass(frozen=True, eq=False, repr=False)
class TourSkills(Skills):
    """The tour model's state on one day. Asking it needs no compiled code.

    Forecasts are for a neutral event that is new to both players, at their last known ranks.
    """

    _parameters: Record
    _history: Callable[[str | None], pl.DataFrame]
    _players: pl.DataFrame  # by key, the negative ones last: activity, and described by surface
    _meetings: pl.DataFrame  # in order of `_pair_code`: pair, and the record of its lower key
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
        wanted = _pair_code(np.minimum(a, b), np.maximum(a, b))
        at = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
        return np.where(pairs[at] == wanted, np.sign(b - a) * records[at], 0.0)

    @cached_property
    def _described(self) -> Floats:
        return self._players["described"].to_numpy()


def _pair_code(lower: Keys, higher: Keys) -> Keys:
    return lower * 2**32 + higher
