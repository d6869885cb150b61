"""The skill model's accuracy on seasons that it was not tuned on, and its speed and scale."""

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import timedelta

import numpy as np
import polars as pl
from openskill.models import PlackettLuce

import netcord
from benchmarks.measure import SHARED, Row, best_times
from netcord.data.matches import Matches
from netcord.forecast import skills
from netcord.forecast.baselines import rank_forecasts
from netcord.forecast.elo import elo_forecasts
from netcord.forecast.inputs import inputs_of
from netcord.forecast.metrics import calibration_slope
from netcord.forecast.parameters import parameters_for
from netcord.forecast.protocol import SCORED
from netcord.simulation.league import simulate_league

TEST_SEASONS = SCORED & pl.col("season").is_between(2019, 2023)
_FIRST_RUN = """
import time, netcord
from netcord.forecast.parameters import CLUB
from netcord.forecast.skills import skills_at
from netcord.simulation.league import simulate_league
matches = netcord.load(simulate_league().sheet)
start = time.process_time()
skills_at(matches, CLUB).win_probability(0, 1)
print(time.process_time() - start)
"""


def run() -> Iterator[Row]:
    atp = netcord.load(SHARED / "data" / "atp")
    yield from _accuracy(atp, 0.5880)
    yield from _accuracy(netcord.load(SHARED / "data" / "wta"), 0.5990)
    yield _short_history(netcord.load(SHARED / "data" / "tml"))
    yield from _speed(atp)
    yield from _scale()
    yield _first_run()


def _forecasts(matches: Matches) -> np.ndarray:
    return skills.walk_forward(matches, parameters_for(matches))


def _log_loss(chances: np.ndarray) -> float:
    return float(-np.log(chances).mean())


def _accuracy(matches: Matches, target: float) -> Iterator[Row]:
    chances = _forecasts(matches)[matches.table.select(TEST_SEASONS).to_series().to_numpy()]
    loss, slope = _log_loss(chances), calibration_slope(chances)
    work = f"{matches.label} 2019–2023"
    detail = f"{len(chances):,} matches, {(chances > 0.5).mean():.1%} called right"
    yield Row(f"Log loss, {work}", f"{loss:.4f}", f"≤ {target:.4f}", loss <= target, detail)
    yield Row(f"Calibration slope, {work}", f"{slope:.3f}", "0.95–1.05", abs(slope - 1) <= 0.05)


def _short_history(matches: Matches) -> Row:
    scored = matches.table.select(SCORED & (pl.col("season") == 2023)).to_series()
    own, elo = (_log_loss(of(matches)[scored.to_numpy()]) for of in (_forecasts, elo_forecasts))
    every = matches.table.filter(SCORED)
    rank = _log_loss(rank_forecasts(every)[(every["season"] == 2023).to_numpy()])
    work = "Log loss, ATP 2023, from tour files since 2021"
    detail = f"Elo {elo:.4f}, official rank {rank:.4f}"
    return Row(work, f"{own:.4f}", "below Elo and rank", own < min(elo, rank), detail)


def _speed(matches: Matches) -> Iterator[Row]:
    parameters, inputs = parameters_for(matches), inputs_of(matches)
    pairs = matches.table.select("winner_key", "loser_key").rows()

    def peer() -> None:
        model = PlackettLuce()
        ratings = [model.rating() for _ in range(matches.players.height)]
        for winner, loser in pairs:
            teams = [[ratings[winner]], [ratings[loser]]]
            model.predict_win(teams)
            [ratings[winner]], [ratings[loser]] = model.rate(teams)

    theirs, one_pass, whole = best_times(
        peer, lambda: skills.run(inputs, parameters), lambda: _forecasts(matches), repeats=3
    )
    each = 1e6 / len(pairs)
    yield Row(
        "Forecast pass, all ATP matches, beside openskill",
        f"{theirs / one_pass:.0f}× faster",
        "100× faster",
        theirs / one_pass >= 100,
        f"{one_pass * each:.3f} µs a match against {theirs * each:.1f} to forecast and update",
    )
    work = "The same from the table of matches, preparation included"
    yield Row(work, f"{theirs / whole:.0f}× faster", detail=f"{whole:.2f} s")


def _league_cost(millions: int, days_apart: int) -> tuple[float, float]:
    """Seconds and the process's peak GB to forecast a simulated league, its table included."""
    players, matches = 20_000, 1_000_000
    league = netcord.load(simulate_league(players=players, matches=matches, days=3_650).sheet)
    # Further millions are like leagues of other players, so loading is no part of the peak.
    keys = pl.col("winner_key", "loser_key")
    copies = (
        league.table.lazy().with_columns(
            keys + n * players, pl.col("date") + timedelta(n * days_apart)
        )
        for n in range(millions)
    )
    table = pl.concat(copies).sort("date", maintain_order=True).collect()
    league = replace(league, table=table, players=pl.concat([league.players] * millions))
    _forecasts(replace(league, table=table.head(10)))
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        _forecasts(league)
        seconds.append(time.perf_counter() - start)
    unit = 1 if sys.platform == "darwin" else 1024
    return min(seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def _scale() -> Iterator[Row]:
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh:
        (short, little), *larger = fresh.map(_league_cost, (1, 10, 10), (0, 3_650, 0))
    work, most = "Forecasts, 10 million simulated matches", max(peak for _, peak in larger)
    yield Row(f"{work}: memory", f"{most:.1f} GB", "< 8 GB", most < 8, "the whole process")
    for (long, much), how in zip(larger, ("one after another", "all at once"), strict=True):
        yield Row(
            f"{work} beside 1 million: ten leagues {how}",
            f"{long / short:.1f}× the time, {much / little:.1f}× the memory",
            "≤ 15× and ≤ 12×",
            long / short <= 15 and much / little <= 12,
            f"{long:.1f} s",
        )


def _first_run() -> Row:
    with tempfile.TemporaryDirectory() as empty:
        environment = {**os.environ, "NUMBA_CACHE_DIR": empty}
        seconds = subprocess.check_output([sys.executable, "-c", _FIRST_RUN], env=environment)
    return Row("Compiling the skill model, once", f"{float(seconds):.1f} s")
