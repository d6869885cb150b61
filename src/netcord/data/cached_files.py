"""Keeping each of a tour's files as it was read, so that a change to one spares the others."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from netcord import cache
from netcord.data.cached_matches import worth_keeping
from netcord.data.file_rows import FileRows
from netcord.data.fingerprints import Fingerprint
from netcord.data.layouts.catalogue import TOUR
from netcord.data.layouts.layout import Options
from netcord.data.ledger import Ledger


class CachedFiles:
    """The cache's entries for the files of one load."""

    def __init__(self, paths: Sequence[Path], options: Options) -> None:
        self._options, self._is_used = options, len(paths) > 1 and worth_keeping(paths)
        self._new: list[tuple[cache.Key, cache.Frames]] = []

    def read(self, path: Path, *, expected: bool) -> FileRows:
        """As `FileRows.of_file`. A sheet is not kept, since its dates are judged by today's."""
        if not self._is_used or (content := Fingerprint.of_data([path])) is None:
            return FileRows.of_file(path, self._options, expected=expected)
        key = ("file", str(path), content.digests, self._options, expected)
        if frames := cache.from_disk(key):
            return _as_rows(frames)
        found = FileRows.of_file(path, self._options, expected=expected)
        is_tour = all(source in TOUR.credits for _, source, *_ in found.ledger.files)
        if is_tour and content.still_holds():
            self._new.append((key, _as_frames(found)))
        return found

    def write(self) -> None:
        cache.to_disk(self._new)


def _as_frames(found: FileRows) -> cache.Frames:
    account = vars(found.ledger).copy()
    tours = [tour for _, tour, _ in found.tables]
    lists = {
        "entries": account.pop("entries"),
        "births": found.births,
        "rows": [_without_empty_columns(rows) for *_, rows in found.tables],
    }
    return {
        "facts": cache.as_frame((account, tours, found.is_tennis)),
        **{f"{kind} {at}": each for kind, own in lists.items() for at, each in enumerate(own)},
    }


def _as_rows(frames: cache.Frames) -> FileRows:
    def listed(kind: str) -> list[pl.DataFrame]:
        return [each for name, each in frames.items() if name.startswith(kind)]

    account, tours, is_tennis = cache.as_values(frames["facts"])
    left_out = account.pop("left_out")
    records: dict[str, Any] = {name: [*map(tuple, each)] for name, each in account.items()}
    ledger = Ledger(**records, entries=listed("entries"), left_out=left_out)
    tables = [(TOUR, tour, rows) for tour, rows in zip(tours, listed("rows"), strict=True)]
    return FileRows(tables, listed("births"), ledger, is_tennis)


def _without_empty_columns(rows: pl.DataFrame) -> pl.DataFrame:
    """The cache would take time to restore them, and `tour.convert` adds any that are missing."""
    return pl.DataFrame([each for each in rows.get_columns() if each.count()])
