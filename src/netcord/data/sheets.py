"""Any table, as people save it, read as text under its header row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from netcord.data.files import EmptyFile, UnreadableFile, check_row_count, check_shape, read_bytes
from netcord.data.workbooks import is_parquet, is_workbook, parquet_table, workbook_grids
from netcord.output import PathLike

HeaderTest = Callable[[list[str]], bool]
MAX_TEXT_CELLS = 250_000_000
UNNAMED = "column_"
"""A column without a header is called this and its number, counted from 1."""

_HEADER_SEARCH_ROWS = 50
_LONGEST_LINE = 1_000_000
_BATCH_ROWS = 5_000
_END = "\0"  # follows the last line, and so shows up inside a quotation that is never closed
_SEPARATORS = ",;\t|"
# Offered Central European code pages too, the detector garbles Western names in short files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]


def read_sheet(path: PathLike, is_header: HeaderTest | None = None) -> pl.DataFrame:
    """The rows under a file's header: trimmed text, null where blank, and each row's `line`.

    The header is the first row that `is_header` accepts. If it accepts none, or is not given, it
    is the first row that is about as full as the table, so the caller can say what is missing.
    Of a workbook's sheets, the first with an accepted header is read, else the first.
    """
    return next(iter(parse_sheets(read_bytes(Path(path)), path, is_header).values()))


def parse_sheets(
    content: bytes, name: object, is_header: HeaderTest | None = None
) -> dict[str, pl.DataFrame]:
    """Every sheet by its name, as `read_sheet` gives it, those with an accepted header first."""
    if is_parquet(content):
        return {"": frame_as_sheet(parquet_table(content, name))}
    if is_workbook(content):
        grids = workbook_grids(content, name)
    else:
        grids = {"": _text_grid(_decode(content, name), name, is_header)}
    headed = [
        (title, *_under_header(tidy, is_header))
        for title, grid in grids.items()
        if not (tidy := _tidy(grid)).is_empty()
    ]
    if not headed:
        raise EmptyFile(f"{name} is empty.")
    return {title: sheet for title, sheet, _ in sorted(headed, key=lambda each: not each[2])}


def frame_as_sheet(frame: pl.DataFrame) -> pl.DataFrame:
    """A typed table as a sheet. Its lines are its rows, counted from 1."""
    plain = [
        column
        for column in frame.iter_columns()
        if not column.dtype.is_nested() and column.dtype not in (pl.Object, pl.Binary, pl.Duration)
    ]
    names = _column_names([column.name.strip() for column in plain])
    text = pl.DataFrame({name: _as_text(column) for name, column in zip(names, plain, strict=True)})
    return _tidy(text.with_row_index("line", 1)).select(pl.exclude("line"), "line")


def plain_header(header: str) -> str:
    """A header without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", header.casefold())


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        # pandas holds whole numbers as floats once one is missing.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)


def _decode(content: bytes, name: object) -> str:
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0)
    # Valid UTF-8 is never an accident, though an emoji can make it rank below a code page.
    best = min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if best is None or "\0" in str(best):
        raise UnreadableFile(f"{name} is not text, a workbook or Parquet. Save it as UTF-8 CSV.")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


def _text_grid(text: str, name: object, is_header: HeaderTest | None) -> pl.DataFrame:
    check_row_count(text.count("\n") - 1, name)
    separator = _separator(text[:_LONGEST_LINE], is_header)
    records = _records(text, separator, name)
    batches = [pl.DataFrame(schema={"line": pl.UInt32})]
    height = width = 0
    while batch := list(islice(records, _BATCH_ROWS)):
        lines, rows = zip(*batch, strict=True)
        height, width = height + len(rows), max(width, *map(len, rows))
        check_shape(height - 1, width, MAX_TEXT_CELLS, name)
        columns = zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)
        grid = [pl.Series(str(at), column, pl.String) for at, column in enumerate(columns)]
        batches.append(pl.DataFrame([pl.Series("line", lines, pl.UInt32), *grid]))
    return pl.concat(batches, how="diagonal")


def _records(text: str, separator: str, name: object) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not blank, with the line on which it starts."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            # A quote left open swallows the rows below it into one cell.
            if reader.line_num > line and _swallows_rows(row, separator):
                raise csv.Error
            if any(row) and row != [_END] and not (line == 1 and row[0].startswith("sep=")):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise UnreadableFile(
            f"{name}, line {line}: a quotation mark is never closed, or the line is far too long."
        ) from None


def _lines(text: str) -> Iterator[str]:
    for found in re.finditer(r".*\n|.+", text):
        if found.end() - found.start() > _LONGEST_LINE:
            raise csv.Error
        yield found[0]
    yield _END


def _swallows_rows(row: list[str], separator: str) -> bool:
    below = [line for cell in row for line in cell.split("\n")[1:]]
    return _END in row[-1] or any(line.count(separator) >= max(2, len(row) - 1) for line in below)


def _separator(sample: str, is_header: HeaderTest | None) -> str:
    """The one under which a header is accepted, else the one that gives the most even rows."""

    def merit(separator: str) -> tuple[bool, int, int]:
        reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        try:
            rows = [[cell.strip() for cell in row] for row in islice(reader, _HEADER_SEARCH_ROWS)]
        except csv.Error:
            return False, 0, 0
        rows = [row for row in rows if len(row) > 1]
        widths = Counter(map(len, rows))
        evenness = max(((count, width) for width, count in widths.items()), default=(0, 0))
        return is_header is not None and any(map(is_header, rows)), *evenness

    return max(_SEPARATORS, key=merit)


def _tidy(grid: pl.DataFrame) -> pl.DataFrame:
    """Trim the cells, make blank ones null, and drop empty rows."""
    if grid.width == 1:
        return grid.clear()
    cells = pl.exclude("line")
    trimmed = grid.with_columns(cells.str.strip_chars(" \t\n\r\xa0\u200b\ufeff").replace("", None))
    return trimmed.filter(pl.any_horizontal(cells.is_not_null()))


def _under_header(grid: pl.DataFrame, is_header: HeaderTest | None) -> tuple[pl.DataFrame, bool]:
    """The rows below the header, and whether `is_header` accepted it."""
    cells = grid.drop("line")
    top = [[cell or "" for cell in row] for row in cells.head(_HEADER_SEARCH_ROWS).iter_rows()]
    accepted = next((at for at, row in enumerate(top) if is_header and is_header(row)), None)
    at = _first_full_row(top) if accepted is None else accepted
    names = _column_names(top[at])
    columns = [
        column.alias(name)
        for column, name, header in zip(cells.slice(at + 1), names, top[at], strict=True)
        if header or column.null_count() < len(column)
    ]
    return pl.DataFrame([*columns, grid["line"].slice(at + 1)]), accepted is not None


def _first_full_row(rows: list[list[str]]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) // 2]
    # A matrix's header may leave its corner blank; a title fills a cell or two.
    return next(at for at, count in enumerate(filled) if count >= max(usual * 0.6, min(usual, 2)))


def _column_names(header: list[str]) -> list[str]:
    """A name for each column, none repeated and none `line`."""
    names: dict[str, None] = {"line": None}
    for number, cell in enumerate(header, 1):
        name = cell or f"{UNNAMED}{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)[1:]
