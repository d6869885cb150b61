"""`Milestone`: the youngest, oldest or quickest to a count, or the longest run of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from netcord.description import Column
from netcord.errors import NetcordError, require_whole
from netcord.messages import joined, setting
from netcord.statistics.statistic import Statistic
from netcord.statistics.stretches import RUN_COLUMNS, longest_runs, up_to
from netcord.wording import count

_AGE = Column("Age in years", "{age:.2f}", strong=True)
_MEASURES = {
    "youngest": _AGE,
    "oldest": _AGE,
    "quickest": Column("Matches", "{matches:,}", strong=True),
    "longest_run": Column("Run", "{run:,}", strong=True),
}
_MOST_REACH = 10**9


@dataclass(frozen=True)
class Milestone:
    way: str
    statistic: Statistic
    number: int | None
    """None for the last time that the count rose."""

    @classmethod
    def asked(
        cls, ways: Mapping[str, bool], reach: int | None, statistic: Statistic, by: Sequence[str]
    ) -> "Milestone | None":
        """The one way chosen, if any."""
        way, *others = [name for name, chosen in ways.items() if chosen] or [""]
        if others:
            clash = joined([setting(name) for name in (way, *others)], " and ")
            raise NetcordError(clash + " do not go together.", kind="usage")
        if reach is not None:
            require_whole("reach", reach, 1, _MOST_REACH)
            if way in ("", "longest_run"):
                owners = joined([setting(name) for name in ways if name != "longest_run"], " or ")
                raise NetcordError(setting("reach") + " goes with " + owners + ".", kind="usage")
        if not way:
            return None
        if not statistic.is_whole_count:
            cause = f" needs a count, such as wins, and {statistic.name} is not one."
            raise NetcordError(setting(way) + cause, kind="usage")
        if "player" not in by or {"match", "age"} & {*by}:
            cause = " follows careers, so rows must be by player, and not by match or age."
            raise NetcordError(setting(way) + cause, kind="usage")
        return cls(way, statistic, reach or (None if way == "oldest" else 1))

    @property
    def column(self) -> Column:
        return _MEASURES[self.way]

    @property
    def measure(self) -> str:
        """The column that is ranked."""
        return self.column.fields[0]

    @property
    def columns(self) -> tuple[str, ...]:
        """What it reads of each appearance."""
        return (*RUN_COLUMNS, "age") if self.measure == "age" else RUN_COLUMNS

    @property
    def subject(self) -> str:
        """As in "youngest to reach 10"."""
        if self.way == "longest_run":
            return "longest run"
        if self.number is None:
            return "oldest to get one"
        return self.way + (
            " to get their first" if self.number == 1 else f" to reach {self.number:,}"
        )

    @property
    def note(self) -> str:
        if self.way == "longest_run":
            return "Figures are for the run, which ends with the match shown."
        note = "Figures run from the player’s first match in the data to the one shown."
        return note + " Ages are on the date shown." * (self.measure == "age")

    def in_words(self, value: float) -> str:
        if self.measure == "age" and value == round(value, 1):  # as rounded in the match files
            return f"aged {value:.1f}"
        if self.measure == "age":
            return f"aged {int(value)} years and {count(int(value % 1 * 12), 'month')}"
        by_event = self.way == "longest_run" and self.statistic.of == "event"
        return count(int(value), "event") if by_event else count(int(value), "match", "matches")

    def stretches(
        self, rows: pl.DataFrame, keys: Sequence[str]
    ) -> tuple[pl.DataFrame, list[pl.Expr]]:
        """The appearances that count, and what to keep of each group's last."""
        if not rows["date"].count():
            raise NetcordError("These matches have no dates, so their order is unknown.")
        if self.measure == "age" and not rows["age"].count():
            raise NetcordError("These matches give no ages.")
        if self.way == "longest_run":
            rows = longest_runs(rows, self.statistic, keys)
        else:
            rows = up_to(rows, self.statistic, keys, self.number)
        kept = {"match", "opponent", "opponent_partner", self.measure} - {"matches", *keys}
        return rows, [pl.last(name) for name in sorted(kept)]

    def ranked(self, table: pl.DataFrame, least: int, *, reverse: bool) -> pl.DataFrame:
        value = pl.when(pl.col("matches") >= least).then(self.measure)
        most_first = self.way in ("oldest", "longest_run")
        rank = value.rank("min", descending=most_first != reverse)
        return table.with_columns(rank=rank.cast(pl.Int64))
