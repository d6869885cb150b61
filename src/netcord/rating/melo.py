"""Melo and Melog for each group of players whom results link."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from netcord.errors import NetcordError
from netcord.matches.table import appearances
from netcord.methods.binomial import log_upper_tail
from netcord.methods.bradley_terry import Contests, fit_bradley_terry, unbounded_items
from netcord.methods.graphs import Floats, Indices, components
from netcord.rating.rules import Rules
from netcord.rating.uncertainty import MeloErrors
from netcord.wording import setting

_FALLBACK_DUMMY_GAMES = 1.0


@dataclass(frozen=True)
class Group:
    """The fit for players who are linked by games, or by padding losses to one qualifier.

    Items 0 to len(keys) − 1 are the players. The qualifier and the dummy, if used, follow.
    """

    keys: Indices
    events: Indices
    played: Contests
    padding: Contests
    dummy: Contests
    log_ratings: Floats

    @cached_property
    def invented(self) -> Contests:
        return self.padding.joined(self.dummy)

    @cached_property
    def log_melo(self) -> Floats:
        return self.log_ratings[: len(self.keys)]

    @cached_property
    def errors(self) -> MeloErrors:
        return MeloErrors(self.played, self.invented, self.log_ratings, self.events)

    def record(self) -> tuple[Floats, Floats]:
        """Games really won and lost."""
        played = self.played
        return played.totals(played.won, played.lost), played.totals(played.lost, played.won)

    def melog(self, baseline_rank: int) -> tuple[Floats, Floats]:
        """Melog, and the share of games that the baseline player would win in each one's place."""
        padded, players = self.played.joined(self.padding), len(self.keys)
        baseline = np.sort(self.log_melo)[-baseline_rank]
        chance = 1 / (1 + np.exp(self.log_ratings - baseline))
        games = padded.won + padded.lost
        total = padded.totals(games, games)[:players]
        expected = padded.totals(games * chance[padded.second], games * chance[padded.first])
        share = expected[:players] / total
        won = padded.totals(padded.won, padded.lost)[:players]
        return np.abs(log_upper_tail(won, total, share)) / np.log(10), share

    def draw_strength(self) -> Floats:
        """The Melo of one opponent who would have been as hard as all a player's real ones."""
        games = self.played.won + self.played.lost
        expected = games * self.played.chances(self.log_ratings)
        won = self.played.totals(expected, games - expected)
        lost = self.played.totals(games - expected, expected)
        return np.exp(self.log_melo) * lost / won


def fit_groups(table: pl.DataFrame, rules: Rules, names: pl.Series) -> list[Group]:
    """Fit each group of the players who have played a game in `table`, the largest first."""
    games = table.select("winner_key", "loser_key", "winner_games", "loser_games").filter(
        pl.col("winner_games") + pl.col("loser_games") > 0
    )
    if not games.height:
        raise NetcordError("None of these matches has a readable score, so there are no games.")
    winners, losers = (games[side].to_numpy().astype(np.intp) for side in games.columns[:2])
    won, lost = (games[side].to_numpy().astype(float) for side in games.columns[2:])
    events, size = _events_entered(table, len(names)), len(names)

    keys = np.flatnonzero(
        np.bincount(winners, minlength=size) + np.bincount(losers, minlength=size)
    )
    short = keys[events[keys] < rules.event_floor]
    group_of = components(np.append(winners, short[1:]), np.append(losers, short[:-1]), size)

    groups = []
    place = np.zeros(size, np.intp)
    for members, rows in zip(_split(group_of[keys]), _split(group_of[winners]), strict=True):
        own = keys[members]
        place[own] = np.arange(len(own))
        played = Contests(
            place[winners[rows]], place[losers[rows]], won[rows], lost[rows], len(own)
        )
        groups.append(_fit_group(own, events[own], played, rules, names))
    # Groups of one size are told apart by their results, since keys follow names.
    return sorted(
        groups,
        key=lambda group: (
            -len(group.keys),
            -len(group.played.won),
            *np.sort(group.log_melo).round(8),
        ),
    )


def _events_entered(table: pl.DataFrame, size: int) -> Indices:
    entries = appearances(table, "event_key").select("key", "event_key").unique()
    return np.bincount(entries["key"].to_numpy(), minlength=size)


def _split(labels: Indices) -> list[Indices]:
    """The positions of each label 0, 1, ..."""
    return np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])


def _fit_group(
    keys: Indices, events: Indices, played: Contests, rules: Rules, names: pl.Series
) -> Group:
    missing = np.maximum(rules.event_floor - events, 0).astype(float)
    padding = _against_one_more(missing * rules.padding[0], missing * rules.padding[1], len(keys))
    padded = played.joined(padding)

    dummy_games = rules.dummy_games or 0.0
    if not dummy_games and (unbounded := unbounded_items(padded)).any():
        if rules.dummy_games is not None:
            who = names[int(keys[unbounded[: len(keys)].argmax()])]
            raise NetcordError(
                f"{who} won or lost every game against the rest, so has no finite rating. "
                f"Allow some dummy games, however few: {setting('dummy_games', 0.01)}."
            )
        dummy_games = _FALLBACK_DUMMY_GAMES
    even = np.full(len(keys), dummy_games)
    dummy = _against_one_more(even, even, padded.size)
    return Group(keys, events, played, padding, dummy, fit_bradley_terry(padded.joined(dummy)))


def _against_one_more(won: Floats, lost: Floats, newcomer: int) -> Contests:
    """Each player's games against an invented opponent, who exists only if someone has any."""
    players = np.flatnonzero(won)
    opponent = np.full(len(players), newcomer)
    return Contests(players, opponent, won[players], lost[players], newcomer + bool(len(players)))
