"""A typed score, checked against a competition's rules."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from netcord.club.rules import ANY_FORMAT, Rules
from netcord.club.store import Fixture
from netcord.club.usual_scores import example_score
from netcord.data.scores.rules import Score, judge, read_score
from netcord.data.scores.spelling import Written, turned, written
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.spelling import printable
from netcord.tennis.formats import MATCH_TIEBREAK, Format

_GIVEN_UP = ("retired", "defaulted", "walkover")
_written = lru_cache(4096)(written)


class Played(NamedTuple):
    """The columns of a fixture that say how it ended, from side a's view."""

    outcome: str
    winner: str | None
    score: str | None
    format: str | None
    a_sets: int | None
    b_sets: int | None
    a_games: int | None
    b_games: int | None

    def turned(self) -> "Played":
        winner = self.winner and {"a": "b", "b": "a"}[self.winner]
        counts = self.b_sets, self.a_sets, self.b_games, self.a_games
        return Played(self.outcome, winner, self.score and turned(self.score), self.format, *counts)


def meaning_of(played: Played) -> object:
    """What two spellings of one result share."""
    score = _written(played.score)
    return played.winner, score and (score.sets, score.ending)


def played_in(fixture: Fixture) -> Played:
    return Played._make(getattr(fixture, name) for name in Played._fields)


def as_entered(fixture: Fixture) -> tuple[str, str | None]:
    """A result's score, and the winner's seat if the score does not show it."""
    is_level = (fixture.a_sets, fixture.a_games) == (fixture.b_sets, fixture.b_games)
    return fixture.score or "", fixture.winner if is_level or fixture.outcome in _GIVEN_UP else None


def checked(score: object, winner: str | None, rules: Rules, *, needs_winner: bool) -> Played:
    """A score from side a's view, with the side that is said to have won, if either is."""
    text = " ".join(printable(score).split()) if isinstance(score, str) else ""
    judged = _judged(text, rules)
    by_score = {1: "a", -1: "b", None: None}[judged.lead]
    outcome = judged.outcome
    if outcome in _GIVEN_UP and not winner:
        raise NetcordError(f"{text!r} does not say who won.", "Give " + setting("winner") + ".")
    if winner and by_score not in (None, winner):
        raise NetcordError(
            setting("winner") + f" did not win by {text!r}.",
            "Write " + setting("score") + " from the view of the side named first.",
        )
    if winner and outcome == "drawn" and needs_winner and not _says_how_it_ended(text):
        outcome = "completed"  # A timed match that was level, and settled on a deciding point.
    elif winner and outcome in ("drawn", "unfinished"):
        raise NetcordError(setting("winner") + f" does not go with {text!r}, which nobody won.")
    elif needs_winner and not (winner or by_score):
        raise NetcordError(setting("score") + f" {text!r} has no winner, and this match needs one.")
    counts = judged.winner_sets, judged.loser_sets, judged.winner_games, judged.loser_games
    stated = None if rules.match_format == ANY_FORMAT and not judged.sets else judged.format
    return Played(outcome, winner or by_score, text, str(stated) if stated else None, *counts)


def _says_how_it_ended(text: str) -> bool:
    score = written(text)
    return bool(score and score.ending)


def _ends_in_a_match_tiebreak(score: Written, format: Format) -> bool:
    shortened = replace(format, final_set=MATCH_TIEBREAK)
    judged = judge(score, [shortened])
    return format.best_of > 1 and (judged.format, judged.outcome) == (shortened, "completed")


def _judged(text: str, rules: Rules) -> Score:
    is_free = rules.match_format == ANY_FORMAT
    if (score := written(text)) is None or not text.isprintable():
        example = f"Write it as in {example_score(rules)}, 3-1 ret, or w/o."
        raise NetcordError(setting("score") + f" {text[:40]!r} is not a score.", example)
    format = None if is_free else Format.parse(rules.match_format)
    if format and rules.total:
        format = replace(format, in_points=True)
    judged = read_score(text) if format is None else judge(score, [format])
    played_as = "" if is_free else f" ({rules.match_format})"
    if judged == Score("unknown") or (format and judged.format != format):
        cause = setting("score") + f" {text!r} is not a possible score{played_as}."
        if format and _ends_in_a_match_tiebreak(score, format):
            needed = setting("match_format", "match tiebreak")
            remedy = "If a tiebreak replaces the final set, the competition needs " + needed + "."
            raise NetcordError(cause, remedy)
        raise NetcordError(cause)
    if judged.outcome == "unfinished" and not score.ending:
        raise NetcordError(
            setting("score") + f" {text!r} is not a finished match{played_as}.",
            "If it stopped there, add ret or unfinished.",
        )
    points = sum(map(sum, score.sets))
    if rules.total and not score.ending and points != rules.total:
        raise NetcordError(setting("score") + f" {text!r} adds up to {points}, not {rules.total}.")
    return judged
