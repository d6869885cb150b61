"""The account of every row read."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from netcord.cache import is_first_time
from netcord.description import Column, Description, Section, Table, text
from netcord.messages import Note, call, setting
from netcord.results import Result, Saving
from netcord.wording import count, listed

LEFT_OUT, REPAIRED = "left out", "repaired"
OTHER_TOUR, DAMAGED = "other tour", "damaged or unreadable"
NOTED_ROWS = pl.Schema(
    {"file": pl.String, "line": pl.UInt32}
    | dict.fromkeys(("action", "reason", "detail"), pl.String)
)
_REASON_SCHEMA = pl.Schema({"action": pl.String, "reason": pl.String, "rows": pl.UInt32})
FILES = pl.Schema(
    dict.fromkeys(("file", "layout", "tour"), pl.String)
    | dict.fromkeys(("read", "used", "repaired", "left_out"), pl.UInt32)
)
PASSED_OVER = pl.Schema({"file": pl.String, "reason": pl.String})
SIMILAR_NAMES = pl.Schema({"name": pl.String, "other": pl.String})
COLUMNS = pl.Schema(dict.fromkeys(("file", "column", "taken_for"), pl.String))
ENCODINGS = pl.Schema({"file": pl.String, "encoding": pl.String})
SAMPLES = pl.Schema({"file": pl.String(), "line": pl.UInt32(), "match": pl.String()})
DOUBTS = pl.Schema({"file": pl.String, "doubt": pl.String, "setting": pl.String})
_NAMES_SHOWN, _SHEETS_SAMPLED, _COLUMNS_SHOWN = 3, 3, 20


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Audit(Result):
    """What became of every row: `read` is `used` plus `left_out`, and some used are `repaired`."""

    SAVING = Saving(
        still_shown=True,
        other_tables={
            "draft_aliases": "Write every pair of similar names. Delete those that are two people, "
            "and give the file as the aliases."
        },
    )

    title: str = "How the files were read"
    rows: pl.DataFrame = field(default_factory=NOTED_ROWS.to_frame)
    """Each row that was repaired or left out, once, with its file, line and cause."""
    reasons: pl.DataFrame = field(default_factory=_REASON_SCHEMA.to_frame)
    files: pl.DataFrame = field(default_factory=FILES.to_frame)
    passed_over: pl.DataFrame = field(default_factory=PASSED_OVER.to_frame)
    """Files and sheets that were not read as matches, and why."""
    similar_names: pl.DataFrame = field(default_factory=SIMILAR_NAMES.to_frame)
    """Pairs of names that may be one player. They are kept apart."""
    columns: pl.DataFrame = field(default_factory=COLUMNS.to_frame)
    """What each column of each file was taken for; null if it was ignored."""
    encodings: pl.DataFrame = field(default_factory=ENCODINGS.to_frame)
    """The encoding in which each file that is not Unicode was read."""
    samples: pl.DataFrame = field(default_factory=SAMPLES.to_frame)
    """A few matches of each sheet as sentences, which show how it was understood."""
    doubts: pl.DataFrame = field(default_factory=DOUBTS.to_frame)
    """Reasons to check how a sheet was read, each with the setting that would settle it."""

    @property
    def read(self) -> int:
        return int(self.files["read"].sum())

    @property
    def used(self) -> int:
        return int(self.files["used"].sum())

    @property
    def repaired(self) -> int:
        return int(self.files["repaired"].sum())

    @property
    def left_out(self) -> int:
        return int(self.files["left_out"].sum())

    @property
    def draft_aliases(self) -> pl.DataFrame:
        """Aliases for every similar pair, from which to delete those who are two people."""
        return self.similar_names.select(spelling="name", name="other").sort("name", "spelling")

    def summary(self) -> str:
        """The totals in a line."""
        repaired = f" ({self.repaired:,} of them repaired)" if self.repaired else ""
        return (
            f"Read {count(self.read, 'row')} from {count(self.files.height, 'file')}: "
            f"{self.used:,} used{repaired} and {self.left_out:,} left out."
        )

    def notices(self, *, rows: bool = True) -> list[Note]:
        """What is said after loading: lines on rows, doubts, files, encodings and names."""
        others = [*self._on_doubts(), *self._on_files(), *self._on_encodings(), *self._on_names()]
        return [*self._on_rows(), *others] if rows else others

    def first_samples(self) -> list[Note]:
        """A line "Read as: …" for each sheet that has not been read in this way before."""
        notes = []
        books = self.samples.with_columns(book=pl.col("file").str.replace(r" \[.*\]$", ""))
        for file, _, match, book in books.unique("book", keep="first", maintain_order=True).rows():
            if is_first_time(
                ("read", os.path.realpath(book), self.columns.filter(file=file).rows())
            ):
                where = f" ({Path(book).name})" if self.files.height > 1 else ""
                notes.append(Note(f"Read as: {match}{where}", kind="input"))
        return notes[:_SHEETS_SAMPLED]

    def describe(self) -> Description:
        samples = [
            Column("Sample", "Read as: {match}", "text"),
            text("File", "file", detail=True),
            text("Line", "line", "number", detail=True),
        ]
        rows = [
            Table("reasons", "In all", self.reasons),
            Table("rows", "Row by row", self.rows, top=10),
        ]
        sections = [
            Section(
                "samples",
                "Sample matches",
                [Table("samples", "", self.samples, samples, top=10)],
            ),
            Section("columns", "Columns", list(self._column_tables())),
            Section("rows", "Rows repaired or left out", rows, wide=True),
        ]
        return Description(self.summary().removesuffix("."), sections)

    def __repr__(self) -> str:
        return "\n".join([self.summary(), str(self.reasons), *self.notices(rows=False)])

    def _column_tables(self) -> Iterator[Table]:
        """Each set of columns once. Of a published layout's many, only those that were ignored."""
        sheets = set(self.files.filter(layout="sheet")["file"])
        alike: dict[tuple[tuple[str, str | None], ...], list[str]] = {}
        for (file,), rows in self.columns.group_by("file", maintain_order=True):
            alike.setdefault(tuple(rows.drop("file").rows()), []).append(file)
        for number, files in enumerate(alike.values(), 1):
            columns, aside = self.columns.filter(file=files[0]).drop("file"), ""
            if files[0] not in sheets and (taken := columns["taken_for"].count()) > _COLUMNS_SHOWN:
                columns = columns.filter(pl.col("taken_for").is_null())
                aside = f"The other {taken} are read as their layout has them."
            title = f"Columns of {listed([Path(file).name for file in files], most=2)}"
            yield Table(
                f"columns-{number}", title, columns.fill_null("ignored"), aside=aside, fixed=True
            )

    def _on_rows(self) -> list[Note]:
        # In a club's few rows, one score without games can change the table.
        in_club = int(self.files.filter(tour="club")["repaired"].sum())
        parts = []
        for action, rows in ((LEFT_OUT, self.left_out), (REPAIRED, in_club)):
            if rows:
                reasons = self.reasons.filter(action=action)["reason"]
                cause = reasons[0] if len(reasons) == 1 else f"most often: {reasons[0]}"
                parts.append(f"{action.capitalize()} {rows:,} of {self.read:,} rows ({cause}).")
        return (
            [Note(" ".join(parts), call("check") + " lists them.", kind="input")] if parts else []
        )

    def _on_doubts(self) -> Iterator[Note]:
        for (doubt, settles), rows in self.doubts.group_by("doubt", "setting", maintain_order=True):
            files = listed([Path(file).name for file in rows["file"]], most=_NAMES_SHOWN)
            remedy = "If that is wrong, correct it with " + setting(settles) + "."
            yield Note(f"Check {files}. {doubt}", remedy, kind="input")

    def _on_files(self) -> list[Note]:
        parts = []
        for reason, files in Counter(self.passed_over["reason"]).items():
            if reason == OTHER_TOUR:
                continue
            names = [Path(file).name for file in self.passed_over.filter(reason=reason)["file"]]
            by_name = files <= _NAMES_SHOWN or reason == DAMAGED
            parts.append(f"{', '.join(names) if by_name else f'{files} files'} ({reason})")
        return [Note(f"Passed over {'; '.join(parts)}.", kind="input")] if parts else []

    def _on_encodings(self) -> list[Note]:
        read = [f"{Path(file).name} as {encoding}" for file, encoding in self.encodings.iter_rows()]
        remedy = "If names look wrong, give the right encoding with " + setting("encoding") + "."
        said = f"Read {listed(read, most=_NAMES_SHOWN)}, not Unicode."
        return [Note(said, remedy, kind="input")] if read else []

    def _on_names(self) -> list[Note]:
        pairs = [f"{name} and {other}" for name, other in self.similar_names.iter_rows()]
        more = f"; and {len(pairs) - _NAMES_SHOWN} more" if len(pairs) > _NAMES_SHOWN else ""
        said = f"Similar names, kept apart: {'; '.join(pairs[:_NAMES_SHOWN])}{more}."
        return [Note(said, setting("aliases") + " merges names.", kind="input")] if pairs else []
