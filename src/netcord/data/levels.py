"""The words that sources use for levels, rounds and surfaces, and what they mean."""

import polars as pl

from netcord.data.frames import first_match
from netcord.data.wta_1000 import is_wta_1000
from netcord.tennis.levels import LEVELS
from netcord.tennis.rounds import ROUNDS
from netcord.tennis.surfaces import SURFACES

_LEVEL_CODES = {
    "slam": ("G", "GS", "GRAND SLAM", "2000"),
    "masters": ("M", "PM", "P5", "T1", "1000", "MASTERS", "MASTERS 1000", "TIER 1"),
    "finals": ("F", "FINALS", "MASTERS CUP", "TOUR CHAMPIONSHIPS"),
    "tour": (
        *("A", "W", "I", "P", "T2", "T3", "T4", "T5", "250", "500", "PREMIER"),
        *("INTERNATIONAL", "INTERNATIONAL GOLD", "TIER 2", "TIER 3", "TIER 4", "TIER 5"),
    ),
    "olympics": ("O",),
    "team_cup_lower": ("D",),
    "challenger": ("C", "CH", "125", "CHALLENGER"),
    "itf": ("S", "CC", "ITF"),
    "exhibition": ("E", "J", "T"),
}
_CATEGORIES = {"250": 250, "500": 500, "I": 250, "INTERNATIONAL": 250, "INTERNATIONAL GOLD": 500}
# Events that sources file under an ordinary level's code.
_NAMED_LEVELS = {
    "olympics": r"olympic",
    "next_gen": r"next ?gen.*finals",
    "team": r"\b(atp|united|wightman|bonne bell) cup",
    "invitational": r"world team (cup|champ)|^nations cup|\b(laver|hopman) cup",
    "finals": r"^(atp |wta )?(tour )?finals$|^masters( cup)?$|elite trophy"
    r"|^(virginia slims|avon|chase|wta( tour)?) championships( [12])?$",
    "challenger": r"\b125k?\b",
}
_OTHER_SURFACES = {"terre": "clay", "tierra": "clay", "gazon": "grass", "moquette": "carpet"}
_FIRST_MAJOR_ITF_PRIZE = 50
_OLYMPIC_DEMONSTRATIONS = (1968, 1984)  # Tennis was played at these Games, but not for medals.
_ROUND_WORDS = {
    **{f"Q{n}": rf"^q(ual\w*)?\.? ?(r|round)? ?{n}$" for n in range(1, 5)},
    **{f"R{n}": rf"^(r|round of|last) ?{n}$" for n in (256, 128, 64, 32, 16)},
    "ER": r"^er$",
    "RR": r"^rr$|robin|^group|^pool",
    "QF": r"^qf|^quarter|^1/4",
    "SF": r"^sf|^semi|^1/2",
    "BR": r"^br$|bronze|(3rd|third) place|^3rd/4th",
    "F": r"^f$|^(the )?finals?$",
}


def level_of(*, round_robin: pl.Expr, city: pl.Expr) -> pl.Expr:
    """An event's level, from its `code`, `event`, `tour`, `season` and `date`; null if unknown.

    `round_robin` says whether the event has such a stage. `city` may be null.
    """
    code, event, season = pl.col("code"), pl.col("event"), pl.col("season")
    women = pl.col("tour") == "wta"
    name_and_city = pl.when(women).then(
        pl.concat_str(event, city, separator=", ", ignore_nulls=True)
    )
    coded = code.replace_strict(
        {spelling: level for level, codes in _LEVEL_CODES.items() for spelling in codes},
        default=None,
        return_dtype=pl.String,
    )
    prize = code.str.extract(r"^[WM]?([0-9][0-9]|100)(?:\+H)?$").cast(pl.Int16)
    named = first_match(event, _NAMED_LEVELS)
    at_the_games = (coded == "olympics") | (named == "olympics")
    return (
        pl.when(at_the_games & season.is_in(_OLYMPIC_DEMONSTRATIONS))
        .then(pl.lit("exhibition"))
        .when(coded.is_in(["tour", "finals", "masters", "team_cup_lower"]) & named.is_not_null())
        .then(named)
        # Sackmann calls the World Team Cup by its city, which had ordinary events too.
        .when((coded == "tour") & (event == "Dusseldorf") & round_robin)
        .then(pl.lit("invitational"))
        # Likewise the WTA's Elite Trophy.
        .when((coded == "tour") & (event == "Zhuhai") & round_robin)
        .then(pl.lit("finals"))
        .when((coded == "tour") & women & is_wta_1000(name_and_city, season, pl.col("date")))
        .then(pl.lit("masters"))
        .when((coded == "team_cup_lower") & _is_top_group(event))
        .then(pl.lit("team_cup"))
        # Before the 125s began, women's ITF events had the Challengers' code.
        .when((coded == "challenger") & women & (season < 2012))
        .then(_itf_level(event.str.extract(r"([0-9]{2,3})K").cast(pl.Int16)))
        .when(coded.is_null() & prize.is_not_null())
        .then(_itf_level(prize))
        .otherwise(coded)
        .cast(pl.Enum(LEVELS))
    )


def level_code(cell: pl.Expr) -> pl.Expr:
    """A level as `level_of` takes it: ATP250 as 250."""
    return cell.str.to_uppercase().str.replace(r"^(ATP|WTA) ?", "").str.strip_suffix(".0")


def category_of(code: pl.Expr, level: pl.Expr) -> pl.Expr:
    return (
        pl.when(level == "slam")
        .then(2000)
        .when(level == "masters")
        .then(1000)
        .when(level == "tour")
        .then(code.replace_strict(_CATEGORIES, default=None, return_dtype=pl.Int16))
        .cast(pl.Int16)
    )


def round_of(cell: pl.Expr) -> pl.Expr:
    return first_match(cell, _ROUND_WORDS).cast(pl.Enum(ROUNDS))


def surface_of(cell: pl.Expr) -> pl.Expr:
    english = cell.str.to_lowercase().str.replace_many(_OTHER_SURFACES)
    names = english.str.replace(r"^dur[ao]?\b", "hard").str.extract(f"({'|'.join(SURFACES)})")
    return names.cast(pl.Enum(SURFACES))


def indoor_of(cell: pl.Expr) -> pl.Expr:
    setting = first_match(
        cell,
        {"in": r"^(i|1|y|yes|true)$|indoor|int[eé]rieur", "out": r"^(o|0|n|no|false)$|outdoor"},
    )
    return setting == "in"


def _is_top_group(event: pl.Expr) -> pl.Expr:
    world_group = r"(?i)cup (wg (r\d|qf|sf|f|rr[a-d]?|cr|w1)\b|.*(finals|qls|qualifiers))"
    # The women's top group was World Group I; the men's World Group I is a lower one.
    womens = r"(?i)^fed cup wg1 (r\d|qf|sf|f)\b"
    return event.str.contains(world_group) | event.str.contains(womens)


def _itf_level(prize: pl.Expr) -> pl.Expr:
    major = prize >= _FIRST_MAJOR_ITF_PRIZE
    return pl.when(major).then(pl.lit("itf_major")).otherwise(pl.lit("itf"))
