"""Running the compiled filter: over all the matches, or on from where it stopped."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcord.forecast.models.base import Floats
from netcord.forecast.models.tour import calibration, filtering
from netcord.forecast.models.tour.inputs import TIERS, Inputs
from netcord.forecast.models.tour.state import (
    ANCHOR,
    CALIBRATION,
    CIRCUIT,
    EVIDENCE,
    PLAYER,
    RUNNING_MEAN,
    SERVE,
    Record,
)
from netcord.forecast.models.tour.tallies import Tallies


class State(NamedTuple):
    """What the filter knows after some matches. Two `players` are spare."""

    players: NDArray[np.void]
    revisions: Floats
    circuit: NDArray[np.void]
    means: NDArray[np.void]
    calibrations: NDArray[np.void]

    @classmethod
    def empty(cls, players: int) -> "State":
        return cls(
            np.zeros(players + 2, PLAYER),
            np.zeros(players + 2),
            np.zeros(1, CIRCUIT),
            np.zeros(ANCHOR + 1, RUNNING_MEAN),
            np.zeros(TIERS, CALIBRATION),
        )

    def run(
        self, p: Record, tallied: Inputs, *, before: bool = False, history: int | None = None
    ) -> "Pass":
        """Learn from more matches, keeping if asked the players `before` each, or a `history`."""
        contests, entrants, rows, starts, _ = tallied
        players, revisions, circuit, means, calibrations = self
        kept = (
            logits := np.empty(len(rows)),
            np.empty((len(rows) if before else 0, 2, SERVE + 1)),
            np.empty((0 if history is None else len(rows), 2, 3)),
        )
        evidence = np.empty((np.diff(starts).max(initial=0), 2), EVIDENCE)
        known = players, revisions, circuit[0], means, evidence
        filtering.run_filter(p, contests, entrants, starts, *known, *kept, np.uint8(history or 0))
        sd = p["calibration_sd"]
        calibration.calibrate(contests, starts, sd, calibrations, calibrations.copy(), logits)
        return Pass(self, *kept)


class Pass(NamedTuple):
    """What a run of the filter leaves. Matches are in playing order."""

    state: State
    logits: Floats
    before: Floats
    history: Floats


class Cutoffs:
    """The state and tallies at one cut-off after another, each going on from the last.

    A cut-off leaves out the later rounds of events under way. So the matches known by then are the
    first so many batches, which later cut-offs share, and a few more, learnt from on a copy.
    """

    def __init__(self, p: Record, inputs: Inputs, players: int) -> None:
        self._p, self.inputs, self._players = p, inputs, players
        self._done = 0  # how many matches `_shared` has learnt from
        self._shared, self._copy = self._empty(), self._empty()

    def after(self, known: NDArray[np.bool_]) -> tuple[State, Tallies]:
        """After the matches that are `known`, in playing order. The next call overwrites them."""
        starts, first_unknown = self.inputs.starts, np.append(known, False).argmin()
        shared = starts[np.searchsorted(starts, first_unknown, "right") - 1]
        if shared < self._done:
            self._shared, self._done = self._empty(), 0
        self._learn(*self._shared, slice(self._done, shared))
        self._done = shared
        for copy, original in zip(chain(*self._copy), chain(*self._shared), strict=True):
            copy.view(np.uint8)[:] = original.view(np.uint8)  # Records copy slowly, field by field.
        self._learn(*self._copy, shared + np.flatnonzero(known[shared:]))
        return self._copy

    def _empty(self) -> tuple[State, Tallies]:
        return State.empty(self._players), Tallies.with_room_for(self.inputs, self._players)

    def _learn(self, state: State, tallies: Tallies, places: slice | NDArray[np.intp]) -> None:
        tallies.add(inputs := self.inputs.taken(places))
        state.run(self._p, inputs)
