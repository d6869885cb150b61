import polars as pl
import pytest

import netcord
from netcord.errors import NetcordError
from netcord.matches.names import PlayerFinder
from netcord.matches.period import select_period

NAMES = [
    "Hanne Østby", "Zoë Marchetti", "Luca Marchetti", "Maeve O'Dare", "Tomás Quill",
    "Quill Harbour", "Ana del Rio-Vega", "Li Wen", "Li Wenna", "李娜",
]  # fmt: skip


@pytest.fixture(scope="module")
def find():
    results = pl.DataFrame({"winner": NAMES[1:], "loser": NAMES[:-1], "score": "6-1 6-1"})
    matches = netcord.load(results)
    finder = PlayerFinder(matches)
    return lambda name: finder.find(name).name


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ostby", "Hanne Østby"),
        ("ZOE  marchetti", "Zoë Marchetti"),
        ("Marchetti L.", "Luca Marchetti"),
        ("Marchetti, Luca", "Luca Marchetti"),
        ("O’Dare", "Maeve O'Dare"),
        ("odare", "Maeve O'Dare"),
        ("Quill", "Tomás Quill"),
        ("Del Rio Vega", "Ana del Rio-Vega"),
        ("wen li", "Li Wen"),
        ("Hanne", "Hanne Østby"),
        ("李娜", "李娜"),
    ],
)
def test_names_as_people_type_them(find, typed, meant):
    assert find(typed) == meant


def test_an_ambiguous_name_lists_the_candidates(find):
    with pytest.raises(NetcordError, match=r"could be (\w+ Marchetti( or |\.)){2}"):
        find("Marchetti")


def test_a_misspelling_gets_a_suggestion_not_a_guess(find):
    with pytest.raises(NetcordError, match="Did you mean Hanne Østby"):
        find("Hane Ostbye")


@pytest.mark.parametrize("typed", ["", "...", "Nobody"])
def test_an_unknown_name(find, typed):
    with pytest.raises(NetcordError, match="No player is called"):
        find(typed)


def test_namesakes_are_decided_by_the_period_asked_about(atp):
    def meant(name, **period):
        chosen = select_period(atp, whole=True, **period)
        return PlayerFinder(chosen.known, chosen.matches).find(name).name

    assert meant("Borg") == "Bjorn Borg"
    assert meant("Borg", season=2023) == "Leo Borg"
    assert meant("Djokovic", start="2005-01-01") == "Novak Djokovic"
    assert meant("Tsitsipas", season=2023) == "Stefanos Tsitsipas"
    assert meant("Paul", season=2023) == "Tommy Paul"
    assert meant("Federer", season=2023) == "Roger Federer"
    with pytest.raises(NetcordError, match=r"could be Alexander Zverev .* Mischa Zverev"):
        meant("Zverev", season=2017)
