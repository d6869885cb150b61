"""Players' skills through time: forecasts of past matches, and the state on a day."""

import math
from dataclasses import astuple, dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from netcord.errors import NetcordError
from netcord.forecast import filtering
from netcord.forecast.filtering import LEVEL, TEMPER, VARIANCE
from netcord.forecast.inputs import ITF, NO_SURFACE, PLAYED, UNDATED, Inputs, inputs_of
from netcord.forecast.parameters import Parameters
from netcord.forecast.state import CIRCUIT, PARAMETERS, PLAYER, Record
from netcord.matches.schema import SIDES
from netcord.matches.table import Matches
from netcord.tennis.surfaces import SURFACES, as_surface

QUALIFIER = -2
"""The key of an unnamed qualifier: a typical one for the data."""
ANCHOR = 1500.0
"""The rating of the day's typical number 100 or, in data without ranks, of a club's newcomer."""
POINTS_PER_LOGIT = 400 / math.log(10)
REASONS = ("level", "surface", "form", "layoff")

_RECENT_MATCHES, _RECENT_PLAYERS = 5_000, 64  # from which a typical qualifier is drawn


class Pass(NamedTuple):
    """What a run of the filter leaves. Matches are in playing order; two `players` are spare."""

    logits: NDArray[np.float64]
    history: NDArray[np.float64]
    players: NDArray[np.void]
    news: NDArray[np.float64]
    circuit: Record


def run(inputs: Inputs, parameters: Parameters, history_surface: int | None = None) -> Pass:
    """One pass over prepared matches, keeping ratings along the way if a surface is named."""
    rows, players = len(inputs.contests), inputs.players
    state = Pass(
        logits=np.empty(rows),
        history=np.empty((0 if history_surface is None else rows, 2, 3)),
        players=np.zeros(players + 2, PLAYER),
        news=np.zeros(players + 2),
        circuit=np.zeros(1, CIRCUIT)[0],
    )
    filtering.run_filter(
        _record(parameters),
        inputs.contests,
        inputs.entrants,
        state.players,
        state.news,
        state.circuit,
        state.logits,
        state.history,
        np.uint8(history_surface or 0),
    )
    return state


def walk_forward(matches: Matches, parameters: Parameters) -> NDArray[np.float64]:
    """For each row of `matches.table`, the chance that its winner had beforehand.

    All matches of one date and round are forecast before any is learnt from. Matches without
    dates are taken one at a time, in the order of their sheet's lines.
    """
    inputs, chances = _inputs_for(matches, parameters), np.empty(len(matches))
    chances[inputs.rows] = _logistic(run(inputs, parameters).logits)
    return chances


def skills_at(matches: Matches, parameters: Parameters, as_of: date | None = None) -> "Skills":
    """Skills after every match dated up to `as_of` (default: the last), carried to that day."""
    span = matches.span
    if as_of is None:
        as_of = span and span[1]
    elif span is None:
        raise NetcordError("These matches have no dates, so no day can be chosen.")
    elif as_of < span[0]:
        raise NetcordError(f"No matches up to {as_of}: the data run from {span[0]} to {span[1]}.")
    elif as_of < span[1]:
        matches = matches.filter(pl.col("date") <= as_of)
    inputs = _inputs_for(matches, parameters)
    _, _, players, news, circuit = run(inputs, parameters)
    players[QUALIFIER:] = np.zeros(2, PLAYER)
    day = np.int32(UNDATED if as_of is None else (as_of - date(1970, 1, 1)).days)
    top_tier = inputs.contests["tier"].min(initial=ITF)
    described = np.empty((NO_SURFACE + 1, len(players), TEMPER + 1))
    filtering.describe(_record(parameters), players, news, circuit, day, top_tier, described)
    if len(keys := _qualifiers(inputs, top_tier, players["mean"][:, LEVEL])):
        described[:, QUALIFIER] = described[:, keys].mean(axis=1)
        described[:, QUALIFIER, VARIANCE] += described[:, keys, :VARIANCE].sum(axis=2).var(axis=1)
    return Skills(as_of, matches, parameters, described, circuit, inputs.meetings)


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


@dataclass(frozen=True, eq=False, repr=False)
class Skills:
    """What is known of every player on one day. Keys broadcast as NumPy arrays do.

    Forecasts are for a neutral event that is new to both players, at their last known ranks.
    """

    as_of: date | None
    matches: Matches
    """The matches up to that day."""
    parameters: Parameters
    _described: NDArray[np.float64]  # by surface and key, the negative keys included
    _circuit: Record
    _meetings: NDArray[np.void]

    def win_probability(
        self, a: ArrayLike, b: ArrayLike, surface: str | None = None, best_of: int = 3
    ) -> NDArray[np.float64]:
        """The chance that `a` beats `b`, in the broadcast shape of the keys."""
        return _logistic(self._contributions(a, b, surface, best_of).sum(axis=-1))

    def reasons(
        self, a: ArrayLike, b: ArrayLike, surface: str | None = None, best_of: int = 3
    ) -> pl.DataFrame:
        """A row a pair: `level`, `surface`, `form` and `layoff`, which add up to the logit.

        `level` includes the little that the pair's past meetings add.
        """
        contributions = self._contributions(a, b, surface, best_of).reshape(-1, len(REASONS))
        return pl.DataFrame(contributions, schema=REASONS, orient="row")

    def ratings(self, surface: str | None = None) -> pl.DataFrame:
        """Everyone who has played, by key: `key`, `rating`, `sd`, `last_played`, `matches`."""
        played = self._careers
        rows = self._described[_code(surface), played["key"].to_numpy()]
        strength = rows[:, :VARIANCE].sum(axis=1) - self._circuit["anchor"]
        return played.select(
            "key",
            *_on_scale(strength, rows[:, VARIANCE]),
            "last_played",
            "matches",
        )

    def history(self, surface: str | None = None) -> pl.DataFrame:
        """Both players after each match, in playing order: `key`, `date`, `rating`, `sd`."""
        inputs, table = _inputs_for(self.matches, self.parameters), self.matches.table
        played = np.flatnonzero(inputs.contests["played"])
        after = run(inputs, self.parameters, _code(surface)).history[played]
        strength, variance, anchors = after.reshape(-1, 3).T
        # Times before the data's first ranks take the first anchor.
        anchor = (
            pl.Series(anchors, nan_to_null=True).backward_fill().fill_null(self._circuit["anchor"])
        )
        return pl.DataFrame(
            [
                pl.Series("key", inputs.entrants["key"][played].ravel()),
                table["date"].gather(inputs.rows[played].repeat(2)),
                *_on_scale(strength - anchor.to_numpy(), variance),
            ]
        )

    def _contributions(
        self, a: ArrayLike, b: ArrayLike, surface: str | None, best_of: int
    ) -> NDArray[np.float64]:
        if best_of not in (1, 3, 5):
            raise NetcordError(f"A match is the best of 1, 3 or 5 sets, not {best_of!r}.")
        pairs = np.stack(np.broadcast_arrays(self._keys(a), self._keys(b)), axis=-1)
        contributions = np.empty((*pairs.shape[:-1], len(REASONS)))
        filtering.compare(
            _record(self.parameters),
            self._circuit,
            self._described[_code(surface)],
            self._meetings,
            np.ascontiguousarray(pairs.reshape(-1, 2)),
            np.int8(best_of),
            contributions.reshape(-1, len(REASONS)),
        )
        return contributions

    def _keys(self, keys: ArrayLike) -> NDArray[np.int64]:
        keys = np.asarray(keys, np.int64)
        if ((keys < QUALIFIER) | (keys >= self.matches.players.height)).any():
            raise NetcordError("A player's key must be a row of `matches.players`, -1 or -2.")
        return keys

    @cached_property
    def _careers(self) -> pl.DataFrame:
        played = self.matches.table.lazy().filter(PLAYED)
        sides = pl.concat(played.select("date", key=f"{side}_key") for side in SIDES)
        careers = sides.group_by("key").agg(last_played=pl.col("date").max(), matches=pl.len())
        return careers.sort("key").collect()


def _inputs_for(matches: Matches, p: Parameters) -> Inputs:
    return inputs_of(matches, tallied=any((p.home, p.familiarity, p.head_to_head)))


def _record(parameters: Parameters) -> Record:
    return np.array([astuple(parameters)], PARAMETERS)[0]


def _code(surface: str | None) -> int:
    return NO_SURFACE if surface is None else SURFACES.index(as_surface(surface))


def _logistic(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    # The limit keeps a probability from being rounded to 0 or 1.
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def _on_scale(strength: NDArray[np.float64], variance: NDArray[np.float64]) -> list[pl.Series]:
    return [
        pl.Series("rating", ANCHOR + POINTS_PER_LOGIT * strength),
        pl.Series("sd", POINTS_PER_LOGIT * np.sqrt(variance)),
    ]
