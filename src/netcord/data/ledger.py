"""Keeping the account of rows while files are read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from netcord.matches.audit import (
    COLUMNS,
    DOUBTS,
    ENCODINGS,
    FILES,
    LEFT_OUT,
    NOTED_ROWS,
    OTHER_TOUR,
    PASSED_OVER,
    REPAIRED,
    SAMPLES,
    SIMILAR_NAMES,
    Audit,
)


@dataclass
class Ledger:
    """Collects, while files are read, everything that the audit reports."""

    files: list[tuple[str, str, str, int]] = field(default_factory=list)
    """Each file's name, layout, tour, and number of rows."""
    passed_over: list[tuple[str, str]] = field(default_factory=list)
    similar_names: list[tuple[str, str]] = field(default_factory=list)
    columns: list[tuple[str, str, str | None]] = field(default_factory=list)
    encodings: list[tuple[str, str]] = field(default_factory=list)
    samples: list[tuple[str, int, str]] = field(default_factory=list)
    doubts: list[tuple[str, str, str]] = field(default_factory=list)
    stated_rounds: list[tuple[object, ...]] = field(default_factory=list)
    """Rows of `STATED_ROUNDS`."""
    entries: list[pl.DataFrame] = field(default_factory=list)
    """The rows that were repaired or left out."""
    left_out: int = 0

    def extend(self, other: "Ledger") -> None:
        """Take over the account of more files."""
        for name, more in vars(other).items():
            vars(self)[name] += more

    def keep_only(self, tour: str) -> None:
        """Strike every other tour's files from the account."""
        kept = {name for name, _, own, _ in self.files if own == tour}
        self.passed_over += {
            (name, "a club's sheet" if own == "club" else OTHER_TOUR)
            for name, _, own, _ in self.files
            if name not in kept
        }
        self.files = [file for file in self.files if file[2] == tour]
        self.columns = [each for each in self.columns if each[0] in kept]
        self.doubts = [each for each in self.doubts if each[0] in kept]
        self.samples = [each for each in self.samples if each[0] in kept]
        self.entries = [each.filter(pl.col("file").is_in(kept)) for each in self.entries]

    def repair(
        self, rows: pl.DataFrame, where: pl.Expr, reason: str, detail: pl.Expr | None = None
    ) -> None:
        """Note that the rows meeting a condition are used, but not quite as written."""
        self._note(rows, rows.select(where.fill_null(False)).to_series(), REPAIRED, reason, detail)

    def leave_out(
        self, rows: pl.DataFrame, where: pl.Expr, reason: str, detail: pl.Expr | None = None
    ) -> pl.DataFrame:
        """Note the rows meeting a condition, and return the others."""
        mask = rows.select(where.fill_null(False)).to_series()
        self._note(rows, mask, LEFT_OUT, reason, detail)
        self.left_out += int(mask.sum()) if rows.height else 0
        return rows.filter(~mask) if mask.any() else rows

    def _note(
        self, rows: pl.DataFrame, mask: pl.Series, action: str, reason: str, detail: pl.Expr | None
    ) -> None:
        if rows.height and mask.any():
            entries = rows[mask.arg_true()].select(
                pl.col("file").cast(pl.String),
                "line",
                action=pl.lit(action),
                reason=pl.lit(reason),
                detail=(pl.lit(None) if detail is None else detail).cast(pl.String),
            )
            self.entries.append(entries)

    def audit(self, used: pl.Series, inputs: Sequence[Path]) -> Audit:
        """The finished account. `used` names the file of each row that reached the table."""
        rows = self._each_row_once()
        reasons = rows.group_by("action", "reason").len("rows")
        read, kinds = Counter[str](), dict[str, tuple[str, str]]()
        for name, layout, tour, count in self.files:
            read[name] += count
            kinds[name] = (layout, tour if kinds.get(name, (layout, tour))[1] == tour else "both")
        in_table = dict(used.value_counts().iter_rows())
        noted = {key[:2]: key[2] for key in rows.group_by("file", "action").len().iter_rows()}
        files = [
            (
                name,
                *kinds[name],
                read[name],
                in_table.get(name, 0),
                noted.get((name, REPAIRED), 0),
                noted.get((name, LEFT_OUT), 0),
            )
            for name in sorted(read)
        ]
        return Audit(
            rows=rows,
            reasons=reasons.sort("action", "rows", "reason", descending=[False, True, False]),
            files=pl.DataFrame(files, FILES, orient="row"),
            passed_over=pl.DataFrame(sorted(self.passed_over), PASSED_OVER, orient="row"),
            similar_names=pl.DataFrame(sorted(self.similar_names), SIMILAR_NAMES, orient="row"),
            columns=pl.DataFrame(list(dict.fromkeys(self.columns)), COLUMNS, orient="row"),
            encodings=pl.DataFrame(sorted(self.encodings), ENCODINGS, orient="row"),
            samples=pl.DataFrame(self.samples, SAMPLES, orient="row"),
            doubts=pl.DataFrame(list(dict.fromkeys(self.doubts)), DOUBTS, orient="row"),
            inputs=tuple(path.absolute() for path in inputs),
        )

    def _each_row_once(self) -> pl.DataFrame:
        """A row left out needs no word of its repairs; one repaired twice gives both reasons."""
        entries = pl.concat([NOTED_ROWS.to_frame(), *self.entries])
        left_out = entries.filter(action=LEFT_OUT)
        repaired = (
            entries.filter(action=REPAIRED)
            .join(left_out, on=["file", "line"], how="anti", maintain_order="left")
            .group_by("file", "line", "action")
            .agg(pl.col("reason", "detail").drop_nulls().unique(maintain_order=True))
            .with_columns(pl.col("reason", "detail").list.join("; ").replace("", None))
        )
        return pl.concat([left_out, repaired]).sort("file", "line")
