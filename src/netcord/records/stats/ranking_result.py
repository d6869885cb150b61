"""`Ranking`: what `stats` finds, and how it reads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from netcord.charting.bars import bars
from netcord.charting.figure import Figure
from netcord.charting.theme import MOST_RANKED
from netcord.description import Column, Description, Section, Table, interval, player, text
from netcord.records.stats.charts import MOST_LINES, lines
from netcord.records.stats.milestones import Milestone
from netcord.results import Result
from netcord.spelling import PAIR
from netcord.statistics.groupings import GROUPINGS
from netcord.statistics.statistic import Statistic
from netcord.wording import listed, ordinal

_MOST_NAMED, _LONGEST_NAMES, _LONGEST_DOT_LABEL = 3, 60, 28
_JOINTS = {
    "opponent": " v ",
    "match": " v ",
    "partner": " / ",
    "age": " at ",
    "event": " at ",
    "season": " in ",
    "surface": " on ",
}
_MOST_SHOWN = 10_000  # A page embeds every row of its tables, and history has 400,000 by match.


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Ranking(Result):
    table: pl.DataFrame
    """Every group, the best first: rank (null for a thin record), the group, such as player, a
    milestone's age or run, each statistic, and matches. After a rate's name, _low and _high are
    its 90% interval and _sample its denominator. If a statistic is not known for all matches,
    _coverage is the share for which it is. Matches and milestones also have date, event, round,
    opponent, score (the winner's) and date_is."""
    statistics: tuple[Statistic, ...]
    groups: tuple[str, ...]
    milestone: Milestone | None
    reverse: bool
    span: str
    """What the matches are limited to, as in "on clay since 2017"."""
    named: bool
    """Whether the rows are one player's or pair's."""

    def describe(self) -> Description:
        rows = self._each_once()
        # One line through time reads best in order of time.
        in_time = [self._time] if self._time and not self._others else []
        measured = pl.any_horizontal(pl.col(each.name).is_not_null() for each in self.statistics)
        shown = rows.filter(measured).sort(in_time, nulls_last=True) if in_time else rows
        columns = {each.heading: each for each in self._columns()}
        note = (
            f"These are the first {_MOST_SHOWN:,} of {shown.height:,} rows. A saved table has all."
        )
        table = Table(
            "stats",
            "",
            shown.head(_MOST_SHOWN),
            [*columns.values()],
            note * (shown.height > _MOST_SHOWN),
            top=None if in_time else 20,
        )
        section = Section("stats", "", [table], figures=lambda: self._charts(rows))
        terms = {each.heading: f"{each.meaning}." for each in self.statistics}
        if any(each.endswith("_coverage") for each in self.table.columns):
            terms["Measured"] = "The share of the matches for which the data give the figure."
        if self._first.is_rate:
            terms["Sample"] = "The points, games, sets or matches that the rate is out of."
        return Description(self._headline(rows), [section], terms=terms)

    @property
    def _first(self) -> Statistic:
        return self.statistics[0]

    @property
    def _measure(self) -> Column:
        return self.milestone.column if self.milestone else self._first.column

    @property
    def _time(self) -> str | None:
        """The grouping that a chart can run along."""
        in_time = (name for name in self.groups if GROUPINGS[name].in_time)
        return None if self.milestone or "match" in self.groups else next(in_time, None)

    @property
    def _others(self) -> list[str]:
        """The groupings that tell one line through time from another."""
        fixed = (self._time, "player" if self.named else None)
        return [name for name in self.groups if name not in fixed]

    def _each_once(self) -> pl.DataFrame:
        """The table without rows that only repeat another from a partner's or opponent's side."""
        shared_by, groups = self._first.belongs_to, {*self.groups}
        by_pair = "partner" in groups and shared_by != "player"
        by_meeting = bool({"opponent", "match"} & groups) and shared_by == "match"
        if self.milestone or self.named or not (by_pair or by_meeting):
            return self.table
        own = pl.col("player")
        if "partner" in groups:
            pair = pl.concat_list("player", "partner").list.drop_nulls()
            own = pair.list.sort().list.join(PAIR)
        other = pl.col("opponent") if {"opponent", "match"} & groups else own
        if by_meeting:
            own, other = pl.min_horizontal(own, other), pl.max_horizontal(own, other)
        occasion = {*groups, "date", "event", "round", "score"} & {*self.table.columns}
        same = pl.struct(*occasion - {"player", "partner", "opponent"}, own=own, other=other)
        rows = self.table.filter(same.is_first_distinct())
        return rows.with_columns(pl.col("rank").rank("min"))

    def _labels(self, rows: pl.DataFrame, groups: list[str] | None = None) -> list[str]:
        """Each row in a few words, as in "Isner v Mahut, Wimbledon 2010"."""
        names = self.groups if groups is None else groups
        if "match" in names:
            event, year = pl.col("event").cast(pl.String), pl.col("date").dt.year().cast(pl.String)
            dated = pl.concat_str(event, year, separator=" ", ignore_nulls=True).replace("", None)
            occasion = pl.when(event.str.contains(year, literal=True)).then(event).otherwise(dated)
            rows = rows.with_columns(
                pl.concat_str("opponent", occasion, separator=", ", ignore_nulls=True)
            )
        labels = [""] * rows.height
        for name in names:
            joint = _JOINTS.get(name, ", ")
            labels = [
                f"{label}{joint * bool(label)}{cell or 'unknown'}"
                for label, cell in zip(labels, GROUPINGS[name].column.cells(rows), strict=True)
            ]
        return labels

    def _headline(self, rows: pl.DataFrame) -> str:
        subject = self._subject(self.span)
        if rows.is_empty():
            return f"{subject}: nobody"
        if self.named and self.groups == ("player",) and not self.milestone:
            figures = [each.in_words(rows[each.name][0]) for each in self.statistics]
            return f"{rows['player'][0]} {self.span}".strip() + f": {listed(figures, most=4)}"
        if rows["rank"][0] is None:
            return f"{subject}: nobody has enough matches"
        if self._first.is_whole_count and not rows[self._first.name].sum():
            return f"{self._first.heading} {self.span}".strip() + ": none"
        value = self._measure.cells(rows.head(1))[0]
        if self.milestone:
            value = self.milestone.in_words(rows[self.milestone.measure][0])
        if (rank := rows["rank"][0]) > 1:
            value += f", {ordinal(rank)}"
        leaders = rows.filter(rank=rank)
        if leaders.height == rows.height > _MOST_NAMED:
            return f"{self._first.heading} {self.span}".strip() + f": {value} in every row"
        names = self._labels(leaders.head(_MOST_NAMED))
        while len(names) > 1 and sum(map(len, names)) > _LONGEST_NAMES:
            names.pop()
        if unnamed := leaders.height - len(names):
            names.append(f"{unnamed:,} more")
        return f"{subject}: {listed(names)} ({value})"

    def _subject(self, span: str = "") -> str:
        first = self._first
        if self.milestone:
            way = self.milestone.subject + ", from the other end" * self.reverse
            return f"{first.heading} {span}".strip() + f", {way}"
        ends = {"count": ("Most", "Fewest"), "lowest": ("Worst", "Best")}
        word = ends.get(first.kind, ("Highest", "Lowest"))[first.lowest_first != self.reverse]
        return f"{word} {first.heading.lower().removeprefix('best ')} {span}".strip()

    def _columns(self) -> Iterator[Column]:
        yield Column("Rank", "{rank}", "place")
        yield from (GROUPINGS[name].column for name in self.groups)
        if self.milestone:
            yield self.milestone.column
        first, *others = self.statistics
        yield replace(first.column, strong=not self.milestone)
        yield interval("90% interval", f"{first.name}_", first.form)
        yield from (each.column for each in others)
        if first.is_rate and not self.table[f"{first.name}_sample"].equals(self.table["matches"]):
            yield Column("Sample", f"{{{first.name}_sample:,}}", detail=True)
        shown = [self._measure.fields[0], *(each.name for each in self.statistics)]
        repeats_the_run = "run" in shown and self.table["run"].equals(self.table["matches"])
        if "matches" not in shown and "match" not in self.groups and not repeats_the_run:
            yield Column("Matches", "{matches:,}", detail=True)
        yield from self._coverage()
        if "score" in self.table.columns:
            yield Column("Date", "{date:date}", "brief", detail=True)
            yield text("Event", "event", "event")
            yield text("Round", "round", "brief", detail=True)
            if not {"opponent", "match"} & {*self.groups}:
                yield replace(player("Opponent", "opponent"), detail=True)
            yield text("Winner’s score", "score", "score", detail=True)

    def _coverage(self) -> Iterator[Column]:
        """One column for all the statistics that are known for the same matches."""
        distinct: list[Statistic] = []
        for each in self.statistics if "match" not in self.groups else ():
            own = self.table.get_column(f"{each.name}_coverage", default=None)
            earlier = (self.table[f"{other.name}_coverage"] for other in distinct)
            if own is not None and own.sum() and not any(map(own.equals, earlier)):
                distinct.append(each)
        for each in distinct:
            heading = "Measured" + f" ({each.heading.lower()})" * (len(distinct) > 1)
            yield Column(heading, f"{{{each.name}_coverage:.0%}}", detail=True)

    def _charts(self, rows: pl.DataFrame) -> Iterator[Figure]:
        from netcord.rating.charts import dots  # It imports SciPy.

        first, rows = self._first, rows.drop_nulls("rank")
        if (time := self._time) and rows[time].n_unique() > 1:
            series, dated, caption = self._others, rows.drop_nulls(time), ""
            if series:
                fields = [GROUPINGS[name].column.fields[0] for name in series]
                every = dated.select(fields).unique(maintain_order=True)
                best = every.head(MOST_LINES)
                caption = f"The {MOST_LINES} that lead the table." * (every.height > MOST_LINES)
                dated = dated.join(best, fields, "semi", maintain_order="left", nulls_equal=True)
            labels = self._labels(dated, series) if series else [first.heading] * dated.height
            caption += " Bands are 90% intervals." * first.is_rate
            points = dated.with_columns(line=pl.Series(labels, dtype=pl.String))
            yield lines(points, time, first.column, f"{first.heading} by {time}", caption.strip())
        if (top := rows.head(MOST_RANKED)).height < 2 or (time and not self._others):
            return
        names = pl.Series("player", self._labels(top))
        ((_, measure, form),) = self._measure.parts
        # Rates and ages lie close together, which bars from zero would hide.
        if (first.is_rate or measure == "age") and max(map(len, names)) <= _LONGEST_DOT_LABEL:
            points = top.select("rank", names, f"^{measure}(_low|_high)?$")
            # Rounded as in the table, or the chart's own rounding could change the last digit.
            decimals = int(form[-2]) + 2 * form.endswith("%")
            points = points.with_columns(pl.col(str(measure)).round(decimals))
            spec = dots(points, str(measure), self._measure.heading, form)
            yield Figure("stats", self._subject(), "Bars are 90% intervals." * first.is_rate, spec)
        else:
            shown = self._measure.cells(top)
            caption = f"{self._measure.heading if self.milestone else first.meaning}."
            spec = bars(names, top[str(measure)], shown)
            yield Figure("stats", self._subject(), caption, spec)
