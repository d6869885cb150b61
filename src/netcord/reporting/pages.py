"""`page`: a result as one page that opens offline."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from netcord.errors import NetcordError
from netcord.output import PathLike, write_files
from netcord.reporting import careers, club, draw
from netcord.reporting.document import Document, dates_in_words, require_page_path
from netcord.reporting.layout import Layout, Section
from netcord.reporting.tables import Column, Table
from netcord.results import Result

# By name, so that a page imports no model that its result did not need.
_LAYOUTS: dict[str, Callable[[Any], Layout]] = {
    "Draw": draw.draw_layout,
    "Profile": careers.profile_layout,
    "HeadToHead": careers.meetings_layout,
    "Standings": club.standings_layout,
    "Seeding": club.seeding_layout,
    "Boxes": club.boxes_layout,
    "Pairings": club.pairings_layout,
}


@dataclass(frozen=True, kw_only=True)
class Page:
    """One file of HTML, which loads nothing else."""

    title: str
    html: str = field(repr=False)
    inputs: tuple[Path, ...] = field(default=(), repr=False)

    def save(self, path: PathLike) -> None:
        """Write the page to a file that ends in .html."""
        require_page_path(path)
        write_files({Path(path): self.html.encode()}, inputs=self.inputs)


def page(result: Result) -> Page:
    """A result as a page to send, read on a phone or print.

    Those of `draw`, `player`, `h2h`, `standings`, `boxes`, `seed` and `pairings` are laid out for
    their readers. Any other shows its charts and its main table.

    >>> "Box 1" in netcord.page(netcord.boxes(netcord.demo_club())).html
    True
    """
    if not isinstance(result, Result):
        raise NetcordError(f"A page shows the result of a call, not a {type(result).__name__}.")
    html = getattr(result, "html", None) or _render(result)  # A report is a page already.
    return Page(title=result.title, html=html, inputs=result.inputs)


def _render(result: Result) -> str:
    layout = _LAYOUTS.get(type(result).__name__, _plain_layout)(result)
    sections = [section for section in layout.sections if not section.is_empty]
    document = Document(
        title=dates_in_words(result.title),
        description=f"{layout.headline}. {layout.standfirst}".strip(),
        credits=result.credits,
        sections={section.name: section.title for section in sections if section.title},
    )
    return document.render("result.html", layout=layout, sections=sections, notes=result.notes)


def _plain_layout(result: Result) -> Layout:
    frame = result.main_table()
    # A user's own column may have any name, which a format string could not hold.
    shown = frame.rename({column: f"c{at}" for at, column in enumerate(frame.columns)})
    columns = [
        Column(
            heading, f"{{{field}:{_form(shown[field])}}}", "number" if kind.is_numeric() else "text"
        )
        for heading, (field, kind) in zip(frame.columns, shown.schema.items(), strict=True)
        if not kind.is_nested()
    ]
    table = Table("result", "The table", frame, columns, shown=shown)
    return Layout(
        result.title, [Section("result", "", figures=[*result.figures()], tables=[table])]
    )


def _form(values: pl.Series) -> str:
    if not values.dtype.is_float():
        return ""
    return ".0f" if (values.abs() >= 1000).any() else ".3f"
