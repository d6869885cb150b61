"""`Statistic`: what each appearance adds to a figure, and how the figure reads."""

import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, reduce
from typing import Literal

import polars as pl

from netcord.description import Column
from netcord.description.columns import written
from netcord.wording import in_words

Kind = Literal["count", "share", "ratio", "lowest"]


@dataclass(frozen=True, eq=False)
class Statistic:
    """The sum of `above`, divided for a rate by the sum of `below`.

    Where either has several parts, as in the dominance ratio, their sums are multiplied.
    An appearance, which is one player in one match, counts only if all its parts are known. With
    no such appearance, the figure is null and not zero.
    """

    name: str
    meaning: str
    kind: Kind
    above: tuple[pl.Expr, ...]
    below: tuple[pl.Expr, ...] = ()
    _: KW_ONLY
    form: str = ",d"
    lowest_first: bool = False
    of: Literal["side", "match", "event"] = "side"
    """What it describes: one side, the whole match (as minutes do), or an event (as titles do)."""
    level: str | None = None
    """The only level at which it can be gained. Other events do not break a run of it."""

    @property
    def heading(self) -> str:
        return in_words(self.name).replace(" finals", "-finals")

    @property
    def column(self) -> Column:
        return Column(self.heading, f"{{{self.name}:{self.form}}}")

    @property
    def is_rate(self) -> bool:
        return bool(self.below)

    @property
    def is_whole_count(self) -> bool:
        return self.kind == "count" and self.form == ",d"

    @property
    def belongs_to(self) -> Literal["match", "side", "player"]:
        """Whose figure it is in one match: everyone's, a side's, or each player's own."""
        if self.of == "match":
            return "match"
        return "player" if {"age", "rank", "first_of_event"} & {*self.columns} else "side"

    @cached_property
    def columns(self) -> list[str]:
        """The columns of appearances that it reads."""
        return sorted({name for part in self.above + self.below for name in part.meta.root_names()})

    @cached_property
    def known(self) -> pl.Expr:
        return pl.all_horizontal(part.is_not_null() for part in self.above + self.below)

    def written(self, value: float | None) -> str:
        if value is None:
            return ""
        return written(int(value) if self.form == ",d" else value, self.form)

    def in_words(self, value: float | None) -> str:
        """As in "wins 1,251"."""
        return f"{self.heading.lower()} {self.written(value) or 'unknown'}"

    def parts(self, where: pl.Expr | None = None) -> list[pl.Expr]:
        """What each appearance adds to `above` and then to `below`. Null if it does not count."""
        parts = [*self.above, *self.below]
        if self.is_rate:
            parts = [pl.when(self.known).then(part) for part in parts]
        return parts if where is None else [pl.when(where).then(part) for part in parts]

    def total(self, where: pl.Expr | None = None) -> pl.Expr:
        """The figure for a group of appearances, or for those of them that meet a condition."""
        parts = self.parts(where)
        return self.from_sums([self.add_up(part) for part in parts], parts[0].count())

    def add_up(self, part: pl.Expr) -> pl.Expr:
        return part.min() if self.kind == "lowest" else part.sum()

    def from_sums(self, sums: Sequence[pl.Expr], known: pl.Expr) -> pl.Expr:
        """The figure, from each part added up and the number of appearances that count."""
        if self.is_rate:
            split, sums = len(self.above), [each.cast(pl.Float64) for each in sums]
            above, below = (reduce(operator.mul, each) for each in (sums[:split], sums[split:]))
            return pl.when(below > 0).then(above / below).alias(self.name)
        figure = sums[0].cast(pl.Int64 if self.form == ",d" else pl.Float64)
        return pl.when(known > 0).then(figure).alias(self.name)
