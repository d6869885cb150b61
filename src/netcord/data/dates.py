"""Reading dates in any usual spelling, without guessing between day and month."""

from typing import Literal, get_args

import polars as pl

from netcord.data.frames import per_distinct
from netcord.errors import NetcordError
from netcord.wording import setting

DateOrder = Literal["day-first", "month-first"]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"(t|,? +(at )?)\d{1,2}:\d\d.*$"
_WEEKDAY = r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?"
_GAP = r"[-/., ]+"
_FIRST_YEAR, _LAST_YEAR = 1850, 2199
# A spreadsheet counts days from here; five digits cover 1927 to 2173.
_SERIAL_ZERO = pl.date(1899, 12, 30)
_PIVOT = 68  # two-digit years from this one on are 19xx


def read_dates(sheet: pl.DataFrame, name: object, order: DateOrder | None) -> pl.DataFrame:
    """Add `date` from the text in `date_text`: null where that is blank or not a date."""

    def parse(distinct: pl.DataFrame) -> pl.DataFrame:
        readings = _readings(distinct)
        chosen = order or _evident_order(readings, sheet, name)
        return readings.select(date=pl.coalesce("plain", chosen))

    return per_distinct(sheet, ["date_text"], parse)


def _readings(distinct: pl.DataFrame) -> pl.DataFrame:
    """Each text as a `plain` date if it has one meaning, else as day-first and month-first."""
    cell = pl.col("cell")
    cleaned = distinct.with_columns(
        cell=pl.col("date_text")
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace(r"^(19|20)[,. '](\d{3})[,. '](\d{3})$", "$1$2$3")
        .str.replace(_TIME, "")
        .str.replace(_WEEKDAY, "")
        .str.replace(r"(\d)(st|nd|rd|th)\b( of)?", "$1")
        .str.strip_chars(" .,'")
    )
    month = f"({'|'.join(_MONTHS)})[a-z]*"
    parts = cleaned.with_columns(
        iso=cell.str.extract_groups(rf"^(\d{{4}}){_GAP}(\d\d?){_GAP}(\d\d?)$"),
        packed=cell.str.extract_groups(r"^(\d{4})(\d\d)(\d\d)(?:\.0)?$"),
        day_name=cell.str.extract_groups(rf"^(\d\d?)[-/., ]*{month}[-/., ]*(\d{{4}}|\d\d)$"),
        name_day=cell.str.extract_groups(rf"^{month}{_GAP}(\d\d?){_GAP}(\d{{4}}|\d\d)$"),
        year_name=cell.str.extract_groups(rf"^(\d{{4}}){_GAP}{month}{_GAP}(\d\d?)$"),
        numbers=cell.str.extract_groups(rf"^(\d\d?){_GAP}(\d\d?){_GAP}(\d{{4}}|\d\d)$"),
        serial=cell.str.extract(r"^(\d{5})(?:[.,]\d+)?$").cast(pl.Int32, strict=False),
    )
    return parts.select(
        "date_text",
        _date("numbers", "321").alias("day-first"),
        _date("numbers", "312").alias("month-first"),
        plain=pl.coalesce(
            _date("iso", "123"),
            _date("packed", "123"),
            _date("day_name", "321", "%b"),
            _date("name_day", "312", "%b"),
            _date("year_name", "123", "%b"),
            _SERIAL_ZERO + pl.duration(days="serial"),
        ),
    )


def _date(groups: str, places: str, month_format: str = "%m") -> pl.Expr:
    """The date whose year, month and day are in those places among a pattern's groups."""
    year, month, day = (pl.col(groups).struct.field(place) for place in places)
    number = year.cast(pl.Int32, strict=False)
    short = year.str.len_chars() == 2
    full = number + pl.when(~short).then(0).when(number >= _PIVOT).then(1900).otherwise(2000)
    spelled = pl.concat_str(full, month, day, separator=" ")
    parsed = spelled.str.to_date(f"%Y {month_format} %d", strict=False)
    return pl.when(full.is_between(_FIRST_YEAR, _LAST_YEAR)).then(parsed)


def _evident_order(readings: pl.DataFrame, sheet: pl.DataFrame, name: object) -> DateOrder:
    day, month = pl.col("day-first"), pl.col("month-first")
    only_day = readings.filter(day.is_not_null(), month.is_null())["date_text"]
    only_month = readings.filter(month.is_not_null(), day.is_null())["date_text"]
    either = readings.filter(day != month)["date_text"]

    def example(texts: pl.Series) -> str:
        row = sheet.filter(pl.col("date_text") == texts[0]).row(0, named=True)
        return f"{row['date_text']} (line {row['line']})"

    fix = " or ".join(setting("dates", each) for each in get_args(DateOrder))
    if len(only_day) and len(only_month):
        raise NetcordError(
            f"{name} has dates both day-first, as {example(only_day)}, and month-first, as "
            f"{example(only_month)}. Correct them, or choose with {fix}."
        )
    if len(either) and not len(only_day) and not len(only_month):
        raise NetcordError(
            f"{name}: {example(either)} could be day-first or month-first. Choose with {fix}."
        )
    return "month-first" if len(only_month) else "day-first"
