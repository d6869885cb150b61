"""Handing each table of one file to the reader of its layout."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from netcord.data.files import MAY_BE_ANYTHING, EmptyFile, UnreadableFile, check_row_count
from netcord.data.layouts import catalogue, club_file
from netcord.data.layouts.catalogue import NOT_MATCHES
from netcord.data.layouts.layout import Layout, NotResults, Options, TableRows
from netcord.data.ledger import Ledger
from netcord.data.players.table import birth_dates
from netcord.data.rows import ROW_SCHEMA
from netcord.data.tabs.tab import Tab

_LEAST_COPY = 3  # Fewer like rows in two tabs may be rematches.
_NAMES = pl.concat_list(
    pl.col("^(winner|loser)_(partner_)?name$").cast(pl.String).str.to_lowercase()
)
_PAIRING = _NAMES.list.drop_nulls().list.sort().list.join("/")
# A dated match is told from its copies later, and one without a score cannot be.
_MATCH = pl.when(pl.col("date").is_null()).then(_PAIRING + pl.col("score").cast(pl.String))


class _Part(NamedTuple):
    """A table that has been read."""

    label: str
    layout: Layout[Any]
    found: TableRows
    left_out: int


@dataclass
class FileRows:
    """All that comes of reading one file or frame. No other file has a bearing on it."""

    tables: list[tuple[Layout[Any], str, pl.DataFrame]] = field(default_factory=list)
    """Each table's layout, tour and rows."""
    births: list[pl.DataFrame] = field(default_factory=list)
    ledger: Ledger = field(default_factory=Ledger)
    is_tennis: bool = False
    """Whether it holds tennis data, even if no matches."""

    @classmethod
    def of_file(cls, path: Path, options: Options, *, expected: bool) -> "FileRows":
        """A file that is not `expected` to hold results may be anything."""
        found, name, options = cls(), str(path), options.for_file(path)
        try:
            tabs = catalogue.open_file(path, options)
        except UnreadableFile as error:
            if expected or not (isinstance(error, EmptyFile) or path.suffix in MAY_BE_ANYTHING):
                raise
            return cls.passed_over(path, NOT_MATCHES)
        found._read_tabs(tabs, name, options, expected=expected)
        if found.is_tennis:
            found.ledger.encodings += {(name, tab.encoding) for tab in tabs if tab.encoding}
        return found

    @classmethod
    def of_club_file(cls, path: Path, options: Options) -> "FileRows":
        found = cls(is_tennis=True)
        rows = club_file.read(path, str(path), options, found.ledger)
        found._add(_Part(str(path), club_file.LAYOUT, rows, 0), options.tour)
        return found

    @classmethod
    def of_frame(cls, frame: pl.DataFrame, name: str, options: Options) -> "FileRows":
        check_row_count(frame.height, name)
        if (tab := Tab.of_frame(frame)).is_empty:
            raise EmptyFile(f"{name} is empty.")
        (found := cls())._read_tabs([tab], name, options, expected=True)
        return found

    @classmethod
    def passed_over(cls, path: Path, reason: str) -> "FileRows":
        ledger = Ledger(passed_over=[(str(path), reason)])
        return cls(ledger=ledger, is_tennis=reason != NOT_MATCHES)

    def _read_tabs(self, tabs: list[Tab], name: str, options: Options, *, expected: bool) -> None:
        """If any table can be read, those that cannot are only listed."""
        parts: list[_Part] = []
        refusals: list[NotResults] = []
        passed_over: list[tuple[str, str]] = []
        for tab in tabs:
            label = catalogue.label(name, tab, tabs)
            if kind := "hidden" if tab.hidden else catalogue.other_kind(tab):
                passed_over.append((label, kind))
                if kind == "players":
                    self.births.append(birth_dates(tab.under(*next(tab.top()))))
                continue
            for found in self._read_tab(tab, label, options):
                if isinstance(found, _Part):
                    parts.append(found)
                    continue
                refusals.append(found)
                kind = "scores, but no matches that netcord can read"
                passed_over.append((label, kind if found.has_scores else NOT_MATCHES))
        refusal = max(refusals, key=lambda each: each.has_scores, default=None)
        if refusal and not parts and (expected or refusal.has_scores):
            question = refusal.explain()
            raise UnreadableFile(question.text, question.remedy)
        for part in parts:
            self._add(self._without_copies(part, parts), options.tour)
        read = {part.label for part in parts}
        self.ledger.passed_over += {
            (label, f"another table: {kind}" if label in read else kind)
            for label, kind in passed_over
        }
        kinds = {kind for _, kind in passed_over}
        self.is_tennis = bool(parts or kinds.intersection(catalogue.TENNIS_KINDS))

    def _read_tab(self, tab: Tab, label: str, options: Options) -> Iterator[_Part | NotResults]:
        for layout, table in catalogue.recognised(tab, options):
            before = self.ledger.left_out
            try:
                found = layout.read(table, label, options, self.ledger)
            except NotResults as refusal:
                yield refusal
            else:
                yield _Part(label, layout, found, self.ledger.left_out - before)

    def _without_copies(self, part: _Part, parts: list[_Part]) -> _Part:
        """Without the matches of a copied tab, or of a grid that sums up a list of matches."""
        if len(parts) == 1:
            return part
        lists = [each for each in parts if not each.layout.may_summarise]
        reason, known = "copy of another tab", pl.col("line") > 0
        if part.layout.may_summarise and _share_in(part, lists, _PAIRING) >= 0.5:
            # A grid's lone numbers beside a list of scores are a league's points.
            listed = [key for each in lists for key in _keys(each, _PAIRING)]
            is_number = pl.col("score").str.contains(r"^[\d?]+-[\d?]+$")
            reason, known = "also in a list of matches", _PAIRING.is_in(listed) | is_number
        else:
            earlier = [
                each
                for each in takewhile(lambda each: each is not part, parts)
                if each.label != part.label
            ]
            if len(_keys(part, _MATCH)) < _LEAST_COPY or _share_in(part, earlier, _MATCH) < 0.8:
                return part
            known = _MATCH.is_in([key for each in earlier for key in _keys(each, _MATCH)])
        before = self.ledger.left_out
        rows = {t: self.ledger.leave_out(own, known, reason) for t, own in part.found.rows.items()}
        left_out = part.left_out + self.ledger.left_out - before
        return part._replace(found=replace(part.found, rows=rows), left_out=left_out)

    def _add(self, part: _Part, asked_tour: str | None) -> None:
        label, layout, found, left_out = part
        self.ledger.columns += [(label, *each) for each in found.taken_for.items()]
        labels = {
            "file": pl.lit(label, pl.Categorical),
            "source": pl.lit(found.source, ROW_SCHEMA["source"]),
        }
        for tour, rows in sorted(found.rows.items(), key=lambda each: each[0] != asked_tour):
            self.ledger.files.append((label, found.source, tour, rows.height + left_out))
            left_out = 0
            if rows.height:
                self.tables.append((layout, tour, rows.with_columns(**labels)))


def _keys(part: _Part, key: pl.Expr) -> list[str]:
    return [
        each
        for rows in part.found.rows.values()
        for each in rows.select(key).to_series().drop_nulls()
    ]


def _share_in(part: _Part, others: list[_Part], key: pl.Expr) -> float:
    known, own = {each for other in others for each in _keys(other, key)}, _keys(part, key)
    return sum(each in known for each in own) / max(1, len(own))
