"""A table, and its columns: what each one's header says and what its cells look like."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, TypeVar

import polars as pl

from netcord.data.dates import are_dates
from netcord.data.rows import numbered
from netcord.data.sheets import plain_header
from netcord.data.tables.cells import count_sets, has_score, is_count, is_name, is_tick
from netcord.data.tables.headers import Meaning
from netcord.data.tables.reading import VALUE_FIELDS

SAMPLE_ROWS = 240
_SAMPLE_RUNS = 8
_MOST = 0.6
Value = TypeVar("Value")


@dataclass(eq=False)
class Column:
    name: str
    """Its header, made unique."""
    place: float
    meaning: Meaning
    cells: pl.Series
    headed: bool = True
    whole: pl.Series | None = None
    """All of its cells, where `cells` are only those of a sample of rows."""
    _shares: dict[object, float] = field(default_factory=dict, init=False)

    @property
    def all_cells(self) -> pl.Series:
        return self.cells if self.whole is None else self.whole

    @cached_property
    def sample(self) -> Counter[str]:
        """Filled cells from top to bottom, counted."""
        filled = self.all_cells.drop_nulls()
        return Counter(cell[:200] for cell in filled.gather(_sampled(len(filled))))

    def share(self, test: Callable[[str], object]) -> float:
        """The share of filled cells that pass a test."""
        if test not in self._shares:
            passed = sum(count for cell, count in self.sample.items() if test(cell))
            self._shares[test] = passed / max(1, self.sample.total())
        return self._shares[test]

    def mostly(self, test: Callable[[str], object]) -> bool:
        return self.share(test) >= _MOST

    @property
    def blank_share(self) -> float:
        return self.cells.null_count() / max(1, len(self.cells))

    @cached_property
    def has_names(self) -> bool:
        return self.share(is_name) >= 0.4 and not self.has_dates

    @cached_property
    def has_counts(self) -> bool:
        figures = self.share(lambda cell: re.search(r"\d", cell))
        return figures > 0 and self.share(is_count) >= _MOST * figures

    @property
    def has_only_ticks(self) -> bool:
        return self.share(is_tick) == 1

    @cached_property
    def has_dates(self) -> bool:
        """Dates that could be nothing else, as a spreadsheet's day numbers could."""
        if not self.mostly(lambda cell: len(cell) > 5 and re.search(r"\d.*\d\d", cell)):
            return False
        if self.has_match_scores or self.mostly(re.compile(r"-?\d*\.\d+").fullmatch):
            return False
        return are_dates([*self.sample]).sum() >= _MOST * len(self.sample)

    @cached_property
    def has_match_scores(self) -> bool:
        """Scores of several sets, which unlike a lone 6-3 could be nothing else."""
        return self.share(lambda cell: count_sets(cell) > 1 and has_score(cell)) >= 0.3


@dataclass(eq=False)
class Table:
    """Rows under one header."""

    columns: list[Column]
    rows: pl.DataFrame
    """Each row's `line`, and the `heading` and `division` that stand above it."""
    skipped: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The `line`, `reason` and `detail` of rows among them that are no matches."""
    title: str = ""
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @property
    def headers(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.columns)

    def find(self, headers: str) -> list[Column]:
        """The columns that a field's value names, in any case or punctuation. None if one lacks."""
        for wanted in ([headers], headers.split("+")) if headers else ():
            found = [self._named(name) for name in wanted]
            if all(found):
                return list(filter(None, found))
        return []

    def find_with_word(self, value: str) -> tuple[list[Column], str]:
        """As `find`, for a value that may end in the word for a win, as `Tulos:voitto` does."""
        header, _, word = value.rpartition(":")
        if header and word and value not in self.headers and (found := self.find(header)):
            return found, word.strip().casefold()
        return self.find(value), ""

    def used_by(self, fields: Mapping[str, str]) -> list[Column]:
        named = (value for field, value in fields.items() if field not in VALUE_FIELDS)
        return [column for value in named for column in self.find_with_word(value)[0]]

    def unused_by(self, fields: Mapping[str, str]) -> list[Column]:
        used = {*self.used_by(fields)}
        return [each for each in self.columns if each not in used]

    def cells(self, headers: str) -> pl.Series:
        """The cells of a field: blank if it is not read, and joined if it has several columns."""
        columns = [each.cells for each in self.find(headers)]
        return joined(columns) if columns else self.blank()

    def blank(self) -> pl.Series:
        return pl.Series(dtype=pl.String).extend_constant(None, self.rows.height)

    def sample(self) -> "Table":
        """A few runs of rows from top to bottom, on which readings are tried."""
        at = pl.Series(_sampled(self.rows.height), dtype=pl.UInt32)
        columns = [replace(each, cells=each.cells[at], whole=each.cells) for each in self.columns]
        return replace(self, columns=columns, rows=self.rows[at])

    def part(self, rows: pl.Series) -> "Table":
        """Some of the rows, without the columns that only the other rows fill."""
        columns = [
            replace(each, cells=own)
            for each in self.columns
            if (own := each.cells.filter(rows)).count() or not each.cells.count()
        ]
        return replace(self, columns=columns, rows=self.rows.filter(rows))

    def cached(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """What `work` gives. Rival readings share most of their steps."""
        if key not in self._results:
            self._results[key] = work()
        return self._results[key]  # type: ignore[no-any-return]

    def _named(self, name: str) -> Column | None:
        index = self.cached(
            "headers",
            lambda: (
                {plain_header(each.name): each for each in self.columns[::-1]}
                | {each.name: each for each in self.columns}
            ),
        )
        return index.get(name) or index.get(plain_header(name) or name)


def headers_of(columns: Iterable[Column]) -> str:
    """The value that names one column or several."""
    names = [each.name for each in columns]
    return names[0] if len(names) == 1 else "+".join(name.replace("+", " ") for name in names)


def joined(parts: list[pl.Series]) -> pl.Series:
    parts = [each for each in parts if each.count()] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    cells = pl.concat_str(map(pl.lit, parts), separator=" ", ignore_nulls=True)
    return pl.select(cells.replace("", None)).to_series()


def is_written_once(cells: pl.Series) -> bool:
    """As merged cells are saved in a text file: each value once, with blanks below most of them."""
    filled = cells.drop_nulls()
    if not 1 < len(filled) < len(cells) or cells[0] is None or filled.is_duplicated().any():
        return False
    above_blanks = cells.is_not_null() & cells.shift(-1, fill_value="").is_null()
    return int(above_blanks.sum()) > len(filled) / 2


def by_distinct(work: Callable[..., Any], dtype: pl.DataType, *cells: pl.Series) -> pl.Series:
    """`work` on each row of some columns, done once for each distinct row."""
    if len(cells[0]) <= SAMPLE_ROWS:  # Numbering so few rows would take longer than it saves.
        return pl.Series(list(map(cache(work), *(each.to_list() for each in cells))), dtype=dtype)
    rows = pl.DataFrame({str(at): each for at, each in enumerate(cells)})
    distinct, place = numbered(rows, rows.columns)
    return pl.Series([work(*row) for row in distinct.iter_rows()], dtype=dtype).gather(place)


def _sampled(height: int) -> list[int]:
    """Runs of neighbouring rows, since every nth row could miss a pattern that alternates."""
    if height <= SAMPLE_ROWS:
        return list(range(height))
    length = SAMPLE_ROWS // _SAMPLE_RUNS
    starts = ((height - length) * run // (_SAMPLE_RUNS - 1) for run in range(_SAMPLE_RUNS))
    return [start + at for start in starts for at in range(length)]
