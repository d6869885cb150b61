"""Forecasting one match, before it starts or as it goes on."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl

from netcord.errors import NetcordError
from netcord.forecast.arguments import BestOf, Handicap, MatchRules, PlayedAt, Total, check_length
from netcord.forecast.conditions import conditions_of
from netcord.forecast.fitting import Fit
from netcord.forecast.match.markets import with_lines
from netcord.forecast.match.matchups import Forecast, Matchup, check_sides, forecast, frames_of
from netcord.forecast.match.prediction import POINTS, Prediction
from netcord.matches.arguments import Opponent, PlayerName, Surface
from netcord.matches.names import side_name
from netcord.messages import setting
from netcord.options import Hint, Usual
from netcord.questions import with_sources
from netcord.spelling import words_in
from netcord.tennis.live import LiveMatch
from netcord.tennis.live_scores import A, B, Score
from netcord.tennis.outcomes import Outcomes
from netcord.tennis.prices import as_line
from netcord.tennis.surfaces import as_surface
from netcord.tennis.typed_scores import read_points, read_score


@dataclass(frozen=True, eq=False, repr=False)
class Live:
    """One match, set up once to be asked about at any score. Scores are from A's side."""

    _fit: Fit
    _typed: tuple[str, str]
    _before: Forecast
    inputs: tuple[Path, ...]
    credits: tuple[str, ...]

    def chance(self, score: str, server: str | None = None) -> float:
        """A's chance at a score, as in "6-4 2-3 30-15". `server` serves the next point."""
        return self._match.win(*self._scores(score, server))

    @with_sources
    def predict(
        self,
        *,
        score: str | None = None,
        points: str | None = None,
        server: str | None = None,
        total: float | None = None,
        handicap: float | None = None,
    ) -> Prediction:
        """The whole forecast: before the match, at a `score`, or after some `points`."""
        if score is not None and points is not None:
            raise NetcordError(
                "Give " + setting("score") + " or " + setting("points") + ", not both.",
                kind="usage",
            )
        now, played = self._before, POINTS.to_frame()
        scores: list[Score] = []
        if points is not None:
            now, scores, played = self._after_points(points, server)
        elif score is not None or server is not None:
            scores = self._scores("" if score is None else score, server)
            now = self._now(self._match.win(*scores), self._match.outcomes(*scores))
        frames = frames_of([now], [self._typed])
        if scores:
            frames["table"] = frames["table"].with_columns(
                score=pl.Series([str(scores[0])]),
                server=pl.Series([self._server(scores)], dtype=pl.String),
                p_a_before=self._before.win,
            )
        frames["table"], line_notes = with_lines(frames, [as_line(total)], [as_line(handicap)])
        notes, title = (*now.notes, *line_notes), self._title(scores)
        return Prediction(title=title, notes=notes, as_of=now.results_to, points=played, **frames)

    def __repr__(self) -> str:
        return f"<Live: {self._title([])}>"

    @cached_property
    def _match(self) -> LiveMatch:
        before, scoring = self._before, self._fit.scoring
        win, serve_sum = before.win[0], before.serve_sums[0]
        return LiveMatch(win, before.rules, serve_sum, scoring.spread, scoring.lasting)

    @cached_property
    def _names(self) -> tuple[str, str]:
        _, a, b, _ = self._before.matchups[0]
        return side_name(a), side_name(b)

    def _side(self, server: str) -> int:
        """A or B, from those letters or from enough of a name to tell the two sides apart."""
        for spellings in (self._typed, self._names, ("A", "B"), ("a", "b")):
            if spellings.count(server) == 1:
                return spellings.index(server)
        fits = [
            words_in(str(server), f"{typed} {name}")
            for typed, name in zip(self._typed, self._names, strict=True)
        ]
        if fits.count(True) != 1:
            raise NetcordError(
                setting("server") + f" is {self._names[A]} (or A) or {self._names[B]} (or B), "
                f"not {server!r}."
            )
        return fits.index(True)

    def _scores(self, text: str, server: str | None) -> list[Score]:
        """The score; between sets, if the server is not given, one for each possible server."""
        rules = self._match.rules
        if server is not None:
            return [read_score(text, rules, self._side(server))]
        either = [read_score(text, rules, side) for side in (A, B)]
        if any(either[A].games) or any(either[A].points):
            raise NetcordError(
                "Say who serves next, as in " + setting("server", self._typed[A]) + "."
            )
        return either

    def _after_points(
        self, text: str, server: str | None
    ) -> tuple[Forecast, list[Score], pl.DataFrame]:
        """The forecast and the score after the last point, and a row for each point."""
        if server is None:
            raise NetcordError(
                "Say who served first, as in " + setting("server", self._typed[A]) + "."
            )
        scores, winners = read_points(text, self._match.rules, self._side(server))
        win, importance = self._match.course(scores, winners)
        now = self._now(win[-1], self._match.outcomes_after(scores, winners))
        columns = (
            range(1, len(scores)),
            [len(score.sets) + 1 for score in scores[:-1]],
            [self._names[score.server] for score in scores[:-1]],
            [self._names[winner] for winner in winners],
            [str(score) for score in scores[1:]],
            win[1:],
            importance,
        )
        return now, scores[-1:], pl.DataFrame(dict(zip(POINTS, columns, strict=True)), POINTS)

    def _now(self, win: float, outcomes: Outcomes) -> Forecast:
        shifts = self._before.shifts | {"score": win - self._before.win}
        return replace(self._before, win=np.array([win]), shifts=shifts, outcomes=outcomes)

    def _server(self, scores: list[Score]) -> str | None:
        known = len(scores) == 1 and not scores[0].is_over
        return self._names[scores[0].server] if known else None

    def _title(self, scores: list[Score]) -> str:
        played = self._before.matchups[0].played
        subject = " v ".join(self._names) + (f" at {scores[0]}" if scores else "")
        if server := self._server(scores):
            subject += f", {server} to serve"
        return f"{subject}: {self._fit.describe(played.surface, str(played.rules))}"


def predict(
    fit: Fit,
    a: PlayerName,
    b: Opponent,
    *,
    event: PlayedAt = None,
    surface: Usual[Surface] = None,
    best_of: Usual[BestOf] = None,
    match_format: MatchRules = None,
    score: Usual[str | None] = None,
    points: Annotated[str | None, Hint(placeholder="LETTERS")] = None,
    server: Usual[Annotated[str | None, Hint(names="player")]] = None,
    total: Total = None,
    handicap: Handicap = None,
) -> Prediction:
    """Forecast a match, before it or live: who wins, by what score, and why.

    Args:
        score: the score now, from A's side, as in '6-4 2-3 30-15'.
        points: the points so far: A or B for each one's winner, or S and R for server and returner.
        server: with a score, who serves next. With a list of points, who served the first.

    >>> matches = netcord.demo()
    >>> a, b = netcord.form(matches).table["player"][:2]
    >>> forecast = netcord.predict(matches, a, b, score="6-4 2-3 30-15", server=a)
    >>> forecast.totals["games"].min(), forecast.over_under(18.5)["p_over"].round(6).item()
    (19, 1.0)
    """
    match = live(
        fit, a, b, event=event, surface=surface, best_of=best_of, match_format=match_format
    )
    return match.predict(score=score, points=points, server=server, total=total, handicap=handicap)


def live(
    fit: Fit,
    a: PlayerName,
    b: Opponent,
    *,
    event: PlayedAt = None,
    surface: Surface = None,
    best_of: BestOf = None,
    match_format: MatchRules = None,
) -> Live:
    """One match to follow. Its `chance` at a score takes far less than a millisecond.

    >>> model = netcord.forecaster(netcord.demo())
    >>> match = model.live(*model.form().table["player"][:2])
    >>> match.chance("6-4 2-3 30-15", server="A") > match.chance("4-6")
    True
    """
    surface = None if surface is None else as_surface(surface)
    check_length(match_format, best_of)
    fit = fit.implied_by(a, b)
    finder = fit.finder()
    sides = finder.find_side(a), finder.find_side(b)
    check_sides(fit, *sides)
    edition = None if event is None else fit.calendar.latest(event)
    played = conditions_of(edition, fit.matches.usual_format, surface, best_of, match_format)
    before = forecast(fit, [Matchup(0, *sides, played)], finder.notes)
    return Live(fit, (a, b), before, fit.inputs, fit.credits)
