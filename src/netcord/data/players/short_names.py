"""Joining tennis-data's spellings of one player, as Bautista R. and Bautista Agut R."""

from collections import defaultdict
from itertools import combinations
from math import log

import polars as pl

from netcord.data.players.names import Words, begin_alike, without_particles, words_and_initials
from netcord.data.rows import mentions

# How far the logarithm of a rank may move at once, and in a year.
_RANK_STEP, _RANK_DRIFT = 0.2, 1.5
_LONGEST_BREAK_YEARS = 2


def other_spellings(rows: pl.DataFrame, spellings: pl.DataFrame) -> dict[int, int]:
    """The commoner key of each spelling that can only be that player's."""
    short = (
        spellings.filter(source="tennis-data")
        .drop_nulls("name")
        .sort("name")
        .unique("key", keep="first")
    )
    by_surname: dict[str, list[tuple[int, Words, Words]]] = defaultdict(list)
    for key, name in short.sort("key").select("key", "name").iter_rows():
        surname, initials = words_and_initials(name)
        if initials and surname:
            for start in {without_particles(surname)[0], "".join(surname)}:
                by_surname[start].append((key, surname, initials))
    pairs = {
        (one[0], other[0])
        for group in by_surname.values()
        for one, other in combinations(group, 2)
        if _fit(*one[1:], *other[1:])
    }
    if not pairs:
        return {}
    played = mentions(
        rows.filter(source="tennis-data"), ("key", "rank"), "date", "event_id", "round"
    )
    played = played.filter(pl.col("key").is_in({key for pair in pairs for key in pair}))
    careers = {
        key: each
        for (key,), each in played.sort("date", "rank").partition_by("key", as_dict=True).items()
    }
    linked: dict[int, set[int]] = defaultdict(set)
    for one, other in pairs:
        if one in careers and other in careers and _one_career(careers[one], careers[other]):
            linked[one] |= {one, other}
            linked[other] |= {one, other}
    # Pliskova K. fits both Pliskova Ka. and Pliskova Kr., who do not fit each other.
    return {
        key: max(group, key=lambda each: (careers[each].height, each))
        for key, group in linked.items()
        if all(linked[other] == group for other in group)
    }


def ranks_agree(one: int, other: int, years: float) -> bool:
    """Whether one player could have had both ranks, so far apart."""
    return abs(log((one + 10) / (other + 10))) <= _RANK_STEP + _RANK_DRIFT * years


def _fit(surname: Words, initials: Words, other_surname: Words, other_initials: Words) -> bool:
    shared = min(len(surname), len(other_surname))
    same = surname[:shared] == other_surname[:shared] or "".join(surname) == "".join(other_surname)
    return same and begin_alike(initials, other_initials)


def _one_career(one: pl.DataFrame, other: pl.DataFrame) -> bool:
    """Never in one round of an event together, and ranked alike when nearest in time."""
    if one.filter(pl.col("round") != "RR").join(other, on=["event_id", "round"]).height:
        return False
    ranked = [each.drop_nulls(["rank", "date"]).filter(pl.col("rank") > 0) for each in (one, other)]
    if any(each.is_empty() for each in ranked):
        return True
    years = (pl.col("date") - pl.col("date_right")).dt.total_days().abs() / 365
    nearest = ranked[0].join_asof(ranked[1], on="date", strategy="nearest", coalesce=False)
    rank, other_rank, apart = (
        nearest.select("rank", "rank_right", years).sort("date", "rank").row(0)
    )
    return bool(apart <= _LONGEST_BREAK_YEARS) and ranks_agree(rank, other_rank, apart)
