"""The formats that the tours' rules prescribe, which a score often cannot show."""

import polars as pl

from netcord.data.frames import first_match, per_distinct
from netcord.data.rows import SEATS, seats_in
from netcord.tennis.formats import (
    ADVANTAGE_SET,
    MATCH_TIEBREAK,
    TIEBREAK_SET,
    Format,
    SetRules,
)
from netcord.tennis.levels import TEAM_CUPS

_SLAMS = {"australian": "austral", "french": "roland|french", "wimbledon": "wimbledon"}
_TO_TEN = SetRules(tiebreak_points=10)
# Each deciding set, by the last season in which it was played. Later ones have a tiebreak.
_FINAL_SETS = {
    "australian": {2018: ADVANTAGE_SET, 2021: _TO_TEN},
    "french": {2021: ADVANTAGE_SET},
    "wimbledon": {2018: ADVANTAGE_SET, 2021: SetRules(tiebreak_at=12)},
    "olympics": {2015: ADVANTAGE_SET},
    **{cup: {2015: ADVANTAGE_SET} for cup in TEAM_CUPS},
}
_SLAMS_TO_TEN_FROM = 2022
_SHORT_DOUBLES_FROM = 2006


def usual_format(rows: pl.DataFrame) -> pl.DataFrame:
    doubles = seats_in(rows) == SEATS

    def formats(facts: pl.DataFrame) -> pl.DataFrame:
        slam = pl.when(level="slam").then(first_match(pl.col("event").cast(pl.String), _SLAMS))
        kinds = facts.with_columns(event=slam)
        return per_distinct(
            kinds,
            kinds.columns,
            lambda each: pl.DataFrame(
                {"usual": [str(_usual(*row, doubles)) for row in each.rows()]},
                {"usual": pl.Categorical},
            ),
        ).select("usual")

    rows = per_distinct(rows, ["level", "event", "season", "best_of"], formats)
    return rows.with_columns(format=pl.coalesce("format", "usual"))


def _usual(level: str, slam: str | None, season: int | None, best_of: int, doubles: bool) -> Format:
    if level == "club" or season is None:
        return Format(best_of)
    if level == "slam" and season >= _SLAMS_TO_TEN_FROM:
        return Format(best_of, final_set=_TO_TEN)
    if doubles and season >= _SHORT_DOUBLES_FROM and level not in ("slam", "olympics", *TEAM_CUPS):
        return Format(best_of, final_set=MATCH_TIEBREAK, no_ad=True)
    eras = _FINAL_SETS.get(slam or level, {})
    final_set = next((rules for last, rules in eras.items() if season <= last), TIEBREAK_SET)
    return Format(best_of, final_set=final_set)
