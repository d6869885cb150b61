"""Whether types last, words are fair, champions get credible neighbours, and mixed tables work."""

from collections.abc import Iterator

import numpy as np
import polars as pl

import netcord
from benchmarks.measure import SHARED, Row
from netcord.matches.table import Matches
from netcord.style.traits import Styles

AGREEMENT = {"atp": 0.40, "wta": 0.28}
DESCRIBED = range(2010, 2024)


def run() -> Iterator[Row]:
    for tour, target in AGREEMENT.items():
        files = (SHARED / "data" / tour).glob("*20??.csv*")
        matches = netcord.load([file for file in files if "futures" not in file.name])
        yield _agreement(matches, target)
        seasons = [netcord.styles(matches, season=season) for season in DESCRIBED]
        yield _words(matches.label, seasons)
        yield _neighbours(matches, seasons)
    yield _students()


def _agreement(matches: Matches, target: float) -> Row:
    agreement = netcord.cluster_seasons(matches, "2015-2023", player_clusters=3).agreement
    by_gap = dict(agreement.select("years_apart", "adjusted_rand").rows())
    work = f"Agreement of three types four seasons apart, {matches.label} 2015–2023"
    detail = f"adjusted Rand index; {by_gap[1]:.2f} from one season to the next"
    return Row(work, f"{by_gap[4]:.2f}", f"≥ {target:.2f}", by_gap[4] >= target, detail)


def _words(label: str, seasons: list[Styles]) -> Row:
    leaders = unfair = 0
    for season in seasons:
        players = season.profiles().join(_game_rates(season.period.matches), "key")
        for rate, words in (("holds", "modest serve"), ("breaks", "weak return")):
            top = players.filter(pl.col(rate) >= pl.col(rate).quantile(0.9))
            leaders += top.height
            unfair += top["style"].str.contains(words).sum()
    work = f"A season's top tenth for holds or breaks called weak at it, {label} 2010–2023"
    return Row(work, str(unfair), "0", unfair == 0, f"of {leaders} places")


def _game_rates(matches: Matches) -> pl.DataFrame:
    """Main draws only. Half the games stand for service games, which some files lack."""
    counts = ("games", "break_points_faced", "break_points_saved")
    main = matches.filter(
        ~pl.col("qualifying"), ~pl.col("level").is_in(["challenger", "itf_major", "itf"])
    )
    rows = main.appearances(*counts, *(f"opponent_{name}" for name in counts))
    rows = rows.drop_nulls(counts)
    served = (pl.sum("games") + pl.sum("opponent_games")) / 2

    def broken(prefix: str) -> pl.Expr:
        return (
            pl.sum(f"{prefix}break_points_faced") - pl.sum(f"{prefix}break_points_saved")
        ) / served

    return rows.group_by("key").agg(holds=1 - broken(""), breaks=broken("opponent_"))


def _neighbours(matches: Matches, seasons: list[Styles]) -> Row:
    places: dict[bool, list[int]] = {True: [], False: []}
    for season in seasons:
        rated = netcord.rate(matches, season=season.season, intervals=False).table["player"]
        order = rated.filter(rated.is_in(season.players["player"].implode())).to_list()
        for keep_level, found in places.items():
            near = netcord.similar(matches, order[0], season=season.season, keep_level=keep_level)
            found += [order.index(name) + 1 for name in near.table["player"].head(5)]
    work = f"Median Melo rank of the leader's five nearest, {matches.label} 2010–2023"
    detail = f"among regulars; {np.median(places[False]):.0f} with level taken out"
    return Row(work, f"{np.median(places[True]):.0f}", detail=detail)


def _students() -> Row:
    files = [SHARED / "inputs" / "students" / f"{name}.csv" for name in ("entries", "attributes")]
    default, plain = (
        netcord.cluster_entries(*files, balance=balance).summary["players"]["adjusted_rand"]
        for balance in (None, False)
    )
    reached, detail = default["cluster_block"], f"{plain['cluster_block']:.2f} unbalanced"
    work = "Agreement of made-up students' clusters with their blocks"
    return Row(work, f"{reached:.2f}", "≥ 0.75", reached >= 0.75, detail)
