"""The rows of a short list that someone typed, under a header or not."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from netcord.data.sheets import UNNAMED, frame_as_sheet, read_sheet
from netcord.errors import NetcordError
from netcord.matches.names import name_words
from netcord.output import PathLike

# "#1" is a place number, and "#REF!" a spreadsheet's error.
_COMMENT = re.compile(r"#(?!\d|N/A$|[A-Z/0]+[!?]$)")


@dataclass(frozen=True)
class Row:
    place: str
    """Where it stands, for messages."""
    cells: list[str]
    """The cells that are not blank."""
    fields: dict[str, str] | None = None
    """Those cells by what their headers mean, if there is a header."""


def read_rows(
    source: PathLike | pl.DataFrame,
    spellings: Mapping[str, str],
    is_header: Callable[[set[str]], bool],
    most: int,
) -> list[Row]:
    """Every row but blank ones and comments, which start with #.

    `spellings` gives each field's headers as a pattern, without case, spaces or punctuation.
    `is_header` says whether a row that names some fields is the header.
    """

    def meanings(headers: list[str]) -> list[str | None]:
        plain = ["".join(name_words(header)).replace("_", "") for header in headers]
        return [
            next((name for name, known in spellings.items() if re.fullmatch(known, each)), None)
            for each in plain
        ]

    def accepts(headers: list[str]) -> bool:
        return is_header(set(filter(None, meanings(headers))))

    name = "The frame" if isinstance(source, pl.DataFrame) else source
    sheet = (
        frame_as_sheet(source) if isinstance(source, pl.DataFrame) else read_sheet(source, accepts)
    )
    if sheet.height > most:
        raise NetcordError(f"{name} has {sheet.height:,} rows; the limit is {most:,}.")
    rows, named = [], meanings(sheet.columns[:-1])
    headed = accepts(sheet.columns[:-1])
    if not headed and not isinstance(source, pl.DataFrame):
        # With no header, what the sheet takes for one is its first row.
        sheet = read_sheet(source, lambda _: True)
        first = [cell for cell in sheet.columns[:-1] if not cell.startswith(UNNAMED)]
        rows.append(Row(f"{name}, first line", first))
    for *cells, line in sheet.iter_rows():
        fields = None
        if headed:
            if accepts([cell or "" for cell in cells]):
                continue
            pairs = reversed(list(zip(named, cells, strict=True)))
            fields = {meaning: cell for meaning, cell in pairs if meaning and cell}
        rows.append(Row(f"{name}, line {line}", list(filter(None, cells)), fields))
    return [row for row in rows if row.cells and not _COMMENT.match(row.cells[0])]
