"""Writing results: whole or not at all, never over an input, and with text kept as text."""

import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl

from netcord.errors import NetcordError

PathLike = str | os.PathLike[str]
TABLE_FORMATS = ("csv", "json", "parquet", "xlsx")
_XLSX_ROWS = 1_048_575
_FORMULA_START = r"^([=+\-@\t\r])"


def table_format(path: PathLike) -> str:
    """The format that a file's ending asks for."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in TABLE_FORMATS:
        raise NetcordError(f"Cannot write {path}: end its name in .csv, .json, .parquet or .xlsx.")
    return ending


def encode_table(table: pl.DataFrame, format: str) -> bytes:
    """A table as the bytes of a CSV, JSON, Parquet or xlsx file."""
    table = table.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))
    if format == "csv":
        return _defuse_formulas(table).write_csv().encode()
    if format == "json":
        return table.write_json().encode() + b"\n"
    buffer = io.BytesIO()
    if format == "parquet":
        table.write_parquet(buffer)
    else:
        _write_workbook(table, buffer)
    return buffer.getvalue()


def write_table(table: pl.DataFrame, path: PathLike, *, inputs: Iterable[Path] = ()) -> None:
    """Write a table in the format that the file's ending names."""
    write_files({Path(path): encode_table(table, table_format(path))}, inputs=inputs)


def write_files(contents: Mapping[Path, bytes], *, inputs: Iterable[Path] = ()) -> None:
    """Write every file or none, making folders as needed and refusing to replace an input."""
    sources = [source for source in inputs if source.exists()]
    for path in contents:
        if path.exists() and not path.is_file():
            raise NetcordError(f"Cannot write {path}: it is not an ordinary file.")
        if path.exists() and any(path.samefile(source) for source in sources):
            raise NetcordError(f"Will not write over {path}: it is an input. Choose another name.")
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".netcord-{os.urandom(6).hex()}.part")
            with drafts[target].open("xb") as draft:
                if target.exists():
                    drafts[target].chmod(target.stat().st_mode)
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
        for path, draft_path in drafts.items():
            draft_path.replace(path)
    except OSError as error:
        raise NetcordError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for draft_path in drafts.values():
            if os.path.lexists(draft_path):
                draft_path.unlink()


def _defuse_formulas(table: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    headers = pl.Series(table.columns, dtype=pl.String).str.replace(_FORMULA_START, "'$1")
    defused = table.with_columns(pl.col(pl.String).str.replace(_FORMULA_START, "'$1"))
    return defused.rename(dict(zip(table.columns, headers, strict=True)))


def _write_workbook(table: pl.DataFrame, buffer: io.BytesIO) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

    if table.height > _XLSX_ROWS:
        raise NetcordError(f"{table.height:,} rows do not fit in a workbook; use .csv or .parquet.")
    with Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        sheet = workbook.add_worksheet()
        # Left alone, xlsxwriter turns text that looks like a formula or a link into one.
        sheet.add_write_handler(str, Worksheet.write_string)
        table.write_excel(workbook, sheet, autofit=True, dtype_formats={pl.Int16: "0"})
