"""Days and seasons as people give them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from itertools import islice

import numpy as np

from netcord.errors import NetcordError

DateLike = date | str | np.datetime64
Seasons = int | str | Iterable[int | str]
_YEARS = range(1800, 2200)


def as_date(value: DateLike) -> date:
    """A date from a date, a datetime or ISO text."""
    day: object = (
        value.astype("datetime64[D]").item() if isinstance(value, np.datetime64) else value
    )
    # pandas' missing time passes for a datetime, but does not equal itself.
    if isinstance(day, date) and day == day:
        return day.date() if isinstance(day, datetime) else day
    with suppress(ValueError):
        return date.fromisoformat(str(day).strip())
    raise NetcordError(f"{value!r} is not a date: write it as 2023-11-19.")


def as_seasons(seasons: Seasons) -> list[int]:
    """The years meant by 2023, "2019-2023", "2019,2021" or a collection of those, in order."""
    items = seasons.tolist() if isinstance(seasons, np.ndarray) else seasons
    if isinstance(items, str) or not isinstance(items, Iterable):
        items = [items]
    spans = [_span(part) for item in islice(items, 10_000) for part in str(item).split(",")]
    if not spans or not all(span and span[0] in _YEARS and span[-1] in _YEARS for span in spans):
        raise NetcordError(f"{seasons!r:.80} names no seasons: write them as 2023 or 2019-2023.")
    return sorted({year for span in spans for year in span})


def as_season(season: int | str) -> int:
    """The one year meant."""
    years = as_seasons(season)
    if len(years) > 1:
        raise NetcordError(f"{season!r} names several seasons, where one is needed, as in 2023.")
    return years[0]


def name_seasons(years: list[int]) -> str:
    """[1984, 2021, 2022, 2023] as '1984, 2021–2023'."""
    starts = [year for year in years if year - 1 not in years]
    ends = [year for year in years if year + 1 not in years]
    return ", ".join(f"{a}" if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True))


def _span(text: str) -> range:
    # pandas holds whole numbers as floats once one is missing.
    found = re.fullmatch(r"\s*(\d{4})(?:\.0|\s*(?:[-–:]|\.\.)\s*(\d{4}))?\s*", text)
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
