"""A race to a number of wins: what a game, a tiebreak and a set have in common."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netcord.tennis.formats import SetRules
from netcord.tennis.live_scores import Pair

Chances = NDArray[np.float64]
Step = Callable[[Pair], Chances]
"""A's chance of winning the next point or game, at a score."""


def moves(
    rules: SetRules, step: Step, score: Pair, followed_to: int = 0
) -> tuple[tuple[Pair, Chances], tuple[Pair, Chances]]:
    """The next score and its chance if A goes ahead, and if B does.

    A race that needs a lead of two has no last score. So from a deuce of `followed_to` all or
    more, the move is straight to the end, with the sum of the geometric series as its chance.
    """
    own, other = score
    first = step(score)
    if rules.tiebreak_at is None and own == other >= max(rules.games - 1, followed_to):
        second = step((own + 1, other))
        both, neither = first * second, (1 - first) * (1 - second)
        decided = both + neither
        return ((own + 2, other), both / decided), ((own, other + 2), neither / decided)
    return ((own + 1, other), first), ((own, other + 1), 1 - first)


def passing_chances(
    rules: SetRules, step: Step, start: Pair = (0, 0), followed_to: int = 0
) -> dict[Pair, Chances]:
    """The chance that the race passes through each score, or ends at it."""
    reached: dict[Pair, Chances] = {}
    ahead: dict[Pair, Any] = defaultdict(float, {start: np.ones_like(step(start))})
    while ahead:
        score = min(ahead, key=sum)
        reached[score] = ahead.pop(score)
        if rules.is_under_way(*score):
            for following, chance in moves(rules, step, score, followed_to):
                ahead[following] += reached[score] * chance
    return reached


def race_winner(rules: SetRules, step: Step, start: Pair = (0, 0)) -> Chances:
    """A's chance of winning the race."""
    reached = passing_chances(rules, step, start)
    won, lost = (
        sum(chance for score, chance in reached.items() if rules.is_won(*score[::order]))
        for order in (1, -1)
    )
    # Rounding must not carry a chance past 1.
    return np.asarray(won / (won + lost))
