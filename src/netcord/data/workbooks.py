"""Opening workbooks and Parquet files, whose size on disk says little of their size in memory."""

import io
import re
import zlib

import polars as pl

from netcord.data.files import UnreadableFile, check_shape
from netcord.errors import NetcordError

MAX_WORKBOOK_BYTES = 512 * 2**20
MAX_WORKBOOK_CELLS = 50_000_000
MAX_PARQUET_CELLS = 1_000_000_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>')


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1")


def workbook_grids(content: bytes, name: object) -> dict[str, pl.DataFrame]:
    """Each visible sheet's cells as text, with the row's number as `line`."""
    import zipfile

    import fastexcel

    try:
        _check_size(content, name)
        workbook = fastexcel.read_excel(content)
        sheets = [
            workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            for title in workbook.sheet_names
        ]
        return {
            sheet.name: sheet.to_polars().with_row_index("line", 1)
            for sheet in sheets
            if sheet.visible == "visible" and sheet.width
        }
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise UnreadableFile(
            f"{name} cannot be opened as a workbook: it is damaged, locked with a password, "
            "or an archive that must be unpacked first."
        ) from None


def parquet_table(content: bytes, name: object) -> pl.DataFrame:
    try:
        table = pl.scan_parquet(content)
        rows = table.select(pl.len()).collect().item()
        check_shape(rows, len(table.collect_schema()), MAX_PARQUET_CELLS, name)
        return table.collect()
    except (pl.exceptions.PolarsError, OSError):
        raise UnreadableFile(f"{name} is a damaged or incomplete Parquet file.") from None


def _check_size(content: bytes, name: object) -> None:
    import zipfile

    if not content.startswith(_ZIP):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise NetcordError(
                f"{name} is too large: a workbook may unpack to {MAX_WORKBOOK_BYTES // 2**20} MiB. "
                "Save it as CSV."
            )
        sheets = [part for part in archive.namelist() if "worksheets/" in part]
        if sum(_cells_spanned(archive.read(part)) for part in sheets) > MAX_WORKBOOK_CELLS:
            raise NetcordError(
                f"{name} spans more than {MAX_WORKBOOK_CELLS:,} cells, the limit. "
                "Look for a stray cell far from the table."
            )


def _cells_spanned(sheet_xml: bytes) -> int:
    """A sheet is held as a full rectangle, so one far-off cell can take all memory."""
    letters, height = set(), 0
    for cell in _FILLED_CELL.finditer(sheet_xml):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    last = max(letters, key=lambda column: (len(column), column), default=b"")
    return height * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
