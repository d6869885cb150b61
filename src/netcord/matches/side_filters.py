"""Filters about one side of a match. They choose appearances, where others choose matches."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any, NamedTuple

import polars as pl

from netcord.errors import NetcordError, require_choice
from netcord.matches.schema import FINISHED, SIDES
from netcord.matches.table import Matches
from netcord.messages import setting
from netcord.wording import listed

Range = str | int | tuple[int | None, int | None]
"""Whole numbers with both ends included: 23, "1-10", "-20", "35+" or (1, 10)."""

HANDS = {"left": "L", "right": "R"}
OPPONENT_RANK = pl.min_horizontal("opponent_rank", "opponent_partner_rank")
"""In doubles, that of the higher ranked of the two opponents."""
DAYS_A_YEAR = 365.25
# Files round ages to a tenth. A birth date that is further off than this is someone else's.
_AGE_TOLERANCE = 0.2
_RANGE = re.compile(r"(?:(\d{1,4})|(\d{0,4})(?:-|–|\+|to|top)(\d{0,4}))")


class Filter(NamedTuple):
    condition: pl.Expr
    words: str
    """As in "on clay"."""


SITUATIONS = {
    "won-first-set": Filter(pl.col("first_set"), "after winning the first set"),
    "lost-first-set": Filter(pl.col("opponent_first_set"), "after losing the first set"),
    "deciding-set": Filter(pl.col("deciding_set"), "in matches with a deciding set"),
    "deciding-tiebreak": Filter(pl.col("deciding_tiebreak"), "in matches with a deciding tiebreak"),
    "completed": Filter(FINISHED, "in completed matches"),
}


def exact_age(players: pl.DataFrame) -> pl.Expr:
    """A player's age on a match's `date`: from their birth date, or else as the file gives it."""
    born, stated = pl.lit(players["born"]).gather("key"), pl.col("age").cast(pl.Float64).round(4)
    exact = (pl.col("date") - born).dt.total_days() / DAYS_A_YEAR
    agrees = ((exact - stated).abs() <= _AGE_TOLERANCE).fill_null(exact > 0)
    return pl.when(agrees).then(exact).otherwise(stated).alias("age")


def as_range(name: str, typed: Range) -> str:
    """A range in one spelling, as "1-10", "-20" or "35-"."""
    parts = typed if isinstance(typed, tuple | list) else [typed]
    text = "-".join("" if each is None else str(each) for each in parts)
    if found := _RANGE.fullmatch("".join(text.lower().split())):
        only, first, last = found.groups()
        low, high = (str(int(each)) if each else "" for each in (only or first, only or last))
        if (low or high) and int(low or 0) <= int(high or low):
            return f"{low}-{high}"
    raise NetcordError(
        setting(name) + f" takes a whole number or a range, as in 1-10, -20 or 35+, not {typed!r}."
    )


def as_choice(name: str, typed: str, choices: Collection[str]) -> str:
    spelled = re.sub("[ _]", "-", str(typed).strip().lower())
    require_choice(name, spelled, choices)
    return spelled


def by_nation(codes: str, matches: Matches) -> Filter:
    _require(matches, "nation", "nations")
    seats = (f"{side}_{seat}nation" for side in SIDES for seat in ("", "partner_"))
    held = pl.concat(matches.table[seat].unique() for seat in seats).drop_nulls().unique().sort()
    asked = codes.split(",")
    known = sorted({each.upper() for each in held})
    for code in asked:
        if code not in known:
            # A nation's name may begin like another's code, as Spain does like SGP.
            near = get_close_matches(code, known, n=4) if len(code) <= 3 else []
            usual = [
                each
                for each, _ in Counter(matches.table["winner_nation"].drop_nulls()).most_common(3)
            ]
            raise NetcordError(
                f"No player in this period is of the nation {code!r}.",
                f"Give the files' code, as in {listed(near or usual or known[:3], 'or')}.",
                kind="name",
            )
    spellings = [each for each in held if each.upper() in asked]
    return Filter(pl.col("nation").is_in(spellings), f"for {listed(asked, 'or')}")


def by_age(ages: str, matches: Matches) -> Filter:
    if not matches.players["born"].count():
        _require(matches, "age", "ages")
    return _within(pl.col("age").floor(), ages, "aged", "or under", "or over")


def by_rank(ranks: str, matches: Matches) -> Filter:
    _require(matches, "rank", "official ranks")
    return _within(pl.col("rank"), ranks, "when ranked", "or higher", "or lower")


def by_opponent_rank(ranks: str, matches: Matches) -> Filter:
    _require(matches, "rank", "official ranks")
    return _within(OPPONENT_RANK, ranks, "against players ranked", "or higher", "or lower")


def by_seeded(seeded: bool, matches: Matches) -> Filter:
    _require(matches, "seed", "seeds")
    return Filter(pl.col("seed").is_not_null() == seeded, f"when {'un' * (not seeded)}seeded")


def by_qualifier(qualifier: bool, matches: Matches) -> Filter:
    _require(matches, "entry", "word of who qualified")
    words = "as a qualifier" if qualifier else "when not a qualifier"
    return Filter(pl.col("entry").eq_missing("Q") == qualifier, words)


def by_opponent_hand(hand: str, matches: Matches) -> Filter:
    if not (hands := matches.players["hand"]).count():
        raise NetcordError("These matches give no playing hands.")
    plays = pl.lit(hands == HANDS[hand])
    either = plays.gather("opponent") | plays.gather("opponent_partner")
    return Filter(either, f"against {hand}-handers")


def by_situation(situation: str, matches: Matches) -> Filter:
    if situation != "completed":
        _require(matches, "games", "scores")
    return SITUATIONS[situation]


SIDE_FILTERS: dict[str, Callable[[Any, Matches], Filter]] = {
    "nation": by_nation,
    "age": by_age,
    "rank": by_rank,
    "seeded": by_seeded,
    "qualifier": by_qualifier,
    "opponent_rank": by_opponent_rank,
    "opponent_hand": by_opponent_hand,
    "when": by_situation,
}
"""Each such field of a `Selection`, and what makes its filter."""


def _within(value: pl.Expr, ends: str, verb: str, below: str, above: str) -> Filter:
    low, high = ends.split("-")
    words = f"{low} to {high}" if low and high else f"{low} {above}" if low else f"{high} {below}"
    condition = value.is_between(int(low or 0), int(high or 9999))
    return Filter(condition, f"{verb} {low if low == high else words}")


def _require(matches: Matches, fact: str, words: str) -> None:
    if not any(matches.table[f"{side}_{fact}"].count() for side in SIDES):
        raise NetcordError(f"These matches give no {words}.")
