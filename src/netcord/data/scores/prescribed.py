"""The formats that the tours' rules prescribe, which a score often cannot show."""

from functools import cache

import polars as pl

from netcord.data.frames import first_match
from netcord.tennis.formats import ADVANTAGE_SET, MATCH_TIEBREAK, Format, SetRules
from netcord.tennis.levels import TEAM_CUPS

_SLAMS = {"australian": "austral", "french": "roland|french", "wimbledon": "wimbledon"}
_TO_TEN = SetRules(tiebreak_points=10)
# Each kind of deciding set, by the last season in which it was played.
_FINAL_SETS = {
    "australian": {2018: ADVANTAGE_SET, 2021: _TO_TEN},
    "french": {2021: ADVANTAGE_SET},
    "wimbledon": {2018: ADVANTAGE_SET, 2021: SetRules(tiebreak_at=12)},
    **{level: {2015: ADVANTAGE_SET} for level in ("olympics", *TEAM_CUPS)},
}
_TIEBREAKS_FROM = 1971
_CUP_TIEBREAKS_FROM = 1989
_SHORT_DOUBLES_FROM = 2006
_OLYMPIC_SHORT_DOUBLES_FROM = 2020
_SLAMS_TO_TEN_FROM = 2022


def rulebook() -> pl.Expr:
    """Whose rules an event follows: its level's, or a Slam's own."""
    slam = pl.when(level="slam").then(first_match(pl.col("event").cast(pl.String), _SLAMS))
    return pl.coalesce(slam, pl.col("level").cast(pl.String)).alias("rulebook")


@cache
def prescribed(rulebook: str, season: int | None, best_of: int, *, doubles: bool) -> Format:
    """The format to expect, until an event's scores show another."""
    if rulebook == "club" or season is None or best_of == 1:
        return Format(best_of)
    if season < (_CUP_TIEBREAKS_FROM if rulebook in TEAM_CUPS else _TIEBREAKS_FROM):
        return Format(best_of, ADVANTAGE_SET)
    if rulebook == "next_gen":
        return Format(best_of, SetRules(games=4, tiebreak_at=3), no_ad=True)
    if rulebook in ("slam", *_SLAMS):
        if season >= _SLAMS_TO_TEN_FROM:
            return Format(best_of, final_set=_TO_TEN)
    elif doubles and rulebook == "olympics":
        if season >= _OLYMPIC_SHORT_DOUBLES_FROM:
            return Format(best_of, final_set=MATCH_TIEBREAK)
    elif doubles and best_of == 3 and season >= _SHORT_DOUBLES_FROM and rulebook not in TEAM_CUPS:
        return Format(best_of, final_set=MATCH_TIEBREAK, no_ad=True)
    eras = _FINAL_SETS.get(rulebook, {}).items()
    return Format(best_of, final_set=next((rules for last, rules in eras if season <= last), None))
