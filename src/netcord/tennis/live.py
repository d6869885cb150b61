"""The chance of winning as a match goes on, learning the day's form from what is played."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netcord.tennis.formats import Format
from netcord.tennis.live_scores import A, B, Score
from netcord.tennis.match_model import mixtures
from netcord.tennis.outcomes import Outcomes, outcomes
from netcord.tennis.races import Chances


class Course(NamedTuple):
    """A match point by point."""

    win: Chances
    """A's chance before each point, and after the last."""
    importance: Chances
    """For each point, A's chance after winning it less A's chance after losing it."""


class LiveMatch:
    """One match under the point model. Each node's weight is multiplied by its chance of the play.

    >>> match = LiveMatch(0.7, Format(), 1.28, 0.062)
    >>> round(match.win(Score(Format())), 3), round(match.win(Score(Format(), sets=((4, 6),))), 2)
    (0.7, 0.36)
    """

    def __init__(self, win: float, rules: Format, serve_sum: float, spread: float) -> None:
        ((_, grid, weights),) = mixtures(win, rules, serve_sum, spread)
        self.rules, self._points = rules, grid.points
        with np.errstate(divide="ignore"):
            self._log_prior = np.log(weights[0])

    def win(self, *scores: Score) -> float:
        """A's chance at a score; or, of several, at one of them, as when the server is unknown."""
        wins = np.concatenate([self._points.win(score) for score in scores])
        return _mean(wins, self._given_scores(scores))

    def outcomes(self, *scores: Score) -> Outcomes:
        """How the match may end, the play so far included. The scores are as for `win`."""
        each = Outcomes.stacked([outcomes(self._points, [score]) for score in scores])
        return each.mixed(self._given_scores(scores)[None])

    def course(self, scores: Sequence[Score], winners: Sequence[int]) -> Course:
        """The chances along some points, given the score before each and after the last."""
        weights = self._given_points(scores, winners)
        point = self._points.point[[score.server for score in scores[:-1]]]
        wins = np.array([self._points.win(score) for score in scores])
        # The chance had each point gone the other way follows from those before and after it.
        before = (weights * wins).sum(axis=1) / weights.sum(axis=1)
        taken = (weights[:-1] * point).sum(axis=1)
        missed = np.where(np.equal(winners, A), 1 - taken, -taken)
        return Course(before, np.maximum(np.diff(before) / missed, 0))

    def outcomes_after(self, scores: Sequence[Score], winners: Sequence[int]) -> Outcomes:
        """How the match may end after the points of a `course`."""
        return outcomes(self._points, scores[-1:]).mixed(self._given_points(scores, winners)[-1:])

    def _given_scores(self, scores: Sequence[Score]) -> Chances:
        logs = [self._log_prior + self._points.log_likelihood(score) for score in scores]
        return _normalised(np.concatenate(logs))

    def _given_points(self, scores: Sequence[Score], winners: Sequence[int]) -> Chances:
        point = self._points.point[[score.server for score in scores[:-1]]]
        with np.errstate(divide="ignore"):
            logs = np.log(np.where(np.equal(winners, B)[:, None], 1 - point, point))
        return _normalised(np.vstack([self._log_prior, logs]).cumsum(axis=0))


def _mean(values: Chances, weights: Chances) -> float:
    # Dividing by the sum makes a settled match's chance exactly 0 or 1.
    return float((values * weights).sum() / weights.sum())


def _normalised(logs: Chances) -> Chances:
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
