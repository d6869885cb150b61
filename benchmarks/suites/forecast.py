"""The skill model's accuracy on seasons that it was not tuned on, and its speed."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from openskill.models import PlackettLuce

import netcord
from benchmarks.measure import SHARED, Row, best_times
from netcord.forecast.backtest.baselines import rank_forecasts
from netcord.forecast.backtest.elo import elo_forecasts
from netcord.forecast.models.choice import parameters_for, walk_forward
from netcord.forecast.models.tour.skills import TourModel
from netcord.forecast.protocol import SCORED
from netcord.matches.table import Matches

_BASELINES = {"elo": "FiveThirtyEight's Elo", "melo": "52-week Melo", "rank": "official rank"}


def run() -> Iterator[Row]:
    atp = netcord.load(SHARED / "data" / "atp")
    yield from _accuracy(atp, 0.5880)
    yield from _accuracy(netcord.load(SHARED / "data" / "wta"), 0.5990)
    yield _elo_at_its_best(netcord.load(sorted((SHARED / "data" / "wta").glob("*_matches_[12]*"))))
    yield _short_history(netcord.load(SHARED / "data" / "tml"))
    yield from _speed(atp)


def _forecasts(matches: Matches) -> np.ndarray:
    return walk_forward(matches)["p_winner"].to_numpy()


def _log_loss(chances: np.ndarray) -> float:
    return float(-np.log(chances).mean())


def _accuracy(matches: Matches, target: float) -> Iterator[Row]:
    own, *baselines = netcord.backtest(matches, seasons="2019-2023").table.iter_rows(named=True)
    loss, slope, work = own["log_loss"], own["slope"], f"{matches.label} 2019–2023"
    detail = f"{own['matches']:,} matches, {own['accuracy']:.1%} called right"
    yield Row(f"Log loss, {work}", f"{loss:.4f}", f"≤ {target:.4f}", loss <= target, detail)
    yield Row(f"Calibration slope, {work}", f"{slope:.3f}", "0.95–1.05", abs(slope - 1) <= 0.05)
    for row in baselines:
        yield Row(
            f"Log loss of {_BASELINES[row['model']]}, {work}",
            f"{row['log_loss']:.4f}",
            detail="{gap:+.4f} on netcord's (95%: {gap_low:+.4f} to {gap_high:+.4f})".format(**row),
        )


def _elo_at_its_best(matches: Matches) -> Row:
    """The WTA's lower-level files end in 2018, and Elo does better without them."""
    scored = matches.table.select(SCORED & pl.col("season").is_between(2019, 2023)).to_series()
    own, elo = (_log_loss(of(matches)[scored.to_numpy()]) for of in (_forecasts, elo_forecasts))
    work = "Log loss of Elo, WTA 2019–2023, from tour files alone"
    return Row(work, f"{elo:.4f}", detail=f"netcord on the same input: {own:.4f}")


def _short_history(matches: Matches) -> Row:
    scored = matches.table.select(SCORED & (pl.col("season") == 2023)).to_series()
    own, elo = (_log_loss(of(matches)[scored.to_numpy()]) for of in (_forecasts, elo_forecasts))
    every = matches.table.filter(SCORED)
    rank = _log_loss(rank_forecasts(every)[(every["season"] == 2023).to_numpy()])
    work = "Log loss, ATP 2023, from tour files since 2021"
    detail = f"Elo {elo:.4f}, official rank {rank:.4f}"
    return Row(work, f"{own:.4f}", "below Elo and rank", own < min(elo, rank), detail)


def _speed(matches: Matches) -> Iterator[Row]:
    parameters, model = parameters_for(matches), TourModel(matches)
    pairs = matches.table.select("winner_key", "loser_key").rows()

    def peer() -> None:
        model = PlackettLuce()
        ratings = [model.rating() for _ in range(matches.players.height)]
        for winner, loser in pairs:
            teams = [[ratings[winner]], [ratings[loser]]]
            model.predict_win(teams)
            [ratings[winner]], [ratings[loser]] = model.rate(teams)

    theirs, one_pass, whole = best_times(
        peer, lambda: model.run(parameters), lambda: _forecasts(matches), repeats=3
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
