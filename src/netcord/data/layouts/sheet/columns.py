"""A table's columns, each with what its header says and what its cells look like."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from netcord.data.dates import are_dates
from netcord.data.layouts.sheet.cells import count_sets, has_score, is_count, is_name
from netcord.data.layouts.sheet.headers import Meaning
from netcord.data.rows import numbered

SAMPLE_ROWS = 400
_MOST = 0.6


@dataclass(eq=False)
class Column:
    name: str
    """Its header, made unique."""
    place: int
    meaning: Meaning
    cells: pl.Series
    headed: bool = True
    given: bool = False
    """Whether the user has said what it holds, which its cells then need not show."""
    taken_for: str | None = None

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from top to bottom."""
        filled = self.cells.drop_nulls()
        return [cell[:200] for cell in filled.gather_every(len(filled) // SAMPLE_ROWS + 1)]

    def share(self, test: Callable[[str], object]) -> float:
        """The share of filled cells that pass a test."""
        return sum(bool(test(cell)) for cell in self.sample) / max(1, len(self.sample))

    def mostly(self, test: Callable[[str], object]) -> bool:
        return self.share(test) >= _MOST

    def could_hold(self, test: Callable[[str], object]) -> bool:
        """Whether the cells leave the header's word standing."""
        return self.given or not self.sample or self.mostly(test)

    @cached_property
    def has_names(self) -> bool:
        return self.mostly(is_name) and not self.has_dates

    @cached_property
    def has_counts(self) -> bool:
        figures = self.share(lambda cell: re.search(r"\d", cell))
        return figures > 0 and self.share(is_count) >= _MOST * figures

    @cached_property
    def has_dates(self) -> bool:
        """Dates that could be nothing else, as a spreadsheet's day numbers could."""
        if not self.mostly(lambda cell: len(cell) > 5 and re.search(r"\d.*\d\d", cell)):
            return False
        return are_dates(self.sample).sum() >= _MOST * len(self.sample)

    @cached_property
    def sets_a_cell(self) -> float:
        return sum(map(count_sets, self.sample)) / max(1, len(self.sample))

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
    settled: frozenset[str] = frozenset()
    """The fields that the user has named a column for, or none."""

    def free(self, *topics: str | None) -> Iterator[Column]:
        """Columns not yet taken for anything, of these topics if any are given."""
        free = (each for each in self.columns if each.taken_for is None)
        return (each for each in free if not topics or each.meaning.topic in topics)

    def after(self, column: Column) -> list[Column]:
        return self.columns[self.columns.index(column) + 1 :]

    def blank(self) -> pl.Series:
        return pl.Series(dtype=pl.String).extend_constant(None, self.rows.height)


def take(column: Column, field: str) -> pl.Series:
    column.taken_for = field
    return column.cells


def is_written_once(cells: pl.Series) -> bool:
    """As merged cells are saved in a text file: each value once, with blanks below most of them."""
    filled = cells.drop_nulls()
    if len(filled) < 2 or cells[0] is None or filled.is_duplicated().any():
        return False
    above_blanks = cells.is_not_null() & cells.shift(-1, fill_value="").is_null()
    return int(above_blanks.sum()) > len(filled) / 2


def by_distinct(work: Callable[..., object], dtype: pl.DataType, *cells: pl.Series) -> pl.Series:
    """`work` on each row of some columns, done once for each distinct row."""
    rows = pl.DataFrame({str(at): each for at, each in enumerate(cells)})
    distinct, place = numbered(rows, rows.columns)
    return pl.Series([work(*row) for row in distinct.iter_rows()], dtype=dtype).gather(place)
