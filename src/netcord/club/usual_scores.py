"""The scores with which a competition's sets usually end."""

from typing import NamedTuple

from netcord.club.rules import ANY_FORMAT, Rules
from netcord.tennis.formats import Format, SetRules

TIMED_GAMES = range(14)
"""The games that a side usually wins in a match that is played to time."""
_EXTRA_GAMES = 3


class SetScores(NamedTuple):
    title: str
    always_played: bool
    won: list[tuple[str, str]]
    """Each score as it is written when the first side wins by it, and when the second does."""
    level: str = ""


def usual_scores(rules: Rules) -> list[SetScores]:
    """The scores to offer for each set. There are none for a match that is played to time."""
    if total := rules.total:
        won = [_both_ways(total - lost, lost) for lost in range((total + 1) // 2)]
        return [SetScores("Points", True, won, "" if total % 2 else f"{total // 2}-{total // 2}")]
    format = Format() if rules.match_format == ANY_FORMAT else Format.parse(rules.match_format)
    if format.timed:
        return []
    sets = []
    for number in range(1, format.best_of + 1):
        own = format.set_rules(number)
        title = "Games" if format.best_of == 1 else f"Set {number}"
        title = "Match tiebreak" if own.is_match_tiebreak else title
        sets.append(SetScores(title, number <= format.sets_to_win, _endings(own)))
    return sets


def example_score(rules: Rules) -> str:
    sets = [each.won[len(each.won) // 2][0] for each in usual_scores(rules) if each.always_played]
    return " ".join(sets) or "5-3"


def _endings(rules: SetRules) -> list[tuple[str, str]]:
    form = "{}-{}"
    if rules.is_match_tiebreak:  # Its points are counted as a set's games are.
        points = rules.tiebreak_points
        rules, form = SetRules(points, points - 1 if rules.sudden_death else None), "[{}-{}]"
    most = rules.games + _EXTRA_GAMES
    scores = ((won, lost) for lost in range(most) for won in range(rules.games, most + 1))
    return [_both_ways(*score, form) for score in scores if rules.is_won(*score)]


def _both_ways(won: int, lost: int, form: str = "{}-{}") -> tuple[str, str]:
    return form.format(won, lost), form.format(lost, won)
