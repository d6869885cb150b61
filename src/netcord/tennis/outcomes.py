"""How a match may end: its sets, its total of games, its margin and its tiebreaks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcord.tennis.formats import Format, SetRules
from netcord.tennis.independent_points import IndependentPoints
from netcord.tennis.live_scores import A, B, Pair, Score, one_more
from netcord.tennis.races import Chances


def set_scores(rules: Format) -> list[Pair]:
    """Sets won and lost, from the clearest win to the clearest defeat."""
    need = rules.sets_to_win
    return [(need, lost) for lost in range(need)] + [(won, need) for won in reversed(range(need))]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Chances from A's side, a row a match. A tiebreak, or a match tiebreak, counts as one game."""

    set_scores: Chances
    """A column for each of `set_scores(rules)`."""
    total: Chances
    """A column for each of `totals`."""
    margin: Chances
    """A column for each of `margins`."""
    tiebreak: Chances
    """The chance that some set has a tiebreak. A match tiebreak is not one."""
    holds: Chances
    """The chance that A holds a service game, and that B does."""

    @property
    def win(self) -> Chances:
        return np.asarray(self.set_scores[:, : self.set_scores.shape[1] // 2].sum(axis=1))

    @property
    def totals(self) -> NDArray[np.int64]:
        """Games played: 0, 1, 2, ..."""
        return np.arange(self.total.shape[1])

    @property
    def margins(self) -> NDArray[np.int64]:
        """A's games less B's: ..., -1, 0, 1, ..."""
        widest = self.margin.shape[1] // 2
        return np.arange(-widest, widest + 1)

    @property
    def mean_total(self) -> Chances:
        return self.total @ self.totals

    @property
    def mean_margin(self) -> Chances:
        return self.margin @ self.margins

    def mixed(self, weights: Chances) -> "Outcomes":
        """A row for each row of `weights`: the mixture of these rows in those shares."""
        return Outcomes(*(weights @ getattr(self, each.name) for each in fields(self)))

    @staticmethod
    def stacked(
        parts: Sequence["Outcomes"], rows: NDArray[np.intp] | slice = slice(None)
    ) -> "Outcomes":
        """Some `rows` of several outcomes of one format, set one below another."""
        columns = ([getattr(part, each.name) for part in parts] for each in fields(Outcomes))
        return Outcomes(*(np.concatenate(column)[rows] for column in columns))


class _Sets(NamedTuple):
    """The chance that some sets go a certain way, split by their games. A column an element."""

    total: Chances
    margin: Chances
    """With a margin of 0 in the middle row."""
    no_tiebreak: Chances
    """One row: the part of the chance in which they have no tiebreak."""

    def then(self, following: "_Sets") -> "_Sets":
        return _Sets(*map(_convolved, self, following))


def outcomes(points: IndependentPoints, starts: Iterable[Score] = ()) -> Outcomes:
    """How the match ends from a score, or from any of some equally likely ones at one set.

    By default it is yet to start, and a coin decides who serves.
    """
    rules = points.rules
    starts = list(starts) or [Score(rules, A), Score(rules, B)]
    share = np.full(points.point.shape[1], 1 / len(starts))

    ahead: dict[tuple[Pair, int, Pair, Pair], list[_Sets]] = defaultdict(list)
    for start in starts:
        so_far = _Sets(share[None], share[None], share[None])
        for number, games in enumerate(start.sets, 1):
            so_far = so_far.then(_of_endings(rules.set_rules(number), {games: np.ones(len(share))}))
        ahead[start.sets_won, start.game_server, start.games, start.points].append(so_far)
    ended: dict[Pair, list[_Sets]] = {sets: [] for sets in set_scores(rules)}
    while ahead:
        state = min(ahead, key=lambda each: sum(each[0]))
        sets, so_far = state[0], _summed(ahead.pop(state))
        if sets in ended:
            ended[sets].append(so_far)
            continue
        ways = _set_ways(points, rules.set_rules(sum(sets) + 1), *state[1:])
        for (winner, server), way in ways.items():
            ahead[one_more(sets, winner), server, (0, 0), (0, 0)].append(so_far.then(way))

    by_sets = [sum((way.total.sum(axis=0) for way in each), 0 * share) for each in ended.values()]
    total, margin, no_tiebreak = _summed([way for each in ended.values() for way in each])
    tiebreak = np.clip(1 - no_tiebreak[0], 0, 1)
    return Outcomes(np.column_stack(by_sets), total.T, margin.T, tiebreak, points.holds)


@lru_cache(maxsize=32)  # The sets yet to start are the same at every point of a live match.
def _set_ways(
    points: IndependentPoints, rules: SetRules, server: int, games: Pair, at: Pair
) -> dict[Pair, _Sets]:
    """The ways in which a set ends, by who wins it and who serves next."""
    grouped: dict[Pair, dict[Pair, Chances]] = defaultdict(dict)
    for end, chance in points.set_endings(rules, server, games, at).items():
        grouped[int(end[A] < end[B]), (server + sum(end) - sum(games)) % 2][end] = chance
    return {way: _of_endings(rules, ends) for way, ends in grouped.items()}


def _of_endings(rules: SetRules, endings: dict[Pair, Chances]) -> _Sets:
    size, widest = len(next(iter(endings.values()))), max(abs(a - b) for a, b in endings)
    heights = max(map(sum, endings)) + 1, 2 * widest + 1, 1
    ways = _Sets(*(np.zeros((height, size)) for height in heights))
    for (own, other), chance in endings.items():
        ways.total[own + other] += chance
        ways.margin[widest + own - other] += chance
        if rules.is_match_tiebreak or min(own, other) != rules.tiebreak_at:
            ways.no_tiebreak[0] += chance
    return ways


def _convolved(first: Chances, second: Chances) -> Chances:
    """The distribution of a sum of two counts, column by column."""
    if len(first) == 1:
        return first * second
    result = np.zeros((len(first) + len(second) - 1, first.shape[1]))
    for shift in np.flatnonzero(second.any(axis=1)):
        result[shift : shift + len(first)] += first * second[shift]
    return result


def _summed(ways: Sequence[_Sets]) -> _Sets:
    if len(ways) == 1:
        return ways[0]
    result = _Sets(*(np.zeros_like(max(parts, key=len)) for parts in zip(*ways, strict=True)))
    for total, margin, no_tiebreak in ways:
        edge = (len(result.margin) - len(margin)) // 2
        result.total[: len(total)] += total
        result.margin[edge : edge + len(margin)] += margin
        result.no_tiebreak[:] += no_tiebreak
    return result
