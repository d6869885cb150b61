"""Reading dates in any usual spelling, without guessing between day and month."""

from typing import Literal, get_args

import polars as pl

from netcord.data.frames import per_distinct
from netcord.errors import NetcordError
from netcord.messages import either
from netcord.wording import listed

DateOrder = Literal["day-first", "month-first", "year-first"]
TIME_OF_DAY = r"(t|,? +(at )?)\d{1,2}(:\d\d|h).*$"
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: ?[aApP][mM])?"
_IN_FIGURES = (
    r"(?:19|20)\d\d[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:19|20)\d\d"
    r"|\d\d?/\d\d?/\d\d|\d\d?\.\d\d?\.\d\d"
)
_IN_WORDS = r"(?:\d\d?(?:st|nd|rd|th|\.)?[ -]{month}[ -]|{month} \d\d?(?:st|nd|rd|th)?,? )\d{{4}}"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
A_WHOLE_DATE = "(?:{}|{})(?:,? {})?".format(
    _IN_FIGURES, _IN_WORDS.format(month=f"(?i:{'|'.join(_MONTHS)})[a-z]*\\.?"), _CLOCK
)
"""A day, month and year that can be told from other text in their cell, and perhaps a time."""
# How months begin in other languages of Europe, where not as in English.
_OTHER_MONTHS = {
    "jan": "ene|gen|jän|янв|sty|led|tammi|ocak",
    "feb": "f[eé]v|фев|lut|únor|helmi|şub",
    "mar": "m[äá]r|mrz|maa|mrt|мар|břez",
    "apr": "a[bv]r|ápr|апр|kwi|dub|huhti|nisan",
    "may": "ma[gij]|máj|mei|ма[йя]|květ|touko",
    "jun": "juin|jún|giu|июн|cze|červn|červen\\b|kesä|haz",
    "jul": "juil|júl|lug|июл|lipca|lipiec|červenc|heinä|tem",
    "aug": "ago|ao[uû]|авг|sierp|srpna|elo|ağu",
    "sep": "set|szep|сен|wrz|září|syys|eyl",
    "oct": "o[ktu]t|окт|paź|říj|loka|ekim",
    "nov": "ноя|listopad[au]\\b|marras|kas",
    "dec": "d[éi]c|de[sz]|дек|grud|prosince|joulu|aral",
}
_WEEKDAY = r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?"
# In any language, and though "mar." may be Tuesday or March.
_WEEKDAY_BEFORE_A_DATE = r"^[\p{L}-]+[.,]* +(\d\d?(\W+\p{L}+\W|\W+\d+[-/.]).*\d)"
_UNIX_TIME = r"^(?:/date\()?(1\d{9})(?:\d{3})?(?:\.\d+|\)/)?$"
_ONLY_FIGURES = r"^([0-9]{1,8}|[0-9]+[-/][0-9]+[-/][0-9]+)$"
_GAP = r"[-/., ]+"
_FIRST_YEAR, _LAST_YEAR = 1850, 2199
# A spreadsheet counts days from here; five digits cover 1927 to 2173.
_SERIAL_ZERO = pl.date(1899, 12, 30)
_TELLING_DAYS = 5  # Fewer may stand in order by chance.
_PIVOT = 68  # two-digit years from this one on are 19xx


def read_dates(
    sheet: pl.DataFrame, name: object, order: DateOrder | None, every: pl.Series | None = None
) -> pl.DataFrame:
    """Add `date` from the text in `date_text`: null where that is blank or not a date.

    `every` is the file's whole column of dates from top to bottom, which may settle their order.
    """

    def parse(distinct: pl.DataFrame) -> pl.DataFrame:
        readings = _readings(distinct)
        chosen = order or _evident_order(readings, sheet, name, every)
        return readings.select(date=pl.coalesce("plain", chosen))

    return per_distinct(sheet, ["date_text"], parse)


def are_dates(cells: list[str]) -> pl.Series:
    """Whether each text is a date, in any order. A count of days or seconds could be anything."""
    if not cells:
        return pl.Series(dtype=pl.Boolean)
    readings = _readings(pl.DataFrame({"date_text": cells}, {"date_text": pl.String}))
    is_date = pl.any_horizontal(pl.col(pl.Date).is_not_null())
    return readings.select(
        is_date & ~pl.col("date_text").str.contains(r"^(\d{5}\b|\d{10})")
    ).to_series()


def _readings(distinct: pl.DataFrame) -> pl.DataFrame:
    """Each text as a `plain` date if it has one meaning, else in each order."""
    cell = pl.col("cell")
    text = pl.col("date_text")
    is_plain = distinct.select(text.str.contains(_ONLY_FIGURES).all()).item()
    cleaned = distinct.with_columns(cell=text if is_plain else _cleaned(text))
    month = f"({'|'.join(_MONTHS)})[a-z]*"
    parts = cleaned.with_columns(
        iso=cell.str.extract_groups(rf"^(\d{{4}}){_GAP}(\d\d?){_GAP}(\d\d?)$"),
        packed=cell.str.extract_groups(r"^(\d{4})(\d\d)(\d\d)(?:\.0)?$"),
        day_name=cell.str.extract_groups(rf"^(\d\d?)[-/., ]*{month}[-/., ]*(\d{{4}}|\d\d)$"),
        name_day=cell.str.extract_groups(rf"^{month}[-/., ]*(\d\d?){_GAP}(\d{{4}}|\d\d)$"),
        year_name=cell.str.extract_groups(rf"^(\d{{4}}){_GAP}{month}{_GAP}(\d\d?)$"),
        numbers=cell.str.extract_groups(rf"^(\d\d?){_GAP}(\d\d?){_GAP}(\d{{4}}|\d\d)$"),
        unix=cell.str.extract(_UNIX_TIME).cast(pl.Int64, strict=False),
        serial=cell.str.extract(r"^(\d{5})(?:[.,]\d+)?$").cast(pl.Int32, strict=False),
    )
    return parts.select(
        "date_text",
        _date("numbers", "321").alias("day-first"),
        _date("numbers", "312").alias("month-first"),
        pl.when(cell.str.contains(rf"^\d\d{_GAP}\d\d{_GAP}\d\d$"))
        .then(_date("numbers", "123"))
        .alias("year-first"),
        plain=pl.coalesce(
            _date("iso", "123"),
            _date("packed", "123"),
            _date("day_name", "321", "%b"),
            _date("name_day", "312", "%b"),
            _date("year_name", "123", "%b"),
            _SERIAL_ZERO + pl.duration(days="serial"),
            pl.from_epoch("unix").dt.date(),
        ),
    )


def _cleaned(text: pl.Expr) -> pl.Expr:
    """A date alone, with any month in English."""
    english = (
        text.str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace(r" \d\d:\d\d\S*( \S+)? (\d{4})$", " $2")  # a time before the year
        .str.replace(rf"^{_CLOCK},? +", "")
        .str.replace_all(r"[_\\]", "-")
        .str.replace(TIME_OF_DAY, "")
        .str.replace(r"^((?:19|20)\d{6})[t ]?\d{4}(\d\d)?z?$", "$1")
        # Whatever stands beside a date in figures, such as a weekday or "7pm", is not needed.
        .str.replace(rf"^(?:.*?[^\d/.-])??({_IN_FIGURES})(?:[^\d/].*)?$", "$1")
        .str.replace(_WEEKDAY_BEFORE_A_DATE, "$1")
        .str.replace(r"^(.{4,}\d{4}|\d{4}.{4,}) (-|–|to) .*", "$1")  # the first of several days
        .str.replace(r"^(\d\d?) ?[-–] ?\d\d?(\.? \p{L}{3})", "$1$2")  # 14-20 April
        .str.replace(r"^(\p{L}+\.? \d\d?|\d\d? \p{L}+) ?[-–].*( \d{4})$", "$1$2")  # Apr 14-20
    )
    for name, others in _OTHER_MONTHS.items():
        english = english.str.replace(rf"\b({others})\p{{L}}*", name)
    return (
        english.str.replace_all("[‐–]|[年月년월] ?| del? |[ /]'", "-")
        .str.replace(r"[日일]|г\.?$", "")
        .str.replace(r"^(19|20)[,. '](\d{3})[,. '](\d{3})$", "$1$2$3")
        .str.replace(_WEEKDAY, "")
        .str.replace(r"(\d)(st|nd|rd|th|er|o)\b( of)?", "$1")
        .str.strip_chars(" .,'")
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


def _evident_order(
    readings: pl.DataFrame, sheet: pl.DataFrame, name: object, every: pl.Series | None
) -> DateOrder:
    """The one order in which all the dates make sense."""
    orders: list[DateOrder] = list(get_args(DateOrder))
    readings = readings.filter(pl.any_horizontal(pl.col(orders).is_not_null()))
    if readings.is_empty():
        return orders[0]

    def example(where: pl.Expr) -> str:
        cell = readings.filter(where)["date_text"][0]
        return f"{cell} (line {sheet.filter(date_text=cell)['line'][0]})"

    possible = [each for each in orders if not readings[each].has_nulls()]
    if not possible:
        day, month = pl.col("day-first").is_null(), pl.col("month-first").is_null()
        if not all(readings.select(a=(day & ~month).any(), b=(month & ~day).any()).row(0)):
            return max(orders, key=lambda each: readings[each].count())
        raise NetcordError(
            f"{name} has dates both day-first, as {example(month & ~day)}, and month-first, as "
            f"{example(day & ~month)}.",
            "Correct them, or choose with " + either("dates", orders[:2]) + ".",
        )
    # Taking days for years scatters a season over decades.
    years = {each: readings[each].dt.year().n_unique() for each in possible}
    possible = [each for each in possible if years[each] < 2 * min(years.values()) + 2]
    if possible[1:] and not readings["date_text"].str.contains("-").any():
        possible = [each for each in possible if each != "year-first"]  # It is written 26-04-14.
    if possible[1:] and every is not None:
        possible = _fitting_the_column(possible, every)
    differ = pl.min_horizontal(possible) != pl.max_horizontal(possible)
    if readings.select(differ.any()).item():
        raise NetcordError(
            f"{name}: {example(differ)} could be {listed(possible, 'or')}.",
            "Choose with " + either("dates", possible) + ".",
        )
    return possible[0]


def _fitting_the_column(orders: list[DateOrder], cells: pl.Series) -> list[DateOrder]:
    """The orders that read all of a column. Of those, any that alone makes it a season's diary."""
    texts = cells.unique(maintain_order=True).to_frame("date_text")
    days = _readings(texts).filter(pl.any_horizontal(pl.col(orders).is_not_null()))
    fitting = [each for each in orders if not days[each].has_nulls()]
    in_turn = [e for e in fitting if days[e].is_sorted() or days[e].is_sorted(descending=True)]
    if len(in_turn) == 1 and days[in_turn[0]].n_unique() >= _TELLING_DAYS:
        # Dates that were sorted as text are in turn too, but in the order that scatters them.
        spans = days.select(pl.col(fitting).max() - pl.col(fitting).min()).row(0, named=True)
        if spans[in_turn[0]] == min(spans.values()):
            return in_turn
    return fitting or orders
