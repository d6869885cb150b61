"""The account of every row read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from netcord.results import Result

LEFT_OUT, REPAIRED = "left out", "repaired"
OTHER_TOUR = "other tour"
_ROW_SCHEMA = pl.Schema(
    {"file": pl.String, "line": pl.UInt32}
    | dict.fromkeys(("action", "reason", "detail"), pl.String)
)
_REASON_SCHEMA = pl.Schema({"action": pl.String, "reason": pl.String, "rows": pl.UInt32})
_FILE_SCHEMA = pl.Schema(
    dict.fromkeys(("file", "layout", "tour"), pl.String)
    | dict.fromkeys(("read", "used", "repaired", "left_out"), pl.UInt32)
)
_SKIPPED_SCHEMA = pl.Schema({"file": pl.String, "reason": pl.String})
_SIMILAR_SCHEMA = pl.Schema({"name": pl.String, "other": pl.String})
_NAMES_SHOWN = 3


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Audit(Result):
    """What became of every row: `read` is `used` plus `left_out`, and some used are `repaired`."""

    title: str = "Rows repaired or left out"
    rows: pl.DataFrame = field(default_factory=_ROW_SCHEMA.to_frame)
    """Each row that was repaired or left out, once, with its file, line and cause."""
    reasons: pl.DataFrame = field(default_factory=_REASON_SCHEMA.to_frame)
    files: pl.DataFrame = field(default_factory=_FILE_SCHEMA.to_frame)
    passed_over: pl.DataFrame = field(default_factory=_SKIPPED_SCHEMA.to_frame)
    """Files and sheets that were not read as matches, and why."""
    similar_names: pl.DataFrame = field(default_factory=_SIMILAR_SCHEMA.to_frame)
    """Pairs of names that may be one player. They are kept apart."""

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

    def summary(self) -> str:
        """The totals in a line."""
        files = f"{self.files.height:,} file{'' if self.files.height == 1 else 's'}"
        return (
            f"Read {self.read:,} rows from {files}: {self.used:,} used "
            f"({self.repaired:,} of them repaired) and {self.left_out:,} left out."
        )

    def notices(self, *, rows: bool = True) -> list[str]:
        """What a command says after loading: at most a line each on rows, files and names."""
        return [*(self._on_rows() if rows else ()), *self._on_files(), *self._on_names()]

    def __repr__(self) -> str:
        return "\n".join([self.summary(), str(self.reasons), *self.notices(rows=False)])

    def _on_rows(self) -> list[str]:
        # In a club's few rows, one score without games can change the table.
        in_club = int(self.files.filter(tour="club")["repaired"].sum())
        parts = []
        for action, count in ((LEFT_OUT, self.left_out), (REPAIRED, in_club)):
            if count:
                reasons = self.reasons.filter(action=action)["reason"]
                cause = reasons[0] if len(reasons) == 1 else f"most often: {reasons[0]}"
                parts.append(f"{action.capitalize()} {count:,} of {self.read:,} rows ({cause}).")
        return [" ".join([*parts, "`netcord check` lists them."])] if parts else []

    def _on_files(self) -> list[str]:
        parts = []
        for reason, count in Counter(self.passed_over["reason"]).items():
            if reason == OTHER_TOUR:
                continue
            names = [Path(file).name for file in self.passed_over.filter(reason=reason)["file"]]
            named = ", ".join(names) if count <= _NAMES_SHOWN else f"{count} files"
            parts.append(f"{named} ({reason})")
        return [f"Passed over {'; '.join(parts)}."] if parts else []

    def _on_names(self) -> list[str]:
        pairs = [f"{name} and {other}" for name, other in self.similar_names.iter_rows()]
        if not pairs:
            return []
        more = f"; and {len(pairs) - _NAMES_SHOWN} more" if len(pairs) > _NAMES_SHOWN else ""
        shown = "; ".join(pairs[:_NAMES_SHOWN])
        return [f"Similar names, kept apart: {shown}{more} (--aliases FILE merges names)."]


class Ledger:
    """Collects, while files are read, everything that the audit reports."""

    def __init__(self) -> None:
        self.files: list[tuple[str, str, str, int]] = []
        """Each file's name, layout, tour, and number of rows."""
        self.passed_over: list[tuple[str, str]] = []
        self.similar_names: list[tuple[str, str]] = []
        self._entries = [_ROW_SCHEMA.to_frame()]

    def keep_only(self, tour: str) -> None:
        """Strike every other tour's files from the account."""
        kept = {name for name, _, own, _ in self.files if own == tour}
        self.passed_over += {
            (name, "a club's sheet" if own == "club" else OTHER_TOUR)
            for name, _, own, _ in self.files
            if name not in kept
        }
        self.files = [file for file in self.files if file[2] == tour]
        self._entries = [each.filter(pl.col("file").is_in(kept)) for each in self._entries]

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
            self._entries.append(entries)

    def audit(self, used: pl.Series, inputs: Sequence[Path]) -> Audit:
        """The finished account. `used` names the file of each row that reached the table."""
        rows = self._each_row_once()
        reasons = rows.group_by("action", "reason").len("rows")
        read, kinds = Counter[str](), {}
        for name, layout, tour, count in self.files:
            read[name] += count
            kinds[name] = (layout, "both" if name in kinds else tour)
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
            files=pl.DataFrame(files, _FILE_SCHEMA, orient="row"),
            passed_over=pl.DataFrame(sorted(self.passed_over), _SKIPPED_SCHEMA, orient="row"),
            similar_names=pl.DataFrame(sorted(self.similar_names), _SIMILAR_SCHEMA, orient="row"),
            inputs=tuple(inputs),
        )

    def _each_row_once(self) -> pl.DataFrame:
        """A row left out needs no word of its repairs; one repaired twice gives both reasons."""
        entries = pl.concat(self._entries)
        left_out = entries.filter(action=LEFT_OUT)
        repaired = (
            entries.filter(action=REPAIRED)
            .join(left_out, on=["file", "line"], how="anti", maintain_order="left")
            .group_by("file", "line", "action")
            .agg(pl.col("reason", "detail").drop_nulls().unique(maintain_order=True))
            .with_columns(pl.col("reason", "detail").list.join("; ").replace("", None))
        )
        return pl.concat([left_out, repaired]).sort("file", "line")
