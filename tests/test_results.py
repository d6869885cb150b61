"""What holds for every result, and for every call that takes a cut-off."""

import inspect
from dataclasses import replace
from datetime import date
from typing import get_args

import altair
import polars as pl
import pytest

import netcord
from netcord import NetcordError
from netcord.results import Result

CUT = date(2025, 7, 9)
A, B = "Castroni", "Sorrani"
SHEET = pl.DataFrame({"winner": ["Ann", "Bea"], "loser": ["Bea", "Cat"], "score": "6-1 6-1"})
ENTRIES = pl.DataFrame(
    [(f"p{n}", f"e{n % 2 + 2 * k}") for n in range(12) for k in range(3)],
    ["player", "event"],
    orient="row",
)


def names(matches):
    return matches.players["player"][matches.up_to(CUT).table["winner_key"].unique().sort()[:8]]


# Each call's data, its arguments, and the name of its cut-off.
CALLS = {
    "list_matches": ("demo", lambda _: (), {"player": A}, "end"),
    "rate": ("demo", lambda _: (), {}, "end"),
    "compare": ("demo", lambda _: (A, B), {}, "end"),
    "curves": ("demo", lambda _: (A,), {}, "end"),
    "leaders": ("demo", lambda _: (), {}, "end"),
    "player": ("demo", lambda _: (A,), {}, "end"),
    "h2h": ("demo", lambda _: (A, B), {}, "end"),
    "upsets": ("demo", lambda _: (), {}, "end"),
    "runs": ("demo", lambda _: (), {}, "end"),
    "against_ranking": ("demo", lambda _: (), {}, "end"),
    "styles": ("demo", lambda _: (), {}, "end"),
    "similar": ("demo", lambda _: (A,), {"all_seasons": True}, "end"),
    "cluster": ("demo", lambda _: (), {"season": 2025, "resamples": 2}, "end"),
    "cluster_seasons": ("demo", lambda _: (), {"seasons": "2024-2025"}, "end"),
    "form": ("demo", lambda _: (), {}, "as_of"),
    "predict": ("demo", lambda _: (A, B), {}, "as_of"),
    "predict_fixtures": ("demo", lambda _: ([(A, B), (B, "Eve (new)")],), {}, "as_of"),
    "draw": ("demo", lambda _: ([A, "BYE", B, "Qualifier"],), {}, "as_of"),
    "standings": ("club", lambda _: (), {"since": "2025-06-20"}, "end"),
    "seed": ("club", lambda club: (names(club),), {}, "as_of"),
    "boxes": ("club", lambda _: (), {"by": "promotion"}, "as_of"),
    "pairings": ("club", lambda club: (names(club),), {}, "as_of"),
    "report": ("club", lambda _: (), {}, "end"),
    "backtest": ("club", lambda _: (), {}, None),
    "tune": ("club", lambda _: (), {}, None),
    "check": (None, lambda _: (SHEET,), {}, None),
    "cluster_entries": (None, lambda _: (ENTRIES,), {}, None),
}
ENDINGS = {"report": "html", "tune": "json"}


def call(name, matches):
    _, arguments, options, cutoff = CALLS[name]
    data = () if matches is None else (matches,)
    return getattr(netcord, name)(
        *data, *arguments(matches), **options, **({cutoff: CUT} if cutoff else {})
    )


def with_another_future(matches):
    """Every match after the cut-off is won by the other side, with other games and statistics."""
    later = pl.col("played_by") > CUT
    swapped = [
        pl.when(later).then(f"{other}_{seat}").otherwise(f"{side}_{seat}").alias(f"{side}_{seat}")
        for side, other in (("winner", "loser"), ("loser", "winner"))
        for seat in ("key", "partner_key", "id", "team", "aces")
    ]
    tables = {
        name: getattr(matches, name).with_columns(swapped) for name in ("table", "other_discipline")
    }
    return replace(matches, **tables)


def test_every_public_call_is_covered():
    returning = {
        name
        for name in netcord.__all__
        if inspect.isfunction(each := getattr(netcord, name))
        and issubclass((get_args(kind := each.__annotations__["return"]) or [kind])[0], Result)
    }
    assert returning - {"fetch"} == set(CALLS)


@pytest.mark.parametrize("name", CALLS)
def test_the_contract(request, tmp_path, name):
    data, _, _, cutoff = CALLS[name]
    matches = data and request.getfixturevalue(data)
    result = call(name, matches)

    tables = result.tables()
    assert tables
    assert all(isinstance(table, pl.DataFrame) for table in tables.values())
    assert result.title in repr(result) or name == "check"
    assert "<" in result._repr_html_()
    assert isinstance(result.notes, tuple)
    assert all(isinstance(note, str) and " --" not in note for note in result.notes)
    for chart in result.charts().values():
        assert isinstance(chart, altair.TopLevelMixin)
    result.save(
        path := tmp_path
        / f"saved.{ENDINGS.get(name, 'xlsx')}".removesuffix(".xlsx" * name.startswith("cluster"))
    )
    assert path.stat().st_size

    if cutoff:
        other = call(name, with_another_future(matches))
        assert (other.title, other.notes) == (result.title, result.notes)
        assert [key for key, table in other.tables().items() if not table.equals(tables[key])] == []


@pytest.mark.parametrize("name", [name for name in CALLS if CALLS[name][0]])
def test_a_path_or_an_empty_selection_is_refused_in_words(request, name):
    data, arguments, options, _ = CALLS[name]
    matches = request.getfixturevalue(data)
    for wrong, cause in (
        ("file.csv", "netcord.load"),
        (matches.filter(pl.lit(False)), "no matches"),
    ):
        with pytest.raises(NetcordError, match=cause):
            getattr(netcord, name)(wrong, *arguments(matches), **options)
