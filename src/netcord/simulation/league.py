"""A fictional club league of any size, with the skills behind its results."""

import itertools
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcord.errors import require_number, require_whole
from netcord.simulation import names

_GAMES = 13  # the longest set; its tiebreak counts as one game
_SETS_WON = ((6, 0), (6, 1), (6, 2), (6, 3), (6, 4), (7, 5), (7, 6))
# Read backwards, these are the same scores from the other side.
_SET_SCORES = (*_SETS_WON, *((lost, won) for won, lost in reversed(_SETS_WON)))
_FIRST_DAY = np.datetime64("2025-01-06")
_CHUNK = 100_000


@dataclass(frozen=True, eq=False)
class SimulatedLeague:
    """A sheet for `netcord.load`, and the truth."""

    sheet: pl.DataFrame
    """date, winner, loser, score."""
    players: pl.DataFrame
    """player, and skill in log-odds of winning a game, with mean zero."""


def simulate_league(
    *,
    players: int = 40,
    matches: int = 600,
    seed: int = 0,
    spread: float = 0.35,
    form: float = 0.15,
    days: int = 357,
) -> SimulatedLeague:
    """Best-of-three matches between random pairs, spread over `days` from January 2025.

    Skills are normal with standard deviation `spread`. In each match each player's skill is moved
    by a normal draw with standard deviation `form`, and the difference gives a game's log-odds.
    """
    require_whole("players", players, 2)
    require_whole("matches", matches, 1)
    require_whole("days", days, 1)
    require_whole("seed", seed, 0)
    require_number("spread", spread, 0)
    require_number("form", form, 0)
    rng = np.random.default_rng(seed)
    people = names.people(players, rng)
    skill = rng.normal(0, spread, players)
    skill -= skill.mean()
    one = rng.integers(players, size=matches, dtype=np.int32)
    other = (one + rng.integers(1, players, size=matches, dtype=np.int32)) % players
    edge = skill[one] - skill[other] + rng.normal(0, form * np.sqrt(2), matches)
    chance = (0.5 + 0.5 * np.tanh(edge / 2)).astype(np.float32)

    endings = _set_endings()
    chunks = np.split(chance, range(_CHUNK, matches, _CHUNK))
    sets = np.concatenate([endings[_game_patterns(chunk, rng)] for chunk in chunks])
    one_won = (sets < len(_SETS_WON)).sum(axis=1) >= 2
    sets[~one_won] = len(_SET_SCORES) - 1 - sets[~one_won]
    sheet = {
        "date": _FIRST_DAY + np.arange(matches) * days // matches,
        "winner": people.gather(np.where(one_won, one, other)),
        "loser": people.gather(np.where(one_won, other, one)),
        "score": _match_scores().gather(np.ravel_multi_index(sets.T, (len(_SET_SCORES),) * 3)),
    }
    return SimulatedLeague(pl.DataFrame(sheet), pl.DataFrame({"player": people, "skill": skill}))


def _game_patterns(chance: NDArray[np.float32], rng: np.random.Generator) -> NDArray[np.uint16]:
    """For three sets a match, who would win each game: a bit a game."""
    patterns = np.zeros((3, len(chance)), np.uint16)
    for _ in range(_GAMES):
        patterns <<= 1
        patterns |= rng.random(patterns.shape, np.float32) < chance
    return patterns.T


def _set_endings() -> NDArray[np.uint8]:
    """For every pattern of games, the first of `_SET_SCORES` that it reaches."""
    won = np.cumsum(np.arange(2**_GAMES)[:, None] >> np.arange(_GAMES) & 1, axis=1)
    reached = [np.where(won[:, a + b - 1] == a, a + b, _GAMES + 1) for a, b in _SET_SCORES]
    return np.asarray(np.argmin(reached, axis=0), np.uint8)


def _match_scores() -> pl.Series:
    """The text of every three set scores, without the third if the winner took the first two."""
    scores = []
    for sets in itertools.product(_SET_SCORES, repeat=3):
        straight = all(won > lost for won, lost in sets[:2])
        scores.append(" ".join(f"{won}-{lost}" for won, lost in sets[: 2 if straight else 3]))
    return pl.Series(scores)
