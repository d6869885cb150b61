"""When a match was played, in files that date a whole event by its first day."""

import polars as pl

from netcord.tennis.levels import TEAM_CUPS

# The fewest days from each round to the final, with one to spare for rain and night sessions.
_ONE_WEEK = {"R64": 3, "R32": 3, "R16": 2, "QF": 1}
_TWO_WEEKS = {"R256": 10, "R128": 9, "R64": 7, "R32": 4, "R16": 3, "QF": 1}
_SLAM = {"R256": 11, "R128": 11, "R64": 9, "R32": 7, "R16": 5, "QF": 3, "SF": 1}
_SUNDAY = 7


def played_by() -> pl.Expr:
    """The day by which each match must have been played, by the tours' usual schedule.

    That is its date, unless all of a professional draw bears one date. Such an event ends on a
    Sunday, in its second week if it has 128 lines, and its rounds are counted back from there.
    """
    day, level, stage = pl.col("date"), pl.col("level"), pl.col("round")
    draw = ("event_key", "qualifying")
    long = level.is_in(["slam", "team"]) | (stage.is_in(["R256", "R128"]).any().over("event_key"))
    tie = level.is_in(TEAM_CUPS)
    earliest_end = day + pl.duration(days=pl.when(tie).then(0).when(long).then(10).otherwise(5))
    end = earliest_end + pl.duration(days=_SUNDAY - earliest_end.dt.weekday())
    to_final = (
        pl.when(tie)
        .then(0)
        .when(level == "slam")
        .then(_days_to_final(_SLAM))
        .when(long)
        .then(_days_to_final(_TWO_WEEKS))
        .otherwise(_days_to_final(_ONE_WEEK))
    )
    main_start = pl.when(~pl.col("qualifying")).then(day).min().over("event_key")
    return (
        pl.when((level == "club") | (day.min().over(draw) != day.max().over(draw)))
        .then(day)
        .when("qualifying")
        .then(
            pl.max_horizontal(
                day + pl.duration(days=1), pl.when(day.is_not_null()).then(main_start)
            )
        )
        .otherwise(end - pl.duration(days=to_final))
    )


def _days_to_final(schedule: dict[str, int]) -> pl.Expr:
    return pl.col("round").replace_strict(schedule, default=0, return_dtype=pl.Int8)
