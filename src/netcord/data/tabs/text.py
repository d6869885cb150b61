"""Bytes as text, and text as cells."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chardet
import polars as pl

from netcord.data.files import UnreadableFile, check_row_count, check_shape
from netcord.data.tabs.tab import HEADER_SEARCH_ROWS, HeaderTest, from_rows
from netcord.errors import NetcordError
from netcord.wording import setting

_LONGEST_LINE = 1_000_000
_BATCH_ROWS = 5_000
_USUAL_WIDTH = 256
_SAMPLE_BYTES = 4096
_END = "\0"  # follows the last line, and so shows up inside a quotation that is never closed
_SEPARATORS = ",;\t|"
_WORD = re.compile(rb"[@-\xff]+")


def decode(content: bytes, name: object, encoding: str | None) -> tuple[str, str | None]:
    """The text, with plain line ends, and its encoding unless that is Unicode."""
    eras = chardet.EncodingEra.ALL & ~chardet.EncodingEra.DOS & ~chardet.EncodingEra.MAINFRAME
    encoding = encoding or chardet.detect(_sample(content), encoding_era=eras)["encoding"]
    if encoding is None:
        raise UnreadableFile(f"{name} is not text, a workbook or Parquet. Save it as UTF-8 CSV.")
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise NetcordError(f"{encoding!r} is not an encoding, as cp1250 and utf-8 are.") from None
    except UnicodeError:
        text = _END
    if _END in text:
        raise UnreadableFile(
            f"{name} is not text in {encoding}. Save it as UTF-8 CSV, or name its encoding, as in "
            f"{setting('encoding', 'cp1250')}."
        )
    is_unicode = codecs.lookup(encoding).name.startswith(("utf", "ascii"))
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return text, None if is_unicode else encoding


def _sample(content: bytes) -> bytes:
    """Each word once: a sheet repeats a few names, whose letters would pass for a language's."""
    if b"\0" in content:  # UTF-16, or not text at all
        return content[:_SAMPLE_BYTES]
    first, *others = [content[:_SAMPLE_BYTES]] if content.isascii() else content.splitlines()
    telling = b" ".join([first, *(line for line in others if not line.isascii())])
    return b" ".join(dict.fromkeys(found[0] for found in _WORD.finditer(telling))) + b"\n"


def split_cells(text: str, name: object, is_header: HeaderTest | None) -> pl.DataFrame:
    """Delimited text as a tab's cells."""
    if text.startswith("sep="):
        text = "\n" + text.partition("\n")[2]
    separator = _separator(text[:_LONGEST_LINE], is_header)
    if _has_a_row_a_line(text, separator):
        return _split_lines(text.encode(), separator, name)
    check_row_count(text.count("\n") - 1, name)
    records = _records(text, separator, name)
    batches = [from_rows([], [])]
    height = width = 0
    while batch := list(islice(records, _BATCH_ROWS)):
        lines, rows = zip(*batch, strict=True)
        height, width = height + len(rows), max(width, *map(len, rows))
        check_shape(height - 1, width, len(text), name)
        batches.append(from_rows(rows, lines))
    return pl.concat(batches, how="diagonal")


def _has_a_row_a_line(text: str, separator: str) -> bool:
    """Whether every quotation is a whole cell on one line, as polars needs to number the lines."""
    if '"' not in text:
        return True
    gap = re.escape(separator).replace("\\\t", "\t")
    cell = rf'("([^"\n]|"")*"|[^"\n{gap}]*)'
    return bool(pl.Series([text]).str.contains(rf"^{cell}([\n{gap}]{cell})*$").item())


def _split_lines(content: bytes, separator: str, name: object) -> pl.DataFrame:
    gap = separator.encode()
    gaps = content.translate(None, bytes(set(range(256)) - {*gap, *b"\n"}))
    height = gaps.count(b"\n")
    check_row_count(height - 1, name)
    width = 1 + max(map(len, io.BytesIO(gaps)), default=0)
    if width > _USUAL_WIDTH:  # Spreadsheets may pad a row with thousands of empty cells.
        width = 1 + max(line.rstrip(gap + b"\n").count(gap) for line in io.BytesIO(content))
    check_shape(height - 1, width, len(content), name)
    cells = pl.read_csv(
        content,
        has_header=False,
        separator=separator,
        schema={str(at): pl.String for at in range(width)},
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
        raise_if_empty=False,
    )
    return cells.with_row_index("line", 1)


def _records(text: str, separator: str, name: object) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not blank, with the line on which it starts."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            # A quote left open swallows the rows below it into one cell.
            if reader.line_num > line and _swallows_rows(row, separator):
                raise csv.Error
            while row and not row[-1]:
                row.pop()
            if row and row != [_END]:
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
            rows = [row for row in islice(reader, HEADER_SEARCH_ROWS) if len(row) > 1]
        except csv.Error:
            return False, 0, 0
        widths = Counter(map(len, rows))
        evenness = max(((count, width) for width, count in widths.items()), default=(0, 0))
        trimmed = ([cell.strip() for cell in row] for row in rows)
        return is_header is not None and any(map(is_header, trimmed)), *evenness

    sample = "\n".join(sample.split("\n", 4 * HEADER_SEARCH_ROWS)[: 4 * HEADER_SEARCH_ROWS])
    present = [each for each in _SEPARATORS if each in sample] or [","]
    return max(present, key=merit) if present[1:] else present[0]
