"""Opening workbooks and Parquet files, whose size on disk says little of their size in memory."""

import io
import zipfile
import zlib
from dataclasses import replace
from xml.parsers.expat import ExpatError

import polars as pl

from netcord.data.files import MAX_EXPANSION, UnreadableFile, check_shape, unpacked_limit
from netcord.data.tabs.outlines import Outline, outlines
from netcord.data.tabs.tab import Tab
from netcord.errors import NetcordError

MAX_WORKBOOK_BYTES = 512 * 2**20
MAX_EMPTY_CELLS = 5_000_000
MAX_REPEATED_TEXT = 128 * 2**20
_PARQUET_CELLS_A_BYTE = 20

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, RuntimeError)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1")


def workbook_tabs(content: bytes, name: object) -> list[Tab]:
    """Each sheet's cells as text. A cell merged down over rows is in each of them."""
    import fastexcel

    try:
        known = _checked_outlines(content, name) if content.startswith(_ZIP) else {}
        workbook = fastexcel.read_excel(content)
        tabs = []
        for title in workbook.sheet_names:
            sheet = workbook.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            if sheet.width:
                cells = sheet.to_polars().with_row_index("line", 1)
                tab = Tab(cells, title, hidden=sheet.visible != "visible")
                tabs.append(_unmerged(tab, known.get(title, Outline())))
    except NetcordError:
        raise
    except (fastexcel.FastExcelError, LookupError, ValueError, *_DAMAGE):
        raise UnreadableFile(
            f"{name} cannot be opened as a workbook: it is damaged, locked with a password, "
            "or an archive that must be unpacked first."
        ) from None
    return tabs


def parquet_tab(content: bytes, name: object) -> Tab:
    try:
        table = pl.scan_parquet(content)
        rows, columns = table.select(pl.len()).collect().item(), len(table.collect_schema())
        check_shape(rows, columns, _PARQUET_CELLS_A_BYTE * len(content), name)
        frame = table.collect()
    except (pl.exceptions.PolarsError, OSError):
        raise UnreadableFile(f"{name} is a damaged or incomplete Parquet file.") from None
    sizes = (pl.col(pl.String).str.len_bytes(), pl.col(pl.Categorical, pl.Enum).cat.len_bytes())
    size = sum(int(each.cast(pl.Int64).sum()) for each in frame.select(sizes))
    _check_repeats(size - MAX_EXPANSION * len(content), name)
    return Tab.of_frame(frame)


def _check_repeats(size: int, name: object) -> None:
    if size > MAX_REPEATED_TEXT:
        raise NetcordError(
            f"{name} is too large: its cells repeat over {MAX_REPEATED_TEXT // 2**20} MiB of text."
        )


def _checked_outlines(content: bytes, name: object) -> dict[str, Outline]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limit = min(MAX_WORKBOOK_BYTES, unpacked_limit(len(content)))
        if sum(part.file_size for part in archive.infolist()) > limit:
            raise NetcordError(
                f"{name} is too large: it may unpack to {limit // 2**20} MiB. Save it as CSV."
            )
        found = outlines(archive)
    # A sheet is held as a full rectangle, with a copy of the text in every cell that shares it.
    if sum(each.empty_cells for each in found.values()) > MAX_EMPTY_CELLS:
        raise NetcordError(
            f"{name} spans more than {MAX_EMPTY_CELLS:,} empty cells, the limit. "
            "Look for a stray cell far from the table."
        )
    _check_repeats(sum(each.repeated_text for each in found.values()), name)
    return found


def _unmerged(tab: Tab, outline: Outline) -> Tab:
    lines, *columns = tab.cells.get_columns()
    sources: dict[int, list[int]] = {}
    for column, first, last in outline.merged_down:
        if 0 <= (at := column - outline.left) < len(columns) and first < len(lines):
            rows = sources.get(at) or sources.setdefault(at, list(range(len(lines))))
            rows[first : last + 1] = [first] * (min(last + 1, len(rows)) - first)
    filled = (columns[at].gather(rows) for at, rows in sources.items())
    return replace(tab, cells=tab.cells.with_columns(filled))
