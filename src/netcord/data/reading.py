"""Recognising what each file is, and handing it to the reader of its layout."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from netcord.data import tours
from netcord.data.dates import DateOrder
from netcord.data.files import EmptyFile, UnreadableFile, check_row_count, read_bytes
from netcord.data.layouts import club, club_headers, odds
from netcord.data.layouts import tour as tour_layout
from netcord.data.ledger import Ledger
from netcord.data.rows import ROW_SCHEMA
from netcord.data.sheets import frame_as_sheet, parse_sheets, plain_header
from netcord.data.workbooks import is_parquet, parquet_table
from netcord.errors import NetcordError
from netcord.matches.audit import OTHER_TOUR
from netcord.progress import track

NOT_MATCHES = "not match results"
# Headers that together mark a file as something other than singles results.
_OTHER_KINDS = (
    ("doubles", {"winner1", "winner2"}),
    ("doubles", {"player3", "player4"}),
    ("players", {"playerid", "namelast"}),
    ("players", {"atpname"}),
    ("rankings", {"rankingdate"}),
    (NOT_MATCHES, {"action", "reason", "detail"}),  # netcord's own audit
)
_FILES_WORTH_A_BAR = 20
_LOOKS_LIKE_SCORE = r"^\d[-–:/]\d(\(\d+\))?[,; ]+\d[-–:/]\d"


@dataclass(kw_only=True)
class Reader:
    """Gathers each tour's rows from files and sheets, and notes in `ledger` what it passes over."""

    tour: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    dates: DateOrder | None = None
    ledger: Ledger = field(default_factory=Ledger)
    inputs: list[Path] = field(default_factory=list)
    """Every file that holds tennis data, whether or not it is used."""
    _parts: dict[str, list[pl.DataFrame]] = field(default_factory=lambda: defaultdict(list))
    _rows: int = 0
    _headers: set[str] = field(default_factory=set)

    def read_files(self, files: Mapping[Path, bool]) -> None:
        many = len(files) >= _FILES_WORTH_A_BAR
        for path, named in track(files.items(), "Reading", len(files)) if many else files.items():
            self._read_file(path, named=named)

    def _read_file(self, path: Path, *, named: bool) -> None:
        """Read a file. One that was not `named`, only found in a folder, may be anything."""
        tour = tours.tour_in_name(path)
        if tour and self.tour and tour != self.tour:
            self.ledger.passed_over.append((str(path), OTHER_TOUR))
            self.inputs.append(path)
            return
        expected = named or tours.has_source_name(path)
        try:
            is_data = self._read_content(read_bytes(path), str(path), tour, expected=expected)
        except UnreadableFile as error:
            if expected or not (isinstance(error, EmptyFile) or path.suffix == ".txt"):
                raise
            self.ledger.passed_over.append((str(path), NOT_MATCHES))
        else:
            if is_data:
                self.inputs.append(path)

    def _read_content(self, content: bytes, name: str, tour: str | None, *, expected: bool) -> bool:
        """Read a file's bytes, and say whether they were tennis data."""
        first_line = content[:2000].partition(b"\n")[0].decode("ascii", "ignore")
        kind = _other_kind(first_line.split(","))
        if kind:
            self.ledger.passed_over.append((name, kind))
            return kind != NOT_MATCHES
        if is_parquet(content):
            return self.read_frame(parquet_table(content, name), name, tour, expected=expected)
        if (rows := tour_layout.read_clean(content, name)) is not None:
            self._add_tour_rows(rows, name, tour)
            return True
        sheets = parse_sheets(content, name, self._is_header)
        return self._read_sheets(sheets, name, tour, expected=expected)

    def read_frame(
        self, frame: pl.DataFrame, name: str, tour: str | None, *, expected: bool
    ) -> bool:
        """Read a typed table, and say whether it was tennis data."""
        check_row_count(frame.height, name)
        if not frame.width:
            raise EmptyFile(f"{name} is empty.")
        return self._read_sheets({"": frame_as_sheet(frame)}, name, tour, expected=expected)

    def _read_sheets(
        self, sheets: Mapping[str, pl.DataFrame], name: str, tour: str | None, *, expected: bool
    ) -> bool:
        """Read a workbook's sheets, or one table, and say whether any was tennis data."""
        kinds: list[str | None] = []
        for title, sheet in sheets.items():
            label = f"{name} [{title}]" if len(sheets) > 1 else name
            kind = self._read_sheet(sheet, label, tour, expected=expected, first=not kinds)
            kinds.append(kind)
            if kind:
                self.ledger.passed_over.append((label, kind))
        return any(kind != NOT_MATCHES for kind in kinds)

    def check_columns_found(self) -> None:
        for name, header in self.columns.items():
            if header and plain_header(header) not in self._headers:
                raise NetcordError(f"No sheet has the header {header!r}, given for {name}.")

    def tours(self) -> list[str]:
        return sorted(self._parts)

    def take_rows(self, tour: str) -> pl.DataFrame:
        """All of a tour's rows, in `ROW_SCHEMA`."""
        parts = self._parts.pop(tour)
        ready = [part for part in parts if "level" in part]
        if raw := [part for part in parts if "level" not in part]:
            del parts
            together = pl.concat(raw, how="diagonal", rechunk=True)
            del raw
            ready.append(tour_layout.convert(together, tour, self.ledger))
        return pl.concat(map(_as_rows, ready), rechunk=True)

    def _is_header(self, cells: list[str]) -> bool:
        plain = set(map(plain_header, cells))
        if "tourneyid" in plain or _other_kind(cells):
            return True
        return not club_headers.lacking(club_headers.find_fields(cells, self.columns))

    def _read_sheet(
        self, sheet: pl.DataFrame, name: str, tour: str | None, *, expected: bool, first: bool
    ) -> str | None:
        """Read a sheet of singles results, or else say what it is.

        A workbook's readable sheets come first, and its others do not stop the load.
        """
        headers = sheet.columns[:-1]
        plain = set(map(plain_header, headers))
        if kind := _other_kind(headers):
            return kind
        if {"tourneyid", "tourneylevel"} <= plain:
            rows = tour_layout.read(sheet, name, self.dates, self.ledger)
            self._add_tour_rows(rows, name, tour, sheet.height - rows.height)
            return None
        if {"w1", "l1"} <= plain and plain & {"atp", "wta", "series", "tier", "b365w"}:
            rows = odds.read(sheet, name, self.dates, self.ledger)
            parts = {own: part for (own,), part in rows.partition_by("tour", as_dict=True).items()}
            parts = parts or {"wta" if "wta" in plain else "atp": rows}
            self._add(parts, name, "tennis-data", sheet.height - rows.height)
            return None
        self._headers |= plain
        fields = club_headers.find_fields(headers, self.columns)
        if club_headers.lacking(fields):
            resembles = _resembles_results(sheet, fields)
            if first and (expected or resembles):
                raise club_headers.explain_lack(name, headers, fields)
            return "scores, but no headers that netcord knows" if resembles else NOT_MATCHES
        if club.is_standings(sheet, fields):
            return NOT_MATCHES
        if club.is_doubles(sheet, fields):
            return "doubles"
        rows = club.read(sheet, fields, name, self.dates, self.ledger)
        self._add({"club": rows}, name, "sheet", sheet.height - rows.height)
        return None

    def _add_tour_rows(
        self, rows: pl.DataFrame, name: str, tour: str | None, dropped: int = 0
    ) -> None:
        parts = {tour: rows} if tour else tours.split_by_tour(rows, name, self.tour)
        self._add(parts, name, tour_layout.source_of(rows), dropped)

    def _add(self, parts: Mapping[str, pl.DataFrame], name: str, source: str, dropped: int) -> None:
        """Keep each tour's part of a file, whose reader has already `dropped` some rows."""
        labels = {
            "file": pl.lit(name, pl.Categorical),
            "source": pl.lit(source, ROW_SCHEMA["source"]),
        }
        for tour, rows in sorted(parts.items(), key=lambda part: part[0] != self.tour):
            self._rows += rows.height
            check_row_count(self._rows, "The input")
            self.ledger.files.append((name, source, tour, rows.height + dropped))
            dropped = 0
            if rows.height:
                self._parts[tour].append(rows.with_columns(**labels))


def _other_kind(headers: Iterable[str]) -> str | None:
    plain = set(map(plain_header, headers))
    return next((kind for kind, marks in _OTHER_KINDS if marks <= plain), None)


def _resembles_results(sheet: pl.DataFrame, fields: Mapping[str, str]) -> bool:
    """Whether a sheet that cannot be read is still surely meant as matches."""
    top = sheet.head(50).drop("line")
    has_scores = any(column.str.contains(_LOOKS_LIKE_SCORE).any() for column in top[:, :100])
    has_side = any(re.match("winner|loser", plain_header(header)) for header in fields.values())
    return has_scores or (has_side and "score" in fields)


def _as_rows(frame: pl.DataFrame) -> pl.DataFrame:
    absent = {name: pl.lit(None, dtype) for name, dtype in ROW_SCHEMA.items() if name not in frame}
    return frame.with_columns(**absent).select(ROW_SCHEMA.names()).cast(ROW_SCHEMA)
