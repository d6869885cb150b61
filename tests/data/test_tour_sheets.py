"""Sheets of professional matches, in layouts of their own."""

import pytest

import netcord
from netcord import NetcordError

HEADER = (
    "date;tournoi;categorie;genre;surface;tour;"
    "joueur1;joueur1_id;joueur2;joueur2_id;vainqueur_id;score"
)


def test_valuebetennis_has_two_tours_with_levels_surfaces_and_odds(shared):
    path = shared / "inputs" / "two-tours.csv"
    with pytest.raises(NetcordError, match="ATP and WTA"):
        netcord.load(path)
    men, women = (netcord.load(path, tour=tour) for tour in ("atp", "wta"))
    assert men.table.sort("line")["level", "surface", "winner_id"].rows() == [
        ("tour", "hard", "101"),
        ("tour", "hard", "104"),
        ("challenger", "clay", "102"),
    ]
    assert women.table.sort("line")["winner_odds"].to_list() == pytest.approx([1.28, 1.57])
    assert "Valuebetennis" in men.credits[0]


def test_it_merges_with_tour_files(write, tour_file):
    sheet = write(
        "2023.csv",
        HEADER,
        "2023-03-07;Alphaville;Main tour;atp;dur;4;Ivo Brandao;8;Tomas Quill;7;7;6-3 6-4",
        "2023-04-02;Beta;ITF;atp;dur intérieur;2;Tomas Quill;7;Al Ash;9;7;6-1 6-1",
        "2023-04-03;Gamma;Grand Chelem;wta;gazon;4;Eva Elm;1;Fay Fir;2;1;6-1 6-1",
    )
    matches = netcord.load([sheet, tour_file({})], tour="atp")
    assert matches.table["winner_id", "level", "qualifying", "indoor"].rows() == [
        ("100001", "tour", False, None),
        ("100001", "itf", True, True),
    ]
    assert netcord.load(sheet, tour="wta").table["level", "surface"].row(0) == ("slam", "grass")


def test_men_and_women_are_kept_apart_without_dates_too(write):
    path = write("a.csv", "Tour,Winner,Loser", "ATP,Al,Bo", "WTA,Eva,Fay")
    with pytest.raises(NetcordError, match="ATP and WTA"):
        netcord.load(path)
    matches = netcord.load(path, tour="wta")
    assert matches.table["winner_id"].to_list() == ["Eva"]
    assert matches.audit.doubts["doubt"].item().startswith("It has no dates, so")


def test_a_club_may_borrow_the_tours_words(write):
    rows = ("Date,Event,Level,Winner,Loser", "2026-04-14,Wimbledon,Premier,Ann,Bea")
    matches = netcord.load(write("a.csv", *rows))
    assert (matches.tour, matches.audit.notices()) == ("club", [])


def test_serve_statistics_follow_their_player(write):
    facts = ("aces", "double faults", "serve points")
    header = ",".join(f"player{side} {fact}" for fact in facts for side in (1, 2))
    path = write("a.csv", f"player1,player2,score,{header}", "Ann,Bea,3-6 4-6,1,2,3,4,60,55")
    row = netcord.load(path).table.row(0, named=True)
    assert [row[f"winner_{fact.replace(' ', '_')}"] for fact in facts] == [2, 4, 55]
    assert row["format"] == "best of 3"
