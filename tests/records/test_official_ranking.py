from dataclasses import replace

import polars as pl
import pytest

import netcord
from netcord.records.official_ranking import _with_verdicts


@pytest.fixture(scope="module")
def compared(demo):
    return netcord.against_ranking(demo, season=2025).table


def test_everyone_is_listed_and_a_verdict_lies_outside_the_interval(demo, compared):
    assert compared.height == netcord.rate(demo, season=2025, intervals=False).table.height
    under, over = (compared.filter(verdict=word) for word in ("underrated", "overrated"))
    assert min(under.height, over.height) > 0
    assert (under["official_rank"] > under["rank_high"]).all()
    assert (over["official_rank"] < over["rank_low"]).all()


def test_one_mistyped_rank_earns_no_verdict(demo, compared):
    fair = compared.filter(pl.col("rank") == pl.col("official_rank"), pl.col("matches") > 30)
    name, day = fair.select("player", "ranked_on").row(0)
    key = demo.players["player"].index_of(name)
    slips = [
        pl.when(pl.col(f"{side}_key") == key, pl.col("date") == day)
        .then(pl.col(f"{side}_rank") + 300)
        .otherwise(f"{side}_rank")
        for side in ("winner", "loser")
    ]
    mistyped = netcord.against_ranking(
        replace(demo, table=demo.table.with_columns(slips)), season=2025
    )
    row = mistyped.table.filter(player=name).row(0, named=True)
    assert row["official_rank"] > 300
    assert row["verdict"] is None


def test_few_matches_and_padding_earn_no_verdict():
    rows = [
        ("clearly better", 1, 1, 3, 40, 0, 30),
        ("few matches", 2, 1, 4, 6, 0, 90),
        ("padded", 3, 2, 5, 40, 2, 95),
        ("behind only the padded", 9, 9, 12, 40, 0, 4),
        *[(f"one good week {rank}", rank, 2, 30, 5, 9, 300) for rank in range(4, 9)],
        ("clearly worse", 40, 30, 50, 40, 0, 9),
    ]
    columns = ["player", "rank", "rank_low", "rank_high", "matches", "padding_losses", "better"]
    rated = pl.DataFrame(rows, columns, orient="row")
    rated = rated.with_columns(worse="better", official_rank="better", ranked_on=None)
    verdicts = _with_verdicts(rated, pl.col("matches") >= 20).drop_nulls("verdict")
    assert dict(verdicts.select("player", "verdict").rows()) == {
        "clearly better": "underrated",
        "clearly worse": "overrated",
    }


def test_a_cut_off_hides_later_ranks_and_a_short_period_is_noted(demo):
    half = netcord.against_ranking(demo, season=2025, end="2025-07-20")
    assert str(half.table["ranked_on"].max()) <= "2025-07-20"
    assert "and the ranking 52" in half.notes[-1]


def test_challengers_alone_are_not_compared(demo):
    with pytest.raises(netcord.NetcordError, match="official top 100 are missing"):
        netcord.against_ranking(demo.filter(pl.col("level") == "challenger"))
