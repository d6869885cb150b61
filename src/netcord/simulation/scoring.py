"""Playing many matches at once, point by point. Side 0 or 1 is an index throughout."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

TALLIES = ("serve_points", "serve_points_won", "serve_games", "saved", "faced")
MOST_SETS = 5
_GAMES_BEFORE_TIEBREAK = 12


@dataclass(frozen=True)
class Played:
    """What happened in each match."""

    games: Ints
    """By match, set and side."""
    tiebreak_points: Ints
    """The points of the tiebreak's loser by match and set, or -1."""
    tallies: Ints
    """By match, side and `TALLIES`."""
    sets: Ints
    """Finished sets won, by match and side."""


def play_matches(
    serve: Floats, best_of: Ints, most_games: Ints, rng: np.random.Generator
) -> Played:
    """Play tiebreak sets, given each side's chance of winning a point on serve.

    A match is abandoned when it reaches `most_games` games.
    """
    count = len(serve)
    games = np.zeros((count, MOST_SETS, 2), np.int64)
    tiebreak_points = np.full((count, MOST_SETS), -1)
    tallies = np.zeros((count, 2, len(TALLIES)), np.int64)
    sets = np.zeros((count, 2), np.int64)
    toss = rng.integers(2, size=count)
    for number in range(MOST_SETS):
        so_far = games.sum(axis=(1, 2))
        live = np.flatnonzero((sets.max(axis=1) <= best_of // 2) & (so_far < most_games))
        opener, allowed = (toss + so_far)[live] % 2, (most_games - so_far)[live]
        score, tallied = _play_to_six_all(serve[live], opener, allowed, rng)
        tallies[live] += tallied

        tied = (score.min(axis=1) == 6) & (allowed > _GAMES_BEFORE_TIEBREAK)
        points, tallied = _play_tiebreaks(serve[live[tied]], opener[tied], rng)
        tallies[live[tied]] += tallied
        score[tied, points.argmax(axis=1)] += 1
        tiebreak_points[live[tied], number] = points.min(axis=1)

        games[live, number] = score
        finished = tied | _decided(score[:, 0], score[:, 1], 6)
        sets[live[finished], score[finished].argmax(axis=1)] += 1
    return Played(games, tiebreak_points, tallies, sets)


def _decided(one: Ints, other: Ints, target: int) -> NDArray[np.bool_]:
    return np.asarray((np.maximum(one, other) >= target) & (np.abs(one - other) >= 2))


def _play_to_six_all(
    serve: Floats, opener: Ints, allowed: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Games and tallies of a set, short of its tiebreak.

    Games are independent, so all twelve are played at once and those after the end dropped.
    """
    numbers = np.arange(1, _GAMES_BEFORE_TIEBREAK + 1)
    server = (opener[:, None] + numbers - 1) % 2
    each = _play_games(np.take_along_axis(serve, server, axis=1).ravel(), rng)
    each = each.reshape(len(TALLIES), *server.shape)
    held = 2 * each[1] > each[0]
    first_side = np.cumsum(held == (server == 0), axis=1)
    over = _decided(first_side, numbers - first_side, 6) | (numbers >= allowed[:, None])
    over[:, -1] = True
    length = over.argmax(axis=1) + 1
    won = first_side[np.arange(len(serve)), length - 1]
    counted = [(numbers <= length[:, None]) & (server == side) for side in (0, 1)]
    tallies = np.stack([np.einsum("tmg,mg->mt", each, mask) for mask in counted], axis=1)
    return np.column_stack([won, length - won]), tallies


def _play_games(chance: Floats, rng: np.random.Generator) -> Ints:
    """The server's tallies in each game, by `TALLIES` and game."""
    tallies = np.zeros((len(TALLIES), len(chance)), np.int64)
    points, won, games, saved, faced = tallies
    games += 1
    # The first three points can neither end a game nor be break points.
    score = (rng.random((3, len(chance))) < chance).sum(axis=0, dtype=np.int16)
    live, played = np.arange(len(chance)), 3
    while len(live):
        wins = rng.random(len(live)) < chance[live]
        break_point = (played - score >= 3) & (2 * score < played)
        faced[live[break_point]] += 1
        saved[live[break_point & wins]] += 1
        score, played = score + wins, played + 1
        over = _decided(score, played - score, 4)
        points[live[over]], won[live[over]] = played, score[over]
        live, score = live[~over], score[~over]
    return tallies


def _play_tiebreaks(serve: Floats, opener: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Each side's points and tallies in a tiebreak."""
    points = np.zeros((len(serve), 2), np.int64)
    tallies = np.zeros((len(serve), 2, len(TALLIES)), np.int64)
    live, played = np.arange(len(serve)), 0
    while len(live):
        played += 1
        server = (opener[live] + played // 2) % 2
        wins = rng.random(len(live)) < serve[live, server]
        tallies[live, server, 0] += 1
        tallies[live, server, 1] += wins
        points[live, np.where(wins, server, 1 - server)] += 1
        live = live[~_decided(points[live, 0], points[live, 1], 7)]
    return points, tallies
