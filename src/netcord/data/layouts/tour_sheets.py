"""Telling a sheet of professional matches from a club's, and its men's matches from its women's."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from netcord.data import tours
from netcord.data.frames import first_match, per_distinct, text
from netcord.data.layouts import odds
from netcord.data.layouts.layout import Options
from netcord.data.ledger import Ledger
from netcord.data.sheets import plain_header
from netcord.errors import NetcordError
from netcord.matches.audit import OTHER_TOUR
from netcord.messages import either

A_TOUR = r"(?i)(atp|wta)( tour)?|(wo)?men('?s)?|(fe)?male|ladies|hommes|femmes"
A_LEVEL = (
    r"(?i)(atp|wta) ?\d+|grand (slam|chelem)|masters.*|international.*|premier( \w+)?"
    r"|main tour|((atp|wta) )?challenger|itf.*"
)
_PRIZES = "(15|25|35|40|50|60|75|80|100)"  # of ITF events, as in W25
# Each as `levels.level_of` takes it, with the words that show it in a level's or an event's name.
_LEVELS = {
    "Grand Slam": r"grand (slam|chelem)|^((atp|wta) )?(australian open|french open|roland.garros"
    r"|wimbledon|u\.?s\.? open)( \d{4})?$",
    "Challenger": r"challenger|\b125k?\b",
    "ITF": rf"\bitf\b|^[mw]{_PRIZES}\b",
    "250": r"^main tour$",
}
_TOURS = {
    "wta": rf"\bwta(\b|\d)|^w{_PRIZES}\b|\b(women|ladies|female|femmes)\b",
    "atp": r"\batp(\b|\d)|^m(15|25)\b|\b(men|male|hommes)\b",
}
_A_PROFESSIONAL_TOUR = (
    rf"(?i)\b(atp|wta|itf)(\b|\d)|^[mw]{_PRIZES}\b|^main tour$|^grand (slam|chelem)$"
)
_VALUEBETENNIS = {"tournoi", "categorie", "genre", "vainqueurid"}
_FIRST_MAIN_ROUND = 4
_FROM_THE_FINAL = ("F", "SF", "QF", "R16", "R32", "R64", "R128")


def by_tour(
    rows: pl.DataFrame, name: str, options: Options, headers: Sequence[str], ledger: Ledger
) -> tuple[dict[str, pl.DataFrame], str]:
    """A sheet's rows by tour, and their source. A club's are all under "club"."""
    plain = {*map(plain_header, headers)}
    rows = per_distinct(rows, ["tour_text", "level_text", "event"], _marks)
    has_series = bool(plain & {"series", "tier"}) and 2 * rows["has_level"].sum() > rows.height
    hints = {*re.findall("[a-z]+", Path(name).name.lower())} & {"atp", "wta"}
    # A club may have a Premier division, or call an event Wimbledon.
    is_marked = rows["names_tour"].any() and 2 * rows["professional"].sum() > rows.height
    if not (has_series or is_marked or hints) or rows.is_empty():
        return {"club": rows}, "sheet"
    usual = hints.pop() if len(hints) == 1 else options.tour or ("atp" if has_series else None)
    women = _are_women(rows, usual, has_series=has_series)
    if women is None:
        doubt = "It was read as a club's, since it does not say whether men or women played."
        ledger.doubts.append((name, doubt, "tour"))
    elif women.has_nulls():
        rows = ledger.leave_out(rows, pl.lit(women).is_null(), "not known if men or women played")
        women = women.drop_nulls()
    # A tour's matches need dates, and their games set by set.
    are_totals = 2 * rows["score"].str.contains(r"^1\d-\d+$").sum() > rows.height
    lack = "set scores" if are_totals else None if rows["date"].count() else "dates"
    if women is not None and lack:
        doubt = f"It has no {lack}, so it is read as a club's and cannot be merged with tour files."
        ledger.doubts.append((name, doubt, "columns"))
    if women is None or lack:
        return {"club": _of_one_tour(rows, women, name, options.tour, ledger)}, "sheet"
    source, stage = "tennis-data" if has_series else "tour sheet", pl.col("round_text")
    rows = rows.with_columns(women=women, stage=stage)
    if plain >= _VALUEBETENNIS:
        source, rows = "Valuebetennis", _with_rounds_named(rows)
    rows = odds.as_tour_rows(ledger.leave_out(rows, pl.col("date").is_null(), "no date"))
    # "Main tour" does not tell a 250 from a 500.
    rows = rows.with_columns(pl.when(~pl.col("is_main_tour")).then("category"))
    return {tour: part for (tour,), part in rows.partition_by("tour", as_dict=True).items()}, source


def _with_rounds_named(rows: pl.DataFrame) -> pl.DataFrame:
    """Valuebetennis numbers its rounds, so their names come from how many matches each has."""
    number, nth, size = pl.col("number"), pl.col("nth"), pl.col("size")
    draw = ("women", "event", "edition", number >= _FIRST_MAIN_ROUND)
    rows = rows.with_columns(
        number=pl.col("stage").cast(pl.Int8, strict=False), edition=odds.SEASON
    ).with_columns(
        nth=number.rank("dense").over(draw).cast(pl.Int32),
        size=pl.len().over(*draw, "number"),
        winners=pl.col("winner_name").n_unique().over(*draw, "number"),
    )
    last = nth.max()
    has_final = (size.filter(nth == last).max() == 1) & (size.filter(nth == last - 1).max() == 2)
    # A draw that is still in play has at least the usual number of rounds.
    usual = pl.when(pl.col("series") == "Grand Slam").then(7).otherwise(5)
    needed = (nth + size.log(2).ceil().cast(pl.Int32)).max()
    rounds = pl.when(has_final).then(last).otherwise(pl.max_horizontal(needed, usual.max()))
    name = (rounds.over(draw) - nth).replace_strict(dict(enumerate(_FROM_THE_FINAL)), default=None)
    # A player wins twice in a round robin, or where several events have one name.
    is_knock_out = (pl.col("winners") == size).all().over(draw)
    qualifying = pl.when(number < _FIRST_MAIN_ROUND).then("Q" + pl.col("stage"))
    return rows.with_columns(stage=qualifying.when(is_knock_out).then(name))


def _of_one_tour(
    rows: pl.DataFrame, women: pl.Series | None, name: str, tour: str | None, ledger: Ledger
) -> pl.DataFrame:
    if women is None or women.n_unique() == 1:
        return rows
    if tour is None:
        raise NetcordError(
            f"{name} holds ATP and WTA matches.",
            "Choose with " + either("tour", ["atp", "wta"]) + ".",
        )
    return ledger.leave_out(rows, pl.lit(women) != (tour == "wta"), OTHER_TOUR)


def _marks(words: pl.DataFrame) -> pl.DataFrame:
    tour, level, event = cells = [text(each) for each in words.columns]
    named = first_match(pl.coalesce(level, event), _LEVELS)
    names_tour = pl.any_horizontal(each.str.contains(_A_PROFESSIONAL_TOUR) for each in cells)
    # A club may call one event Wimbledon, but not list men's and women's matches at several Slams.
    at_slam = named == "Grand Slam"
    names_tour |= at_slam & tour.is_not_null() & (event.filter(at_slam).n_unique() > 1)
    has_level = level.str.contains(f"^(?:{A_LEVEL})$")
    return words.select(
        names_tour=names_tour.fill_null(False),
        has_level=has_level.fill_null(False),
        professional=(names_tour | has_level).fill_null(False),
        series=pl.coalesce(named, level),
        is_main_tour=(named == "250").fill_null(False),
        marked=pl.coalesce(
            first_match(tour, {"atp": "^m$", "wta": "^[wf]$"}),
            *(first_match(each, _TOURS) for each in (tour, level, event)),
        ),
    )


def _are_women(rows: pl.DataFrame, usual: str | None, *, has_series: bool) -> pl.Series | None:
    """By each row's own words, or else by its players' other matches, or else the `usual` tour.

    In a sheet of both tours, it is null for a row that nothing places.
    """
    marked = rows["marked"]
    if has_series:
        premier = rows["series"].str.contains("(?i)premier|tier|tour champ")
        marked = marked.fill_null(premier.replace_strict({True: "wta"}, default=None))
    men, women = (
        tours.with_opponents(rows, (marked == tour).fill_null(False)) for tour in ("atp", "wta")
    )
    if men.any() and women.any():
        return (marked == "wta").fill_null(women.set(women == men, None))
    tour = "wta" if women.any() else "atp" if men.any() else usual
    return None if tour is None else pl.repeat(tour == "wta", rows.height, eager=True)
