"""A description as lines of text."""

from collections.abc import Iterator

from rich.cells import cell_len

from netcord.description import Description, Section, Table
from netcord.description.columns import NUMERIC_KINDS, PRINTED_KINDS
from netcord.messages import Note, setting
from netcord.spelling import printable

# What is copied from a terminal should paste as plain text and numbers.
_PLAIN = str.maketrans({"−": "-", "\u00a0": " ", "\u2007": " ", "\n": " "})
_GAP = "  "


def lines(
    description: Description, top: int | None = None, width: int | None = None
) -> Iterator[str]:
    """The result, with a `Note` wherever rows or columns were left out.

    `top` is the most rows of a table. Details are left out of a table that is wider than `width`.
    """
    yield description.title
    headline = "" if description.headline == description.title else f"{description.headline}."
    opening = [headline, description.summary]
    opening += [f"{label}: {value} {detail}".rstrip() for label, value, detail in description.facts]
    if any(opening):
        yield from ["", *(line.translate(_PLAIN) for line in opening if line)]
    for section in description.sections[:: -1 if description.latest_first else 1]:
        if not section.detail:
            yield from _section(section, top, width)


def _section(section: Section, top: int | None, width: int | None) -> Iterator[str]:
    tables = section.filled_tables
    heading = section.title if len(tables) > 1 else ""
    if tables and (heading or section.intro):
        yield from ["", *filter(None, [heading, section.intro])]
    for table, following in zip(tables, [*tables[1:], None], strict=False):
        yield from ["", table.title] if table.title else [""]
        yield from _table(table, top, width)
        if table.note and (following is None or following.note != table.note):
            yield table.note


def _table(table: Table, top: int | None, width: int | None) -> Iterator[str]:
    every = table.frame.height
    shown = every if table.fixed else min(top or table.top or every, every)
    rows = table.rows(every - shown if table.latest_last else 0, shown)
    columns = {}
    for column, cells in zip(table.filled_columns, zip(*rows, strict=True), strict=True):
        if column.kind not in PRINTED_KINDS:
            texts = [column.heading, *cells]
            columns[column] = _aligned(texts, right=column.kind in NUMERIC_KINDS)
    details = [column for column in columns if column.detail]
    hidden: list[str] = []
    while width and details and sum(len(each[1] + _GAP) for each in columns.values()) > width:
        hidden.insert(0, details[-1].heading)
        del columns[details.pop()]
    yield from (_GAP.join(row).rstrip() for row in zip(*columns.values(), strict=True))
    if table.aside:
        yield table.aside
    if shown < every:
        more = "For more, give " + setting("top") + " or " + setting("output") + "."
        yield Note(f"{shown:,} of {every:,} rows.", more)
    if hidden:
        yield Note(f"Widen the window to see: {', '.join(hidden)}.")


def _aligned(texts: list[str], *, right: bool) -> list[str]:
    """A heading, a rule and the cells, all of one width. No value is ever cut short."""
    # Names, dates and scores repeat down a long table, so each is measured once.
    cells = {text: printable(text.translate(_PLAIN)) for text in set(texts)}
    width = max(map(cell_len, cells.values()))
    for text, cell in cells.items():
        gap = " " * (width - cell_len(cell))
        cells[text] = gap + cell if right else cell + gap
    heading, *rest = [cells[text] for text in texts]
    return [heading, "-" * width, *rest]
