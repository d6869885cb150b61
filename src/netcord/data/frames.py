"""Doing slow work once for each distinct value, and other shared steps on frames."""

from collections.abc import Callable, Sequence
from typing import Any

import polars as pl

from netcord.data.rows import numbered
from netcord.errors import NetcordError


def is_frame(value: object) -> bool:
    """Whether `as_frame` takes this."""
    is_pandas = hasattr(value, "reset_index") and hasattr(value, "columns")
    return is_pandas or isinstance(value, pl.DataFrame | pl.LazyFrame)


def as_frame(value: Any, role: str = "data") -> pl.DataFrame:
    """A polars, lazy or pandas frame as a polars one. `role` names it if it is none of these.

    From pandas come numbers, categories and otherwise text, and an index that is not row numbers.
    """
    if not is_frame(value):
        raise NetcordError(
            f"Cannot read a value of type {type(value).__name__}: "
            f"give the {role} as a path, or a polars or pandas frame."
        )
    if isinstance(value, pl.DataFrame | pl.LazyFrame):
        return value.lazy().collect()
    index = value.index
    row_numbers = index.names == [None] and index.dtype.kind == "i"
    if not row_numbers and not set(index.names) & set(value.columns):
        value = value.reset_index()
    # Column by column, since polars needs pyarrow to convert a whole frame.
    columns: dict[str, pl.Series] = {}
    for number, (name, column) in enumerate(value.items(), 1):
        if column.dtype.kind in "iuf":
            cells = pl.Series(column.to_numpy("float64", na_value=float("nan")), nan_to_null=True)
        else:
            words = column.astype("string").to_numpy(object, na_value=None).tolist()
            cells = pl.Series(
                words, dtype=pl.Categorical if column.dtype == "category" else pl.String
            )
        columns[f"{name}_{number}" if str(name) in columns else str(name)] = cells
    return pl.DataFrame(columns)


def per_distinct(
    rows: pl.DataFrame, keys: Sequence[str], work: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """`rows` with the columns that `work` makes, row for row, from the distinct `keys`."""
    distinct, place = numbered(rows, keys)
    return rows.with_columns(work(distinct)[place].get_columns())


def text(name: str | pl.Expr) -> pl.Expr:
    """A column as text without stray spaces and in one Unicode form; null where blank."""
    cell = (pl.col(name) if isinstance(name, str) else name).cast(pl.String).str.normalize("NFKC")
    return cell.str.replace_all(r"[\s\u200b\ufeff]+", " ").str.strip_chars().replace("", None)


def number(cell: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Text as a number, with a decimal point or comma; null where it is not one."""
    cell = cell.str.normalize("NFKC")
    if dtype.is_integer():
        grouped = cell.str.contains(r"^[1-9][0-9]{0,2}([,. '][0-9]{3})+$")
        cell = pl.when(grouped).then(cell.str.replace_all("[,. ']", "")).otherwise(cell)
    value = cell.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return pl.when(value.is_finite()).then(value).cast(dtype, strict=False)


def first_match(cell: pl.Expr, patterns: dict[str, str]) -> pl.Expr:
    """The name of the first pattern found in the text, in any case."""
    return pl.coalesce(
        pl.when(cell.str.contains(f"(?i){pattern}")).then(pl.lit(name))
        for name, pattern in patterns.items()
    )
