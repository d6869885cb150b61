"""Finding files and reading their bytes, within limits."""

import gzip
import io
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sized
from pathlib import Path
from typing import TypeVar

from netcord.errors import NetcordError

MAX_FILE_BYTES = 4 * 2**30
MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
# Match files shrink about sixfold. Small files may expand freely.
MAX_EXPANSION = 100
FREE_EXPANSION_BYTES = 32 * 2**20
MAX_CELLS = 1_000_000_000
# A table is held as a full rectangle. A larger one needs a byte of its file for each cell.
FREE_CELLS = 10_000_000

MAY_BE_ANYTHING = {".txt", ".json", ".jsonl"}
_TABLE_ENDINGS = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", *MAY_BE_ANYTHING}
_CHUNK_BYTES = 16 * 2**20
T = TypeVar("T")


class UnreadableFile(NetcordError):
    """A file that cannot be read as a table of results at all."""


class NoResultsYet(NetcordError):
    """Data that are sound, but hold no result."""


class EmptyFile(UnreadableFile, NoResultsYet):
    """A file with nothing in it."""


def unless_no_results(read: Callable[[], T], paths: Sized) -> T | None:
    """What `read` gives, or None if the one path that it reads has no results yet."""
    try:
        return read()
    except NoResultsYet:
        if len(paths) > 1:  # Another of them may have results, which must not be ignored.
            raise
        return None


def find_files(paths: Iterable[Path]) -> dict[Path, bool]:
    """Each file once, and whether it was named itself rather than found in a folder."""
    found: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on some bad names)
            inside = sorted(tables_in(path))
            if not inside:
                raise NetcordError(f"{path} holds no CSV, TSV, Excel, JSON or Parquet files.")
            for file in inside:
                found.setdefault(file.resolve(), (file, False))
        else:
            found[Path(os.path.realpath(path))] = (path, True)
    return dict(found.values())


def saved_reading_of(sheet: Path) -> Path:
    """Where a sheet's saved reading is kept. A folder's search for tables does not find it."""
    return Path(f"{sheet}.reading")


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if it is gzipped."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise _too_large(path)
        with path.open("rb") as file:
            content = file.read() if path.is_file() else _read_stream(file, path)
    except FileNotFoundError:
        raise UnreadableFile(f"{path} does not exist.") from None
    except OSError as error:
        raise UnreadableFile(f"Cannot read {path}: {error.strerror}.") from None
    return _unpack(content, path) if content.startswith(b"\x1f\x8b") else content


def check_row_count(rows: int, name: object) -> None:
    if rows > MAX_ROWS:
        raise NetcordError(f"{name} has more than {MAX_ROWS:,} rows, the limit.")


def check_shape(rows: int, columns: int, size: int, name: object) -> None:
    """Refuse a table that is too large, or far larger than the `size` of its file explains."""
    check_row_count(rows, name)
    most_cells = min(MAX_CELLS, max(FREE_CELLS, size))
    if columns > MAX_COLUMNS or rows * columns > most_cells:
        raise NetcordError(
            f"{name} is too large: the limits are {MAX_COLUMNS:,} columns and, for a file of its "
            f"size, {most_cells:,} cells."
        )


def unpacked_limit(packed_bytes: int) -> int:
    return min(MAX_FILE_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed_bytes))


def tables_in(folder: Path) -> Iterator[Path]:
    """The files in a folder and its subfolders whose names end like a table's."""

    def refuse(error: OSError) -> None:
        raise NetcordError(f"Cannot read {error.filename}: {error.strerror}.")

    seen = {folder.resolve()}
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        inner = {Path(parent, name).resolve(): name for name in sorted(folders) if _visible(name)}
        folders[:] = [name for real, name in inner.items() if real not in seen]
        seen.update(inner)
        for name in filter(_visible, names):
            if Path(name.lower().removesuffix(".gz")).suffix in _TABLE_ENDINGS:
                yield Path(parent, name)


def _visible(name: str) -> bool:
    """Hidden files, Excel's lock files and the leavings of a Mac's zip tool are not data."""
    return not name.startswith((".", "~$", "__MACOSX"))


def _unpack(content: bytes, path: Path) -> bytes:
    packed = io.BytesIO(content)
    try:
        return _read_stream(gzip.GzipFile(fileobj=packed), path, packed)
    except (OSError, EOFError, zlib.error):
        raise UnreadableFile(f"{path} is a damaged or incomplete gzip file.") from None


def _read_stream(stream: io.BufferedIOBase, path: Path, packed: io.BytesIO | None = None) -> bytes:
    """Read until the end or the limit, which grows with how much of `packed` has been used."""
    content = io.BytesIO()
    while chunk := stream.read(_CHUNK_BYTES):
        allowed = unpacked_limit(packed.tell()) if packed else MAX_FILE_BYTES
        if content.tell() + len(chunk) > allowed:
            raise _too_large(path)
        content.write(chunk)
    return content.getvalue()


def _too_large(path: Path) -> NetcordError:
    return NetcordError(
        f"{path} is too large: the limit is {MAX_FILE_BYTES // 2**30} GiB a file, and a packed "
        f"file may unpack to {MAX_EXPANSION} times its size."
    )
