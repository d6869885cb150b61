"""The compiled pass: a Kalman filter on each player's skills, match by match.

docs/methods/forecast.md states the model. `p` is the parameters, `player` a `PLAYER` record and
`circuit` the `CIRCUIT` record.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel
from netcord.forecast.inputs import (
    CHALLENGER,
    NO_SURFACE,
    PLAYED,
    RETIRED,
    TOUR,
    UNDATED,
    WALKOVER,
    Inputs,
)

Record = Any
LEVEL, FORM, CLAY, GRASS = range(4)
# How much of each skill counts on hard, clay, grass, carpet and an unknown surface.
LOADINGS = np.array(
    [[1, 1, -1 / 3, 0], [1, 1, 2 / 3, 0], [1, 1, -2 / 3, 1], [1, 1, -2 / 3, 1 / 3], [1, 1, 0, 0]]
)
OPPONENTS = 16  # how many recent opponents hear of a player's results
BANDS = 12  # ranks 1, 2–3, 4–7, ..., 1,024 and below, and then the unranked
UNRANKED = BANDS - 1
REGULARS = 4  # ranks 16–31, whose every match is in any tour's files
ONE_SET = 0.72  # the logit of a set or pro set, beside that of a best of three

PLAYER = np.dtype(
    [
        ("mean", "f8", 4),
        ("covariance", "f8", (4, 4)),
        ("practice", "f8", NO_SURFACE),
        *((name, "f8") for name in ("rust", "clutch", "serve", "rank_skill", "rank_gap")),
        *((name, "f8") for name in ("born", "heard", "peers_clock", "regulars_clock")),
        *((name, "i4") for name in ("batch", "day", "stage", "rank", "band")),
        *((name, "i4") for name in ("matches", "serve_matches", "in_batch")),
        ("opponent", "u4", OPPONENTS),
        ("shared", "f4", OPPONENTS),  # the covariance of the player's level with each opponent's
    ],
    align=True,
)
CIRCUIT = np.dtype(
    [
        ("clock", "f8", BANDS),  # matches in the data so far, per player of each band
        ("clock_at_dawn", "f8", BANDS),
        ("serve_won", "f8", NO_SURFACE + 1),
        ("serve_matches", "f8", NO_SURFACE + 1),
        *((name, "f8") for name in ("day", "players", "expected", "observed")),
    ],
    align=True,
)


@kernel
def run_filter(
    p: Record,
    inputs: Inputs,
    players: NDArray[np.void],
    news: NDArray[np.float64],
    circuit: Record,
    logits: NDArray[np.float64],
    history: NDArray[np.float64],
    history_surface: int,
) -> None:
    """Forecast each batch, then learn from it. The last two of `players` are scratch space.

    `history`, unless empty, gets each side's strength and variance after each match.
    """
    key, end = inputs.key, 0
    while end < len(logits):
        start = end
        while end < len(logits) and inputs.batch[end] == inputs.batch[start]:
            players[key[0, end]].in_batch += 1
            players[key[1, end]].in_batch += 1
            end += 1
        batch, day = inputs.batch[start], inputs.day[start]
        if day != circuit.day or day == UNDATED:
            start_day(circuit, day)
        for step in range(2 * (end - start)):
            learning = step >= end - start
            row = start + step - (end - start) * learning
            a, b = np.int64(key[0, row]), np.int64(key[1, row])
            for side in range(2):
                at = own = b if side else a
                if not learning and players[own].in_batch > 1:
                    # No forecast may depend on what another row of its batch says of a player.
                    at = len(players) - 1 - side
                    players[at] = players[own]
                    a, b = (a, at) if side else (at, b)
                player = players[at]
                if player.batch != batch:
                    rank, age = inputs.rank[side, row], inputs.age[side, row]
                    carry(p, player, circuit, news[own], inputs.tier[row], rank, age)
                    if inputs.qualified[side, row] and player.stage >> 1 != inputs.stage[row] >> 1:
                        player.mean[FORM] += p.qualifier
                        player.mean[LEVEL] += p.x1 * player.covariance[0, 0]
                    elif inputs.qualified[side, row] and player.stage != inputs.stage[row]:
                        player.mean[FORM] += p.x2
                    player.batch, player.stage = batch, inputs.stage[row]
            winner, loser, surface = players[a], players[b], np.int64(inputs.surface[row])
            gap = strength(p, winner, surface) - strength(p, loser, surface)
            gap += p.home * inputs.home[row] + p.familiarity * inputs.familiarity[row]
            gap += p.head_to_head * inputs.head_to_head[row]
            doubt = variance(winner, surface) + variance(loser, surface)
            if not learning:
                serves, sets = winner.serve + loser.serve, np.int64(inputs.best_of[row])
                logits[row] = gap * sharpness(p, circuit, doubt, serves, sets)
                continue
            winner.in_batch = loser.in_batch = 0
            ending, games = inputs.ending[row], inputs.games[row]
            if ending == PLAYED or (ending == RETIRED and games > 0):
                won, lost = inputs.serve_won[0, row], inputs.serve_won[1, row]
                margins = inputs.game_margin[row], won - lost, inputs.ace_margin[row]
                pull, precision, luck = _weigh(p, circuit, gap, doubt, games, margins)
                _tell_opponents(p, winner, loser, a, b, news, pull, precision)
                luck *= ending == PLAYED
                _learn(p, winner, circuit, surface, pull, precision, luck)
                _learn(p, loser, circuit, surface, -pull, precision, -luck)
                if math.isfinite(won + lost):
                    _learn_serves(winner, loser, circuit, surface, (won + lost) / 2)
            if ending in (RETIRED, WALKOVER):
                loser.rust += p.retirement
            if len(history):
                for side in range(2):
                    player = loser if side else winner
                    history[row, side, 0] = strength(p, player, history_surface)
                    history[row, side, 1] = variance(player, history_surface)


@kernel
def start_day(circuit: Record, day: int) -> None:
    circuit.day = day
    for band in range(BANDS):
        circuit.clock_at_dawn[band] = circuit.clock[band]


@kernel
def carry(
    p: Record, player: Record, circuit: Record, news: float, tier: int, rank: int, age: float
) -> None:
    """Bring a player to the circuit's day, with what the draw says of rank and age (or 0)."""
    day, clock = circuit.day, circuit.clock_at_dawn
    mean, covariance = player.mean, player.covariance
    mean[LEVEL] += news - player.heard
    player.heard = news
    is_new = player.batch == 0
    days = 7.0 if day == UNDATED or player.day == UNDATED else day - player.day
    if days <= 0 and not is_new:
        return
    if player.born == 0 and age > 0 and day != UNDATED:
        player.born = day - 365.25 * age
    years_old = 23.0 if player.born == 0 or day == UNDATED else (day - player.born) / 365.25
    youth = math.exp((20 - min(max(years_old, 15.0), 45.0)) / 3.5)
    missed = clock[player.band] - player.peers_clock
    passed = clock[REGULARS] - player.regulars_clock

    if is_new:
        mean[LEVEL] = p.newcomer_itf
        if tier <= CHALLENGER:
            mean[LEVEL] = p.newcomer_tour if tier == TOUR else p.newcomer_challenger
        covariance[LEVEL, LEVEL] = (p.ranked_sd if rank > 0 else p.newcomer_sd) ** 2
        covariance[FORM, FORM] = p.form_sd**2
        covariance[CLAY, CLAY], covariance[GRASS, GRASS] = p.clay_sd**2, p.grass_sd**2
        player.band = UNRANKED
    else:
        years, kept = days / 365.25, math.exp(-days / p.form_days)
        ageing = p.growth * youth - p.decline * (years_old - 25) + p.x3
        mean[LEVEL] += ageing * years / (1 + years / 3)
        covariance[LEVEL, LEVEL] += years * p.drift_sd**2 * (1 + p.youth_drift * youth)
        mean[FORM] *= kept
        player.rank_gap *= kept
        for skill in range(4):
            covariance[FORM, skill] *= kept
            covariance[skill, FORM] *= kept
        away = missed**2 / (missed**2 + p.rust_matches**2)
        covariance[FORM, FORM] += p.form_sd**2 * (1 - kept**2) + p.rust_sd**2 * away
        player.rust += p.rust * away
        mean[LEVEL] += p.x4 * away
        covariance[CLAY, CLAY] += p.x5 * years / 10
        kept = math.exp(-days / p.practice_days)
        for surface in range(NO_SURFACE):
            player.practice[surface] *= kept

    if rank > 0 and rank != player.rank:
        depth = math.log((min(rank, 2500) + 3) / 103)
        rank_skill = -depth * (p.rank_slope + p.rank_bend * depth)
        implied = rank_skill + p.rank_youth * youth + p.x6 * player.rust
        if is_new:
            mean[LEVEL] = implied
        else:
            # Matches that the player's peers played outside the data are known only by the rank.
            unseen = max(passed - missed, 0.0)
            if player.rank > 0:
                change = rank_skill - player.rank_skill
                mean[LEVEL] += p.rank_change * change * unseen / (unseen + 5)
            trust = p.rank_trust * min(passed, 5.0) + p.rank_trust_unseen * min(unseen, 40.0)
            precision = trust / (1 + trust * covariance[LEVEL, LEVEL])
            _update(player, (1.0, 0.0, 0.0, 0.0), precision * (implied - mean[LEVEL]), precision)
        player.rank, player.rank_skill, player.rank_gap = rank, rank_skill, implied - mean[LEVEL]
        player.band = min(math.frexp(float(rank))[1] - 1, UNRANKED - 1)
    player.day = day
    player.peers_clock, player.regulars_clock = clock[player.band], clock[REGULARS]


@kernel
def parts(p: Record, player: Record, surface: int) -> tuple[float, float, float, float]:
    """What level, surface, form and lay-off each add to a player's strength."""
    mean = player.mean
    level = mean[LEVEL] + p.rank_blend * player.rank_gap
    level += p.clutch * player.clutch + p.serve_edge * player.serve
    suited = LOADINGS[surface, CLAY] * mean[CLAY] + LOADINGS[surface, GRASS] * mean[GRASS]
    if surface != NO_SURFACE:
        suited += p.practice * (0.5 - 3 / (player.practice[surface] + 3))
    return level, suited, mean[FORM], -player.rust


@kernel
def strength(p: Record, player: Record, surface: int) -> float:
    level, suited, form, layoff = parts(p, player, surface)
    return level + suited + form + layoff


@kernel
def variance(player: Record, surface: int) -> float:
    total = 0.0
    for i in range(4):
        row = 0.0
        for j in range(4):
            row += player.covariance[i, j] * LOADINGS[surface, j]
        total += LOADINGS[surface, i] * row
    return total


@kernel
def sharpness(p: Record, circuit: Record, doubt: float, serves: float, sets: int) -> float:
    """What turns a gap in strength into the logit of winning."""
    length = p.best_of_five if sets > 3 else ONE_SET if sets < 2 else 1.0
    serving = max(1 - p.serve_damping * serves, 0.5)
    learnt = (1 + p.adaptation * circuit.observed) / (1 + p.adaptation * circuit.expected)
    return float(length * serving * max(learnt, 0.1) / math.sqrt(1 + math.pi / 8 * doubt))


@kernel
def _weigh(
    p: Record,
    circuit: Record,
    gap: float,
    doubt: float,
    games: int,
    margins: tuple[float, float, float],
) -> tuple[float, float, float]:
    """A result's pull on the gap, its precision, and how far the win outran the margin."""
    if games == 0:
        upset = 1 / (1 + math.exp(gap / math.sqrt(1 + math.pi / 8 * doubt)))
        damping = 1 / (1 + upset * (1 - upset) * doubt)
        return upset * damping, upset * (1 - upset) * damping, 0.0
    game_margin, point_margin, ace_margin = margins
    margin, noise = p.win_weight + p.game_weight * game_margin, p.game_noise
    if math.isfinite(point_margin + ace_margin):
        margin = p.win_weight + p.point_game_weight * game_margin + p.point_weight * point_margin
        margin, noise = margin + p.ace_weight * ace_margin, p.point_noise
    # No one wins by more than every game, so the expected margin levels off.
    flattening = 1 / math.sqrt(1 + (gap / 9) ** 2)
    slope, expected = flattening**3, gap * flattening
    weight = 1 / (slope**2 * doubt + noise**2 * 23 / games)
    circuit.observed = 0.997 * circuit.observed + weight * expected * margin
    circuit.expected = 0.997 * circuit.expected + weight * expected * expected
    luck = 0.5 - 0.5 * margin / math.sqrt(3 + margin**2)
    return slope * weight * (margin - expected), slope**2 * weight, luck


@kernel
def _update(
    player: Record, loading: tuple[float, float, float, float], pull: float, precision: float
) -> None:
    """The Kalman step for one observation of `loading` times the skills."""
    c, (w, x, y, z) = player.covariance, loading
    gain = (
        c[0, 0] * w + c[1, 0] * x + c[2, 0] * y + c[3, 0] * z,
        c[0, 1] * w + c[1, 1] * x + c[2, 1] * y + c[3, 1] * z,
        c[0, 2] * w + c[1, 2] * x + c[2, 2] * y + c[3, 2] * z,
        c[0, 3] * w + c[1, 3] * x + c[2, 3] * y + c[3, 3] * z,
    )
    for i in range(4):
        player.mean[i] += gain[i] * pull
        for j in range(4):
            c[i, j] -= gain[i] * gain[j] * precision


@kernel
def _learn(
    p: Record,
    player: Record,
    circuit: Record,
    surface: int,
    pull: float,
    precision: float,
    luck: float,
) -> None:
    _update(player, (1.0, 1.0, LOADINGS[surface, CLAY], LOADINGS[surface, GRASS]), pull, precision)
    player.rust *= p.rust_kept
    player.clutch += (4 * luck - player.clutch) / 250
    if surface != NO_SURFACE:
        player.practice[surface] += 1
    circuit.players += player.matches == 0
    player.matches += 1
    peers = circuit.players if player.band == UNRANKED else 1 << player.band
    circuit.clock[player.band] += 1 / peers


@kernel
def _tell_opponents(
    p: Record,
    winner: Record,
    loser: Record,
    a: int,
    b: int,
    news: NDArray[np.float64],
    pull: float,
    precision: float,
) -> None:
    """Pass a result on to each side's recent opponents, whose levels were judged against theirs."""
    for side in range(2):
        player, other = (loser, winner) if side else (winner, loser)
        told = p.hindsight * (-pull if side else pull)
        c = player.covariance
        own = c[LEVEL, LEVEL] + 2 * c[LEVEL, FORM] + c[FORM, FORM]
        for slot in range(OPPONENTS):
            news[player.opponent[slot]] += told * player.shared[slot]
        kept = np.float32(max(1 - own * precision, 0.0))
        for slot in range(OPPONENTS):
            player.shared[slot] *= kept
        slot, c = player.matches % OPPONENTS, other.covariance
        player.opponent[slot] = a if side else b
        player.shared[slot] = own * (c[LEVEL, LEVEL] + c[LEVEL, FORM]) * precision


@kernel
def _learn_serves(a: Record, b: Record, circuit: Record, surface: int, serve_won: float) -> None:
    """Running means of how far servers win more points in a player's matches than is usual."""
    circuit.serve_matches[surface] = min(circuit.serve_matches[surface] + 1, 1000)
    usual = circuit.serve_won[surface]
    circuit.serve_won[surface] += (serve_won - usual) / circuit.serve_matches[surface]
    surprise = 2 * (serve_won - circuit.serve_won[surface]) - a.serve - b.serve
    for player in (a, b):
        player.serve_matches = min(player.serve_matches + 1, 50)
        player.serve += surprise / (player.serve_matches + 8)


@kernel
def stand(
    p: Record,
    players: NDArray[np.void],
    news: NDArray[np.float64],
    circuit: Record,
    day: int,
) -> None:
    """Carry every player to `day`. Those who have not played become newcomers to the tour."""
    if day != circuit.day or day == UNDATED:
        start_day(circuit, day)
    for key in range(len(players)):
        carry(p, players[key], circuit, news[key], np.int8(TOUR), np.int16(0), np.float32(0))


@kernel
def describe(p: Record, players: NDArray[np.void], surface: int, out: NDArray[np.float64]) -> None:
    """Fill a row of `out` for each player: the four parts of strength, its variance, and serve."""
    for key in range(len(players)):
        out[key, 0], out[key, 1], out[key, 2], out[key, 3] = parts(p, players[key], surface)
        out[key, 4], out[key, 5] = variance(players[key], surface), players[key].serve


@kernel
def sharpen(
    p: Record,
    circuit: Record,
    doubts: NDArray[np.float64],
    serves: NDArray[np.float64],
    sets: int,
    gaps: NDArray[np.float64],
) -> None:
    """Turn each row of gaps in strength into logits."""
    for row in range(len(gaps)):
        for part in range(4):
            gaps[row, part] *= sharpness(p, circuit, doubts[row], serves[row], sets)
