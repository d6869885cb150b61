"""The compiled pass: a Kalman filter on each player's skills, match by match.

docs/methods/forecast.md states the model. `p` is the parameters; state.py and inputs.py lay out
the other records. The kernels share a file because numba's cache watches only the caller's.
"""

import math

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel
from netcord.forecast.models.tour.inputs import NO_SURFACE, TOUR, UNDATED
from netcord.forecast.models.tour.state import BANDS, OPPONENTS, Record
from netcord.forecast.models.tour.tallies import FAMILIARITY, HEAD_TO_HEAD, HOME, head_to_head

LEVEL, FORM, CLAY, GRASS = range(4)
# How much of each skill counts on hard, clay, grass, carpet and an unknown surface.
LOADINGS = np.array(
    [[1, 1, -1 / 3, 0], [1, 1, 2 / 3, 0], [1, 1, -2 / 3, 1], [1, 1, -2 / 3, 1 / 3], [1, 1, 0, 0]]
)
VARIANCE, TEMPER, SERVE = 4, 5, 6  # the columns of a description, after the parts of skill
UNRANKED = BANDS - 1
REGULARS = 4  # ranks 16–31, whose every match is in any tour's files
YEARS_A_DAY = 1 / 365.25
LARGEST_MARGIN = 9.0  # about that of 6-0 6-0
REMEMBERED = 0.997  # what a match leaves of the record of how well gaps were forecast
NOWHERE = np.uint8(NO_SURFACE)
ONE_SET = 0.82  # the logit of a set or pro set, beside that of a best of three
LOWEST_RANK = 2047
_DEPTH = np.log((np.arange(LOWEST_RANK + 1) + 3) / 103)  # how far a rank is below number 100
_BAND = (np.frexp(np.arange(LOWEST_RANK + 1))[1] - 1).astype(np.uint8)


@kernel
def run_filter(
    p: Record,
    contests: NDArray[np.void],
    entrants: NDArray[np.void],
    history_surface: np.uint8,
    players: NDArray[np.void],
    news: NDArray[np.float64],
    circuit: Record,
    logits: NDArray[np.float64],
    before: NDArray[np.float64],
    history: NDArray[np.float64],
) -> None:
    """Forecast each batch, then learn from it. The last two of `players` are scratch space.

    Unless they are empty, `before` gets a description of each player before each match, and
    `history` the skill and variance after it, with the anchor once enough players have set it.
    """
    # Twice each player's latest batch, plus one if it has the player more than once.
    drawn, end = np.zeros(len(players), np.uint32), 0
    while end < len(contests):
        start, batch = end, contests[end].batch
        while end < len(contests) and contests[end].batch == batch:
            for side in range(2):
                key = entrants[end, side].key
                drawn[key] = 2 * batch + (drawn[key] >= 2 * batch)
            end += 1
        _start_day(circuit, contests[start].day)

        for row in range(start, end):
            contest, a, b = contests[row], entrants[row, 0], entrants[row, 1]
            winner, loser = players[a.key], players[b.key]
            if (drawn[a.key] | drawn[b.key]) & 1:
                # No forecast may depend on what another row of its batch says of a player.
                players[-1], players[-2] = winner, loser
                winner, loser = players[-1], players[-2]
            _enter(p, winner, circuit, contest, a, news[a.key])
            _enter(p, loser, circuit, contest, b, news[b.key])
            _assess(p, winner, contest.surface)
            _assess(p, loser, contest.surface)
            gap = _gap(p, contest, winner, loser) + (_knack(p, winner) - _knack(p, loser))
            doubt, temper = winner.variance + loser.variance, _temper(p, winner) + _temper(p, loser)
            logits[row] = gap * _sharpness(p, circuit, doubt, temper, contest.best_of)
            if len(before):
                _describe(p, winner, circuit, contest.surface, before[row, 0])
                _describe(p, loser, circuit, contest.surface, before[row, 1])

        for row in range(start, end):
            contest, a, b = contests[row], entrants[row, 0], entrants[row, 1]
            winner, loser = players[a.key], players[b.key]
            if (drawn[a.key] | drawn[b.key]) & 1:
                _enter(p, winner, circuit, contest, a, news[a.key])
                _enter(p, loser, circuit, contest, b, news[b.key])
                _assess(p, winner, contest.surface)
                _assess(p, loser, contest.surface)
            if contest.played:
                gap, doubt = _gap(p, contest, winner, loser), winner.variance + loser.variance
                pull, precision, luck = _weigh(p, contest, a, b, gap, doubt)
                _keep_score(circuit, contest, winner, loser, gap * pull, gap * gap * precision)
                if not contest.minor:
                    _tell_opponents(winner, loser, b.key, news, p.hindsight * pull, precision)
                    _tell_opponents(loser, winner, a.key, news, -p.hindsight * pull, precision)
                _learn(p, winner, circuit, contest.surface, pull, precision, luck)
                _learn(p, loser, circuit, contest.surface, -pull, precision, -luck)
                _learn_serves(winner, loser, circuit, contest.surface, a.serve_won + b.serve_won)
            if contest.withdrawn:
                loser.rust += p.retirement
            if len(history):
                for side, player in enumerate((winner, loser)):
                    _assess(p, player, history_surface)
                    history[row, side, 0] = player.strength + _knack(p, player)
                    history[row, side, 1] = player.variance
                    history[row, side, 2] = circuit.anchor if circuit.anchors >= 100 else np.nan


@kernel
def _start_day(circuit: Record, day: np.int32) -> None:
    if day != circuit.day or day == UNDATED:
        circuit.day = day
        for band in range(BANDS):
            circuit.clock_at_dawn[band] = circuit.clock[band]


@kernel
def _enter(
    p: Record, player: Record, circuit: Record, contest: Record, entrant: Record, news: float
) -> None:
    """Bring a player up to a match, once a batch."""
    if player.batch != contest.batch:
        _carry(p, player, circuit, news, contest.tier, entrant.rank, entrant.age)
        if entrant.qualifier and player.edition != contest.edition:
            player.mean[FORM] += p.qualifier
            player.mean[LEVEL] += p.qualifier_level * player.covariance[LEVEL, LEVEL]
        player.batch, player.edition = contest.batch, contest.edition


@kernel
def _carry(
    p: Record,
    player: Record,
    circuit: Record,
    news: float,
    tier: np.uint8,
    rank: np.int16,
    age: np.float32,
) -> None:
    """Bring a player to the circuit's day, with what the draw says of rank and age (or 0)."""
    player.mean[LEVEL] += news - player.heard
    player.heard = news
    day, clock, is_new = circuit.day, circuit.clock_at_dawn, player.batch == 0
    days = 7.0 if day == UNDATED or player.day == UNDATED else day - player.day
    if days <= 0 and not is_new:
        return
    if player.born == 0 and age > 0 and day != UNDATED:
        player.born = day - age / YEARS_A_DAY
    years_old = 23.0 if player.born == 0 else (day - player.born) * YEARS_A_DAY
    youth = ((45 - min(max(years_old, 15.0), 45.0)) * (1 / 25)) ** 8
    missed = clock[player.band] - player.peers_clock
    if is_new:
        _begin(p, player, tier, bool(rank > 0))
    else:
        _age(p, player, days, years_old, youth, missed)
    if rank > 0 and rank != player.rank:
        _read_rank(p, player, rank, youth, clock[REGULARS] - player.regulars_clock, missed)
        if 70 <= rank <= 140:
            level, _, form, layoff = _parts(p, player, NOWHERE)
            surprise = level + form + layoff + _knack(p, player) - circuit.anchor
            circuit.anchors = min(circuit.anchors + 1, 500)
            circuit.anchor += surprise / circuit.anchors
    player.day = day
    player.peers_clock, player.regulars_clock = clock[player.band], clock[REGULARS]


@kernel
def _begin(p: Record, player: Record, tier: np.uint8, ranked: bool) -> None:
    player.mean[LEVEL] = p.newcomer_tour if tier == TOUR else p.newcomer_lower
    player.band = UNRANKED
    level_sd = p.ranked_sd if ranked else p.newcomer_sd
    for skill, sd in enumerate((level_sd, p.form_sd, p.clay_sd, p.grass_sd)):
        player.covariance[skill, skill] = sd * sd


@kernel
def _age(
    p: Record, player: Record, days: float, years_old: float, youth: float, missed: float
) -> None:
    """Let days pass, in which players of like rank played `missed` matches each."""
    mean, covariance = player.mean, player.covariance
    years, kept = days * YEARS_A_DAY, math.exp(-days / p.form_days)
    away = missed**2 / (missed**2 + p.rust_matches**2)
    ageing = p.growth * youth - p.decline * (years_old - 25)
    mean[LEVEL] += ageing * 10 * years / (10 + years) + p.rebound * away
    covariance[LEVEL, LEVEL] += years * p.drift_sd**2 * (1 + p.youth_drift * youth)
    mean[FORM] *= kept
    covariance[LEVEL, FORM] *= kept
    covariance[FORM, FORM] *= kept**2
    covariance[FORM, CLAY] *= kept
    covariance[FORM, GRASS] *= kept
    covariance[FORM, FORM] += p.form_sd**2 * (1 - kept**2) + p.rust_sd**2 * away
    player.rust += p.rust * away
    player.rank_gap *= kept
    for surface in range(NO_SURFACE):
        player.practice[surface] *= kept


@kernel
def _read_rank(
    p: Record, player: Record, rank: np.int16, youth: float, passed: float, missed: float
) -> None:
    """Learn from a new rank. The tour's regulars have played `passed` matches since the last."""
    listed, mean = np.uint16(min(int(rank), LOWEST_RANK)), player.mean
    rank_skill = -_DEPTH[listed] * (p.rank_slope + p.rank_bend * _DEPTH[listed])
    implied = rank_skill + p.rank_youth * youth
    if player.batch == 0:
        mean[LEVEL] = implied
    else:
        # Matches that the player's peers played outside the data are known only by the rank.
        unseen = max(passed - missed, 0.0)
        if player.rank > 0:
            mean[LEVEL] += p.rank_change * (rank_skill - player.rank_skill) * unseen / (unseen + 5)
        trust = p.rank_trust * min(passed, 5.0) + p.rank_trust_unseen * min(unseen, 40.0)
        precision = trust / (1 + trust * player.covariance[LEVEL, LEVEL])
        for skill in range(4):
            player.gain[skill] = player.covariance[LEVEL, skill]
        _update(player, precision * (implied - mean[LEVEL]), precision)
    player.rank, player.band = rank, _BAND[listed]
    player.rank_skill, player.rank_gap = rank_skill, implied - mean[LEVEL]


@kernel
def _parts(p: Record, player: Record, surface: np.uint8) -> tuple[float, float, float, float]:
    """What level, surface, form and lay-off each add to a player's strength."""
    mean = player.mean
    level = mean[LEVEL] + p.serve_edge * player.serve
    suited = LOADINGS[surface, CLAY] * mean[CLAY] + LOADINGS[surface, GRASS] * mean[GRASS]
    if surface != NO_SURFACE:
        suited += p.practice * (0.5 - 3 / (player.practice[surface] + 3))
    return level, suited, mean[FORM], -player.rust


@kernel
def _knack(p: Record, player: Record) -> float:
    """What helps a player to win matches but does not show in their margins."""
    return float(p.clutch * player.clutch + p.rank_blend * player.rank_gap)


@kernel
def _assess(p: Record, player: Record, surface: np.uint8) -> None:
    """Set the player's strength on a surface, its variance, and its covariance with each skill."""
    level, suited, form, layoff = _parts(p, player, surface)
    c, clay, grass = player.covariance, LOADINGS[surface, CLAY], LOADINGS[surface, GRASS]
    gain = player.gain
    gain[0], gain[1], gain[2], gain[3] = (
        c[0, 0] + c[0, 1] + clay * c[0, 2] + grass * c[0, 3],
        c[0, 1] + c[1, 1] + clay * c[1, 2] + grass * c[1, 3],
        c[0, 2] + c[1, 2] + clay * c[2, 2] + grass * c[2, 3],
        c[0, 3] + c[1, 3] + clay * c[2, 3] + grass * c[3, 3],
    )
    player.strength = level + suited + form + layoff
    player.variance = gain[LEVEL] + gain[FORM] + clay * gain[CLAY] + grass * gain[GRASS]


@kernel
def _gap(p: Record, contest: Record, a: Record, b: Record) -> float:
    edges = contest.tallies
    occasion = p.home * edges[HOME] + p.familiarity * edges[FAMILIARITY]
    return float(a.strength - b.strength + occasion + p.head_to_head * edges[HEAD_TO_HEAD])


@kernel
def _temper(p: Record, player: Record) -> float:
    """How much more than usual a gap in strength counts in a player's matches."""
    return float(p.consistency * player.excess - p.serve_damping * player.serve)


@kernel
def _sharpness(p: Record, circuit: Record, doubt: float, temper: float, sets: np.int8) -> float:
    """What turns a gap in strength into the logit of winning."""
    # A sheet of pro sets seldom says so: its matches are taken to be as short as those before.
    short = 1.0 if sets == 1 else circuit.one_set
    length = p.best_of_five if sets > 3 else 1 - (1 - ONE_SET) * short
    learnt = 1 + p.adaptation * circuit.excess / (1 + p.adaptation * circuit.evidence)
    return float(length * max(learnt + temper, 0.1) / math.sqrt(1 + math.pi / 8 * doubt))


@kernel
def _weigh(
    p: Record, contest: Record, a: Record, b: Record, gap: float, doubt: float
) -> tuple[float, float, float]:
    """A result's pull on the gap, its precision, and how far the win outran the margin."""
    if contest.games == 0:
        caution = 1 / math.sqrt(1 + math.pi / 8 * doubt)
        upset = 1 / (1 + math.exp(gap * caution))
        return caution * upset, caution**2 * upset * (1 - upset), 0.0
    margin, noise = p.game_weight * contest.game_margin, p.game_noise
    points = p.point_weight * (a.serve_won - b.serve_won) + p.ace_weight * (a.aces - b.aces)
    if math.isfinite(points):
        margin = p.point_game_weight * contest.game_margin + points
        noise = p.point_noise
    # Noise is stated for a match of 23 games.
    # No one wins more than every game, so the expected margin levels off: gap / √stretch.
    stretch = 1 + gap * gap * (1 / LARGEST_MARGIN**2)
    implied = margin * math.sqrt(stretch)
    precision = contest.games / (contest.games * doubt + 23 * noise**2 * stretch**3)
    luck = 0.5 - 0.5 * margin / math.sqrt(3 + margin**2) if contest.completed else 0.0
    return precision * stretch * (implied - gap), precision, luck


@kernel
def _keep_score(
    circuit: Record, contest: Record, a: Record, b: Record, excess: float, evidence: float
) -> None:
    """Note how far the margin outran the gap, and how long the match was."""
    circuit.excess = REMEMBERED * circuit.excess + excess
    circuit.evidence = REMEMBERED * circuit.evidence + evidence
    a.excess += (excess - a.excess) * 0.01
    b.excess += (excess - b.excess) * 0.01
    # Left to fade for ever, the share would become a subnormal number, which is slow.
    if contest.completed and contest.best_of == 3 and (contest.one_set or circuit.one_set > 1e-9):
        circuit.one_set += (contest.one_set - circuit.one_set) * 0.05


@kernel
def _update(player: Record, pull: float, precision: float) -> None:
    """The Kalman step, for an observation whose covariance with the skills is `player.gain`."""
    gain = player.gain[0], player.gain[1], player.gain[2], player.gain[3]
    for i in range(4):
        player.mean[i] += gain[i] * pull
    for i in range(4):
        for j in range(4):
            if j >= i:
                player.covariance[i, j] -= gain[i] * precision * gain[j]


@kernel
def _learn(
    p: Record,
    player: Record,
    circuit: Record,
    surface: np.uint8,
    pull: float,
    precision: float,
    luck: float,
) -> None:
    _update(player, pull, precision)
    player.rust *= p.rust_kept
    player.clutch += (4 * luck - player.clutch) * 0.004
    if surface != NO_SURFACE:
        player.practice[surface] += 1
    if player.matches == 0:
        circuit.players += 1
    player.matches += 1
    peers = circuit.players if player.band == UNRANKED else 1 << player.band
    circuit.clock[player.band] += 1 / peers


@kernel
def _tell_opponents(
    player: Record,
    other: Record,
    key: int,
    news: NDArray[np.float64],
    pull: float,
    precision: float,
) -> None:
    """Pass a result on to recent opponents, whose levels were judged against the player's."""
    for slot in range(OPPONENTS):
        news[player.opponent[slot]] += pull * player.shared[slot]
    own = player.gain[LEVEL] + player.gain[FORM]
    kept = np.float32(1 - own * precision)
    for slot in range(OPPONENTS):
        player.shared[slot] *= kept
    slot = player.matches % OPPONENTS
    player.opponent[slot], player.shared[slot] = key, own * other.gain[LEVEL] * precision


@kernel
def _learn_serves(a: Record, b: Record, circuit: Record, surface: np.uint8, serves: float) -> None:
    """Running means of how far servers win more points in a player's matches than is usual."""
    if not math.isfinite(serves):
        return
    circuit.serve_matches[surface] = min(circuit.serve_matches[surface] + 1, 1000)
    usual = circuit.serve_won[surface]
    circuit.serve_won[surface] += (serves - usual) / circuit.serve_matches[surface]
    surprise = serves - circuit.serve_won[surface] - a.serve - b.serve
    for player in (a, b):
        player.serve_matches = min(player.serve_matches + 1, 50)
        player.serve += surprise / (player.serve_matches + 8)


@kernel
def _describe(
    p: Record, player: Record, circuit: Record, surface: np.uint8, out: NDArray[np.float64]
) -> None:
    """The parts of an assessed player's skill, its variance, temper, and half of the serve sum."""
    out[0], out[1], out[2], out[3] = _parts(p, player, surface)
    out[0] += _knack(p, player)
    out[VARIANCE], out[TEMPER] = player.variance, _temper(p, player)
    # A surface without statistics takes the usual rate of the best recorded one.
    known = surface if circuit.serve_matches[surface] else np.argmax(circuit.serve_matches)
    usual = circuit.serve_won[known] if circuit.serve_matches[known] else np.nan
    out[SERVE] = usual / 2 + player.serve


@kernel
def describe(
    p: Record,
    players: NDArray[np.void],
    news: NDArray[np.float64],
    circuit: Record,
    day: np.int32,
    tier: np.uint8,
    out: NDArray[np.float64],
) -> None:
    """Carry everyone to `day`; then describe them on each surface.

    Those who have not played become newcomers to `tier`.
    """
    _start_day(circuit, day)
    for key in range(len(players)):
        player = players[key]
        _carry(p, player, circuit, news[key], tier, np.int16(0), np.float32(0))
        for surface in range(len(LOADINGS)):
            _assess(p, player, np.uint8(surface))
            _describe(p, player, circuit, np.uint8(surface), out[surface, key])


@kernel
def compare(
    p: Record,
    circuit: Record,
    described: NDArray[np.float64],
    meetings: NDArray[np.void],
    pairs: NDArray[np.int64],
    sets: np.int8,
    out: NDArray[np.float64],
) -> None:
    """Fill a row of `out` for each pair of keys: what each part of strength adds to the logit."""
    for row in range(len(pairs)):
        a, b = pairs[row, 0], pairs[row, 1]
        doubt = described[a, VARIANCE] + described[b, VARIANCE]
        scale = _sharpness(p, circuit, doubt, described[a, TEMPER] + described[b, TEMPER], sets)
        for part in range(4):
            out[row, part] = (described[a, part] - described[b, part]) * scale
        if a >= 0 and b >= 0:
            edge = head_to_head(meetings, np.uint32(a), np.uint32(b))
            out[row, 0] += p.head_to_head * edge * scale
