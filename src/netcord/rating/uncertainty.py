"""How far a fitted Melo may be from the truth.

The error in log ratings is H⁻¹s, where H is the fit's curvature and s its surplus of games won.
Each match, padding loss and dummy record adds its own independent noise to s.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from netcord.methods.bradley_terry import Contests
from netcord.methods.graphs import Floats, Indices, Laplacian
from netcord.methods.normal import COVERAGE, Z_90, chance_positive

_DRAWS = 256
_ROWS_AT_ONCE = 1024  # Their draws fit in a processor's cache.
# What to assume of a handful of results, and how many results those assumptions are worth.
_USUAL_DISPERSION, _DISPERSION_MATCHES = 1.3, 10
_USUAL_SPREAD, _SPREAD_PLAYERS = 0.5, 2
_LEAST_SPREAD = 0.1
_PLAYERS_FOR_TREND = 30


@dataclass(frozen=True)
class Intervals:
    melo_low: Floats
    melo_high: Floats
    rank_low: Indices
    rank_high: Indices


class MeloErrors:
    """The joint error distribution of a group's log ratings."""

    def __init__(
        self, played: Contests, invented: Contests, log_ratings: Floats, events: Indices
    ) -> None:
        self._played, self._log_melo = played, log_ratings[: played.size]
        surplus, information = _surplus_and_information(played, log_ratings)
        _, invented_information = _surplus_and_information(invented, log_ratings)
        own = played.totals(information, information)
        borrowed = invented.totals(invented_information, 0 * invented_information)[: played.size]

        fitted = min(float((own / (own + borrowed)).sum()), played.size - 1)
        scatter = len(surplus) * float(surplus @ surplus / information.sum())
        self.dispersion = (scatter + _DISPERSION_MATCHES * _USUAL_DISPERSION) / (
            max(len(surplus) - fitted, 0) + _DISPERSION_MATCHES
        )
        """The variance of a match's games over what independent games would give."""
        spread = _spread(played.totals(surplus, -surplus), own, borrowed, events, self.dispersion)

        self._contests = contests = played.joined(invented)
        self._noise = np.append(
            self.dispersion * information, spread[invented.first] * invented_information**2
        )
        weights = np.append(information, invented_information)
        self._curvature = Laplacian(contests.first, contests.second, weights, contests.size)

    def chance_higher(self, a: int, b: int) -> float:
        """The probability that player `a` of the group truly rates above player `b`."""
        contrast = np.zeros(self._contests.size)
        contrast[[a, b]] = 1, -1
        response = self._curvature.solve(contrast, 1e-8)
        variance = (
            self._noise @ (response[self._contests.first] - response[self._contests.second]) ** 2
        )
        gap = self._log_melo[a] - self._log_melo[b]
        return chance_positive(gap, variance)

    def intervals(self) -> Intervals:
        """Intervals for each player's Melo and rank, from seeded draws of all errors at once."""
        log_melo, players = self._log_melo, self._played.size
        surplus = self._draw_surplus()
        errors = self._curvature.solve(surplus, 0.01)[:players]
        # Ratings are relative: errors are measured from the field's games-weighted mean.
        games = self._played.totals(*[self._played.won + self._played.lost] * 2)
        errors -= (games / games.sum()).astype(np.float32) @ errors

        # Most of an error comes from the player's own games, whose variance is known exactly.
        # Correcting the draws by that part removes most of their sampling noise.
        known = self._contests.totals(self._noise, self._noise)[:players]
        drawn = np.einsum("ij,ij->i", surplus[:players], surplus[:players])
        variance = np.einsum("ij,ij->i", errors, errors) * known / drawn
        margin = Z_90 * np.sqrt(variance)

        worlds = log_melo.astype(np.float32) + np.concatenate([errors.T, -errors.T])
        ranks = np.empty(worlds.shape, np.int32)
        np.put_along_axis(ranks, np.argsort(-worlds), np.arange(1, players + 1, dtype=np.int32), 1)
        ranks = np.sort(np.ascontiguousarray(ranks.T))
        outside = int(len(worlds) * (1 - COVERAGE) / 2)
        low, high = (ranks[:, place].astype(np.intp) for place in (outside, -outside - 1))
        return Intervals(np.exp(log_melo - margin), np.exp(log_melo + margin), low, high)

    def _draw_surplus(self) -> Floats:
        """Simulated surpluses, a row an item and a column a draw."""
        contests, random = self._contests, np.random.default_rng(0)
        surplus = np.zeros((contests.size, _DRAWS), np.float32)
        # Picking from 256 normal values, a byte a pick, is far quicker than drawing each afresh.
        values = random.standard_normal(128, np.float32)
        values = np.append(values, -values) / np.sqrt(np.mean(values**2))
        for start in range(0, len(self._noise), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            scale = np.sqrt(self._noise[rows], dtype=np.float32)
            ends = np.column_stack([contests.first[rows], contests.second[rows]]).ravel()
            items, ends = np.unique(ends, return_inverse=True)
            incidence = sparse.csc_array(
                (np.column_stack([scale, -scale]).ravel(), ends, np.arange(0, len(ends) + 1, 2)),
                (len(items), len(scale)),
            )
            picks = np.frombuffer(random.bytes(len(scale) * _DRAWS), np.uint8)
            surplus[items] += incidence @ values.take(picks, mode="wrap").reshape(-1, _DRAWS)
        return surplus


def _surplus_and_information(contests: Contests, log_ratings: Floats) -> tuple[Floats, Floats]:
    """In each meeting, games won beyond those expected, and their binomial variance."""
    games, chance = contests.won + contests.lost, contests.chances(log_ratings)
    return contests.won - games * chance, games * chance * (1 - chance)


def _spread(
    surplus: Floats, own: Floats, borrowed: Floats, events: Indices, dispersion: float
) -> Floats:
    """Each true log rating's mean squared distance from where invented games alone would put it.

    Padding puts everyone at one level, though those with fewer events tend to be weaker, so the
    distance is a trend in events plus a scatter that all share.
    """
    spread = np.zeros(len(own))
    pulled = borrowed > 0
    if not pulled.any():
        return spread
    gap = surplus[pulled] * (1 / own[pulled] + 1 / borrowed[pulled])
    noise, events = dispersion / own[pulled], events[pulled]
    trend: Floats = np.zeros(len(gap))
    if len(gap) >= _PLAYERS_FOR_TREND and np.ptp(events):
        trend = np.polyval(np.polyfit(np.log(events), gap, 1), np.log(events))
    measured = np.average((gap - trend) ** 2 - noise, weights=(noise + 0.1) ** -2)
    scatter = len(gap) * max(measured, _LEAST_SPREAD**2) + _SPREAD_PLAYERS * _USUAL_SPREAD**2
    spread[pulled] = trend**2 + scatter / (len(gap) + _SPREAD_PLAYERS)
    return spread
