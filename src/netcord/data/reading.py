"""Gathering the rows of many files and frames, by tour."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path
from typing import Any

import polars as pl

from netcord.data import tours
from netcord.data.cached_files import CachedFiles
from netcord.data.club_file import is_database
from netcord.data.file_rows import FileRows
from netcord.data.files import UnreadableFile, check_row_count
from netcord.data.layouts.catalogue import LAYOUTS
from netcord.data.layouts.layout import Layout, Options
from netcord.data.layouts.sheet.apply.shapes import NEXT_ROW
from netcord.data.ledger import Ledger
from netcord.data.rows import trimmed
from netcord.data.sheets import plain_header
from netcord.data.tables.reading import VALUE_FIELDS
from netcord.errors import NetcordError
from netcord.matches.audit import DAMAGED, OTHER_TOUR
from netcord.progress import track

_FILES_WORTH_A_BAR = 20
_FILES_AT_ONCE = 3


class Reader:
    """Gathers each tour's rows from files and frames, and notes in `ledger` what it passes over."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.ledger = Ledger()
        self.inputs: list[Path] = []
        """Every file that holds tennis data, whether or not it is used."""
        self.sheets: list[Path] = []
        """The files that were not in a published layout."""
        self._rows: dict[str, dict[Layout[Any], list[pl.DataFrame]]] = defaultdict(dict)
        self._births: dict[str | None, list[pl.DataFrame]] = defaultdict(list)
        self._count = 0

    def read(self, files: Mapping[Path, bool], frames: Sequence[pl.DataFrame]) -> None:
        """Read files, each with whether it was named or only found in a folder, and frames."""
        clubs = [path for path in files if is_database(path)]
        for path in clubs:
            self._add(FileRows.of_club_file(path, self.options))
            self.inputs.append(path)
        self._read_files({path: named for path, named in files.items() if path not in clubs})
        for number, frame in enumerate(frames, 1):
            name = f"frame {number}" if len(frames) > 1 else "frame"
            self._add(FileRows.of_frame(frame, name, self.options))
        found = {plain_header(header) for _, header, _ in self.ledger.columns}
        found |= {header + plain_header(NEXT_ROW) for header in found}
        for field, header in self.options.columns.items():
            spellings = ([header], header.split("+"), [header.rpartition(":")[0] or header])
            is_found = any({*map(plain_header, each)} <= found for each in spellings)
            if header and not is_found and field not in VALUE_FIELDS:
                raise NetcordError(f"No sheet has the header {header!r}, given for {field}.")

    def tours(self) -> list[str]:
        return sorted(self._rows)

    def take_rows(self, tour: str) -> pl.DataFrame:
        """All of a tour's rows, in columns of `ROW_SCHEMA`."""
        by_layout, finished = self._rows.pop(tour), []
        for layout in list(by_layout):
            rows = pl.concat(by_layout.pop(layout), how="diagonal_relaxed", rechunk=True)
            finished.append(trimmed(layout.finish(rows, tour, self.ledger)))
        return pl.concat(finished, how="diagonal", rechunk=True)

    def births(self, tour: str) -> list[pl.DataFrame]:
        """The birth dates in each file of players that is not named for another tour."""
        return [*self._births[tour], *self._births[None]]

    def credits(self) -> tuple[str, ...]:
        sources = {source for _, source, _, _ in self.ledger.files}
        lines = (each for layout in LAYOUTS for each in layout.credits.items())
        return tuple(line for source, line in lines if source in sources)

    def _read_files(self, files: Mapping[Path, bool]) -> None:
        cached = CachedFiles(list(files), self.options)

        def read(path: Path) -> FileRows:
            if self.options.tour and tours.tour_in_name(path) not in (None, self.options.tour):
                return FileRows.passed_over(path, OTHER_TOUR)
            try:
                return cached.read(path, expected=files[path] or tours.has_source_name(path))
            except UnreadableFile:
                if files[path] or not tours.is_supplement(path):
                    raise
                return FileRows.passed_over(path, DAMAGED)

        each_file = zip(files, _in_threads(read, files), strict=True)
        many = len(files) >= _FILES_WORTH_A_BAR
        for path, found in track(each_file, "Reading", len(files)) if many else each_file:
            self._add(found, tours.tour_in_name(path))
            self.inputs += [path] * found.is_tennis
            self.sheets += [path] * bool(found.ledger.samples)
        cached.write()

    def _add(self, found: FileRows, tour_in_name: str | None = None) -> None:
        self.ledger.extend(found.ledger)
        self._births[tour_in_name] += found.births
        for layout, tour, rows in found.tables:
            self._count += rows.height
            check_row_count(self._count, "The input")
            self._rows[tour].setdefault(layout, []).append(rows)


def _in_threads(read: Callable[[Path], FileRows], paths: Collection[Path]) -> Iterator[FileRows]:
    """Each file in turn, with the next few under way."""
    if len(paths) == 1:  # Without a thread, an interruption need not wait for the file.
        yield from map(read, paths)
        return
    ahead: deque[Future[FileRows]] = deque()
    with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        for path in paths:
            # The context says how a message names its settings.
            ahead.append(pool.submit(copy_context().run, read, path))
            if len(ahead) > _FILES_AT_ONCE:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
