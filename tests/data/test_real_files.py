import polars as pl
import pytest

import netcord
from netcord import NetcordError
from netcord.matches.schema import SIDES

SCORED = (
    pl.col("level").is_in(["slam", "masters", "finals", "tour", "olympics"]),
    pl.col("season").is_between(2019, 2023),
    ~pl.col("qualifying"),
)


def test_every_row_of_both_tours_is_accounted_for(atp, wta, noted):
    assert (atp.audit.read, wta.audit.read) == (885_322, 400_010)
    for matches in (atp, wta):
        assert len(noted(matches)) < 0.01 * len(matches)
        assert matches.table["date"].is_sorted()
        assert matches.players["player"].is_unique().all()
        never_null = ("event", "level", "best_of", "outcome", *(f"{side}_id" for side in SIDES))
        assert not any(matches.table[name].has_nulls() for name in never_null)
    assert sorted(atp.audit.passed_over["reason"]) == ["not match results", "players"]


def test_completed_tour_matches_of_five_seasons(atp, wta):
    assert atp.table.filter(*SCORED, outcome="completed").height == 11_401
    women = wta.table.filter(*SCORED)
    # Sixteen have no RET, yet stop before the winner has won, as in 5-7 6-3 and 6-4 3-1.
    cut_short = women.filter(
        ~pl.col("score").cast(pl.String).str.contains("[A-Z]"), outcome="retired"
    )
    assert (women.filter(outcome="completed").height, cut_short.height) == (10_530, 16)


def test_djokovic_in_2011(atp):
    table = netcord.rate(atp, season=2011).table.filter(player="Novak Djokovic")
    assert table["games_won", "games_lost"].row(0) == (1125, 667)


def test_tennis_my_life_files(shared, noted):
    for path in sorted(
        f for name in ("tml", "tml-rough") for f in (shared / "data" / name).glob("*.csv")
    ):
        if path.name == "2025_atp_quali.csv":
            with pytest.raises(NetcordError, match=r"2025_atp_quali\.csv lacks"):
                netcord.load(path)
            continue
        matches = netcord.load(path)
        noted(matches)
        assert matches.audit.read == len(path.read_bytes().splitlines()) - 1
        assert matches.tour == ("wta" if "wta" in path.name else "atp")


def test_matches_of_2008_filed_under_2024(shared):
    matches = netcord.load(shared / "data" / "tml-rough" / "2024_challenger.csv")
    reason = "another year's match under this season's id"
    assert matches.audit.reasons.filter(reason=reason)["rows"].item() == 124
    assert set(matches.table["date"].dt.year()) == {2024}
    assert "Stephane Bohli" not in matches.players["player"]
