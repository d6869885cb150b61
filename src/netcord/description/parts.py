"""The parts of a result, in reading order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from netcord.charting.figure import Figure
from netcord.description.brackets import Bracket
from netcord.description.columns import Column, columns_of


class Fact(NamedTuple):
    """A figure to open with, as in "Titles", "103", "from 157 finals"."""

    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """A frame, and the columns in which people read it. By default those are the frame's own."""

    name: str
    """Names the table in a page's address and in its download."""
    title: str
    frame: pl.DataFrame
    columns: Sequence[Column] = ()
    note: str = ""
    _: KW_ONLY
    aside: str = ""
    """Words that are part of the table's content, not a note on it."""
    fixed: bool = False
    """Whether every row is always shown, in this order."""
    top: int | None = 20
    """The rows that a terminal shows unless told otherwise. None for all."""
    latest_last: bool = False
    """Whether the last rows matter most, so that a terminal cuts from the start."""
    folded: bool = False
    """Whether a page shows only the title until it is clicked."""
    shown: pl.DataFrame | None = None
    """What the columns read, if not `frame`: the same rows, with cells prepared for reading."""

    @property
    def cells(self) -> pl.DataFrame:
        return self.frame if self.shown is None else self.shown

    @cached_property
    def filled_columns(self) -> list[Column]:
        """The columns that have something to say."""
        columns = self.columns or columns_of(self.cells)
        return [each.for_dates_in(self.cells) for each in columns if each.fills(self.cells)]

    def rows(self, start: int, length: int) -> list[tuple[str, ...]]:
        cells = self.cells.slice(start, length)
        return list(zip(*(column.cells(cells) for column in self.filled_columns), strict=True))


@dataclass(frozen=True)
class Template:
    """A part of a page that is more than charts and tables, such as a picker of players."""

    path: str
    """From the package's root."""
    context: Mapping[str, Any] = field(default_factory=dict)
    scripts: Sequence[str] = ()
    styles: Sequence[str] = ()
    """The paths of both are from the package's root too."""
    data: Mapping[str, Any] = field(default_factory=dict)
    """What the scripts read."""


@dataclass(frozen=True, eq=False)
class Section:
    name: str
    title: str = ""
    tables: Sequence[Table] = ()
    _: KW_ONLY
    intro: str = ""
    figures: Callable[[], Iterable[Figure | None]] = tuple
    """Called only if charts are wanted. None stands for one that these data cannot support."""
    brackets: Sequence[Bracket] = ()
    template: Template | None = None
    """Lays out the figures on a page, and whatever goes with them. The tables follow it."""
    left_out: Sequence[str] = ()
    """Sentences for a page's reader on what these data could not support."""
    folded: bool = False
    """Whether a page shows only the title of each figure and table until it is clicked."""
    wide: bool = False
    """Whether figures and tables need the whole width, and cannot be set two abreast."""
    detail: bool = False
    """Whether a terminal leaves the section out."""
    on_page: bool = True
    """False for charts that are only given when asked for by themselves."""
    own_sheet: bool = False
    """Whether the section is printed on a sheet of its own."""

    @property
    def filled_tables(self) -> list[Table]:
        return [table for table in self.tables if table.frame.height]

    @cached_property
    def drawn_figures(self) -> list[Figure]:
        return [figure for figure in self.figures() if figure]


@dataclass(frozen=True, eq=False)
class Description:
    headline: str
    """The answer, in a sentence without its full stop; or else a heading."""
    sections: Sequence[Section]
    _: KW_ONLY
    summary: str = ""
    """A sentence or two under the headline."""
    facts: Sequence[Fact] = ()
    terms: Mapping[str, str] = field(default_factory=dict)
    """Words to explain at the foot of a page, with their meanings."""
    sheets: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    """A workbook's sheets by name, if not the main table alone. Sections give their headings."""
    sheet_columns: Sequence[Column] = ()
    """Headings and formats for the sheets, where the sections do not show every column."""
    links: Mapping[str, str] = field(default_factory=dict)
    """The place in the page that a player's name leads to, by name."""
    latest_first: bool = False
    """Whether the sections go back in time, so that a terminal ends with the first."""
    # The result fills in the rest.
    title: str = ""
    notes: Sequence[str] = ()
    credits: Sequence[str] = ()
