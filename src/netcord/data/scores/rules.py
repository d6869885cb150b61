"""What the rules of tennis make of one score: played out, cut short or impossible."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, cycle
from typing import Literal, NamedTuple

from netcord.data.scores.spelling import Set, Written, is_level, written
from netcord.tennis.formats import (
    ADVANTAGE_SET,
    FAST4_SET,
    MATCH_TIEBREAK,
    TIEBREAK_SET,
    Format,
    SetRules,
)

# The ways in which a set is played, commonest first.
_USUAL_SETS = (
    TIEBREAK_SET,
    ADVANTAGE_SET,
    SetRules(6, 8),
    SetRules(6, 5),
    SetRules(4, 4),
    FAST4_SET,
)
SETS = (*_USUAL_SETS, *(SetRules(games, at) for games in (8, 5) for at in (games, games - 1)))
MATCH_TIEBREAKS = (MATCH_TIEBREAK, SetRules(1, 0, 7), SetRules(1, 0, 11))
_TIEBREAK_AT_TWELVE = SetRules(6, 12)
FINAL_SETS = (*SETS[:2], _TIEBREAK_AT_TWELVE, *MATCH_TIEBREAKS)
ONLY_SETS = (
    TIEBREAK_SET,
    *(SetRules(games, all_square) for games in (8, 10) for all_square in (games, games - 1)),
    *(SetRules(games, games - 1) for games in (9, 6, 7, 11, 12)),
    *(SetRules(games, games) for games in (9, 4)),
    FAST4_SET,
    ADVANTAGE_SET,
)
TIMED = Format(best_of=1, timed=True)
MOST_SETS_WON = 3
_MOST_TIMED_GAMES = 40
# The fewest games of a winner who is behind, and by how many at most: in three sets, and in five.
_TOTALS_OF_A_WIN = ((7, 4), (18, 9))
_LONGEST_SET = 70  # Wimbledon 2010

State = Literal["won", "under way"] | None


class Score(NamedTuple):
    """A score from the side of the player named first. Counts are None if it gives none."""

    outcome: str
    winner_games: int | None = None
    loser_games: int | None = None
    winner_sets: int | None = None
    loser_sets: int | None = None
    winner_tiebreaks: int | None = None
    loser_tiebreaks: int | None = None
    match_tiebreak: bool = False
    sets: tuple[Set, ...] = ()
    format: Format | None = None
    """The rules under which it was counted."""

    @property
    def lead(self) -> int | None:
        """Who won by the score alone: 1 the first side, -1 the second."""
        margin = (self.winner_sets or 0) - (self.loser_sets or 0)
        decided = margin and self.outcome in ("completed", "unknown")
        return (1 if margin > 0 else -1) if decided else None


UNREADABLE = Score("unknown")


def parse_score(text: str | None, *, match_tiebreaks: bool = False) -> Score:
    """The games, sets and outcome of a score written from the winner's side. Never raises.

    `match_tiebreaks` says that the event plays them, so a deciding 10-8 is one, not a long set.

    >>> parse_score("7-64, 3-6, 10-7")[:3]
    ('completed', 11, 12)
    """
    score = written(text)
    return given_winner(score, _by_itself(score, match_tiebreaks))


@lru_cache(maxsize=2**14)
def read_score(text: str | None) -> Score:
    """As `parse_score`, but either side may have won, and a score cut short is unfinished."""
    return _by_itself(written(text), match_tiebreaks=False)


def is_score(text: str | None) -> bool:
    """Whether a cell holds a possible score, or says why there is none, as W/O does."""
    return read_score(text) != UNREADABLE


def lead(text: str | None) -> int | None:
    """Who won by a score that looks finished: 1 the first side, -1 the second."""
    return read_score(text).lead


def given_winner(score: Written | None, judged: Score) -> Score:
    """A judged score, once it is known that the first side won."""
    if score is None:
        return UNREADABLE
    if judged.lead == -1:
        is_total = judged.format == TIMED and _may_be_winners_total(*score.sets[0])
        return judged._replace(winner_sets=1, loser_sets=0) if is_total else UNREADABLE
    if judged.outcome == "unfinished" and not score.ending:
        return judged._replace(outcome="retired")
    if judged.outcome == "drawn":
        return judged._replace(outcome="completed") if judged.winner_games else UNREADABLE
    return judged


def _may_be_winners_total(won: int, lost: int) -> bool:
    """Whether a match can be won with so many games in all: 0-6 7-6 7-6 comes to 14-18."""
    return any(won >= least and lost - won <= behind for least, behind in _TOTALS_OF_A_WIN)


def _by_itself(score: Written | None, match_tiebreaks: bool) -> Score:
    if score is None:
        return UNREADABLE
    if is_tally(score):
        return as_tally(score)
    lone = len(score.sets) == 1 and not score.ending
    best_of = played_out_length(score) or (1 if lone else 3)
    formats = [Format(best_of, final_set=MATCH_TIEBREAK)] * match_tiebreaks
    judged = judge(score, formats or [Format(best_of)])
    return judge(score, [TIMED]) if lone and judged.outcome != "completed" else judged


def is_tally(score: Written) -> bool:
    """Whether a score may count sets, not games, as 2-1 does."""
    lone = len(score.sets) == 1 and not score.ending and not score.in_points
    return lone and max(score.sets[0]) <= MOST_SETS_WON


def as_tally(score: Written) -> Score:
    first, second = score.sets[0]
    outcome = "drawn" if first == second else "unknown"
    return Score(outcome, winner_sets=first, loser_sets=second, sets=score.sets)


def played_out_length(score: Written) -> int | None:
    """The best of how many sets a score is, if some format has it end just there."""
    best_of = _length(score)
    formats = () if score.ending else chain([_format(best_of)], _other_formats(score, best_of))
    return best_of if any(_state(score, rules) == "won" for rules in formats) else None


def judge(score: Written, formats: Sequence[Format], *, dead_sets: bool = False) -> Score:
    """A score under the first of an event's formats that allows it, else under any that does.

    `dead_sets` allows a third set to have been played when two had settled the match.
    """
    if not score.sets:
        return _counted(score, formats[0], None)
    for state, rules in _attempts(score, formats):
        if _state(score, rules, dead_sets) == state:
            return _counted(score, rules, state)
    return Score("unfinished") if score.ending == "unfinished" else UNREADABLE


def _attempts(score: Written, formats: Sequence[Format]) -> Iterator[tuple[State, Format]]:
    """The readings of a score, likeliest first."""
    best_of = formats[0].best_of
    yield from (("won", rules) for rules in formats)
    # In a draw of advantage sets too, 6-3 7-6 is far more likely whole than cut short.
    if best_of > 1:
        yield "won", _format(best_of)
    # And 13-12 is far more likely a tiebreak at 12-12 than a retirement.
    if best_of > 1 and not score.ending and formats[0].set_rules(best_of) == ADVANTAGE_SET:
        yield "won", replace(formats[0], final_set=_TIEBREAK_AT_TWELVE)
    yield from (("under way", rules) for rules in formats)
    # One match may be played to other rules than the rest, or its length be given wrongly.
    yield from (("won", rules) for rules in _other_formats(score, _length(score)))
    for length in (best_of, 3, 5) if score.ending else (best_of,):
        yield from (("under way", rules) for rules in _other_formats(score, length))


class SetStates(dict[tuple[Set, bool], State]):
    """Whether a set can end or stand at each score, in games or in points. Filled as it is used."""

    def __init__(self, rules: SetRules) -> None:
        self.rules, self.is_match_tiebreak = rules, rules.is_match_tiebreak

    def __missing__(self, score: tuple[Set, bool]) -> State:
        return self.setdefault(score, _set_state(self.rules, *score))


states = cache(SetStates)


@cache
def _each_set(rules: Format) -> list[SetStates]:
    return [states(rules.set_rules(number + 1)) for number in range(rules.best_of)]


def _set_state(rules: SetRules, pair: Set, in_points: bool) -> State:
    most, least = max(pair), min(pair)
    if most > _LONGEST_SET or (in_points and not rules.is_match_tiebreak):
        return None
    if not rules.is_match_tiebreak:
        if rules.is_won(most, least):
            return "won"
        return "under way" if rules.is_under_way(most, least) else None
    target = rules.tiebreak_points
    if (most, least) == (1, 0):
        return "won"
    if not in_points and states(TIEBREAK_SET)[pair, False]:
        return None
    if most == max(target, least + 2) or most == target == least + 1:
        return "won"
    return "under way" if most < target or most - least < 2 else None


def _state(score: Written, rules: Format, dead_sets: bool = False) -> State:
    """Whether a match can end at this score, or stand at it."""
    if rules.timed:
        possible = not score.in_points and max(map(max, score.sets)) <= _MOST_TIMED_GAMES
        return "won" if possible else None
    last, won, to_win = len(score.sets), [0, 0], rules.sets_to_win
    if last > rules.best_of:
        return None
    for number, (pair, own) in enumerate(zip(score.sets, _each_set(rules), strict=False), 1):
        state = own[pair, score.in_points and number == last]
        if to_win in won and not (dead_sets and state == "won" and number == rules.best_of == 3):
            return None
        if state != "won":
            return state if number == last else None
        won[pair[1] > pair[0]] += 1
    return "won" if max(won) >= to_win else "under way"


def _length(score: Written) -> int:
    won = sum(first > second for first, second in score.sets)
    return min(5, max(1, 2 * max(won, len(score.sets) - won) - 1))


def _other_formats(score: Written, best_of: int) -> Iterator[Format]:
    """The formats of one length that are worth trying on a score, commonest first."""
    if best_of == 1:
        yield from (_format(1, rules) for rules in (*ONLY_SETS, *MATCH_TIEBREAKS))
        return
    deciding = len(score.sets) == best_of and is_level(score.sets[:-1])
    for rules in _USUAL_SETS:
        if states(rules)[score.sets[0], False]:
            yield _format(best_of, rules)
            yield from (_format(best_of, rules, final) for final in FINAL_SETS if deciding)


_format = cache(Format)


def _counted(score: Written, rules: Format, state: State) -> Score:
    games, won, tiebreaks, match_tiebreak = [0, 0], [0, 0], [0, 0], False
    for number, (pair, own) in enumerate(zip(score.sets, cycle(_each_set(rules))), 1):
        leader, match_tiebreak = pair[1] > pair[0], own.is_match_tiebreak
        finished = number < len(score.sets) or own[pair, score.in_points] == "won"
        if match_tiebreak:
            games[leader] += finished
        else:
            games[0] += pair[0]
            games[1] += pair[1]
            tiebreaks[leader] += finished and abs(pair[0] - pair[1]) == 1
        won[leader] += finished
    outcome = score.ending or ("completed" if state == "won" else "unfinished")
    if rules.timed:
        won, tiebreaks = [int(games[0] > games[1]), int(games[1] > games[0])], [0, 0]
        outcome = score.ending or ("completed" if any(won) else "drawn")
    counts = (games[0], games[1], won[0], won[1], tiebreaks[0], tiebreaks[1])
    return Score(outcome, *counts, match_tiebreak, score.sets, rules)
