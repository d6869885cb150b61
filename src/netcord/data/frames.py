"""Doing slow work once for each distinct value, and other shared steps on frames."""

from collections.abc import Callable, Sequence

import polars as pl

from netcord.matches.schema import SIDES


def per_distinct(
    rows: pl.DataFrame, keys: Sequence[str], work: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """`rows` with the columns that `work` makes, row for row, from the distinct `keys`."""
    distinct = rows.select(keys).unique(maintain_order=True)
    place = rows.select(keys).join(
        distinct.with_row_index("place"),
        on=keys,
        how="left",
        nulls_equal=True,
        maintain_order="left",
    )["place"]
    return rows.with_columns(work(distinct)[place].get_columns())


def both_sides(rows: pl.DataFrame, fields: Sequence[str], *shared: str) -> pl.DataFrame:
    """The winners' rows above the losers', with each side's `fields` under one name."""
    return pl.concat(
        rows.select(*shared, **{field: f"{side}_{field}" for field in fields}) for side in SIDES
    )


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
