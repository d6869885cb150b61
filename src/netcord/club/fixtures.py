"""One fixture as it stands, and the scores with which its sets usually end."""

from datetime import date
from typing import NamedTuple

from netcord.club import entering
from netcord.club.rules import ANY_FORMAT, Kind, Rules
from netcord.club.store import Store
from netcord.tennis.formats import Format, SetRules

_EXTRA_GAMES = 3


class FixtureState(NamedTuple):
    id: int
    competition: str
    round: str
    kind: Kind
    closed: bool
    """Whether its round is closed."""
    rules: Rules
    a: str
    b: str
    day: date | None
    result: str
    """As in "Ann beat Bea 6-4 6-3". It is empty if the match is still to play."""


def state_of(store: Store, id: int) -> FixtureState:
    fixture = store.fixture(id)
    round = store.round(fixture.round)
    a, b = map(store.name, fixture.sides)
    return FixtureState(
        id=id,
        competition=store.competition_of(round).name,
        round=round.name,
        kind=round.kind,
        closed=bool(round.closed),
        rules=round.rules,
        a=a,
        b=b,
        day=date.fromisoformat(fixture.day) if fixture.day else None,
        result=entering.in_words(store, fixture) if fixture.outcome else "",
    )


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
