"""What the page of one result holds, in reading order."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from netcord.charting.figure import Figure
from netcord.reporting.brackets import Bracket
from netcord.reporting.tables import Table

Fact = tuple[str, str, str]
"""A figure to open with: a label, a value and a detail."""


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    _: KW_ONLY
    intro: str = ""
    figures: Sequence[Figure | None] = ()
    tables: Sequence[Table] = ()
    wide: bool = False
    """Whether figures and tables need the whole width, and cannot be set two abreast."""
    brackets: Sequence[Bracket] = ()
    folded: Sequence[Table] = ()

    @property
    def filled_tables(self) -> list[Table]:
        return [table for table in self.tables if table.frame.height]

    @property
    def is_empty(self) -> bool:
        return not (any(self.figures) or self.filled_tables or self.brackets or self.folded)


@dataclass(frozen=True)
class Layout:
    headline: str
    sections: Sequence[Section]
    _: KW_ONLY
    standfirst: str = ""
    facts: Sequence[Fact] = ()
    terms: Sequence[str] = ()
    """Which of `TERMS` to explain at the foot of the page."""
