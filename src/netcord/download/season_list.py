"""Seasons as people give them: 2023, "2019-2023", "2019,2021" or any collection of years."""

import re
from collections.abc import Iterable
from itertools import islice
from numbers import Integral

from netcord.errors import NetcordError

Seasons = int | str | Iterable[int]
_YEARS = range(1800, 2200)


def as_seasons(seasons: Seasons) -> list[int]:
    """The years meant, in order."""
    if isinstance(seasons, str):
        years = [year for part in seasons.split(",") for year in _span(part)]
    else:
        years = list(islice(seasons, 10_000)) if isinstance(seasons, Iterable) else [seasons]
    if not years or not all(isinstance(year, Integral) and year in _YEARS for year in years):
        raise NetcordError(f"{seasons!r} names no seasons: write them as 2023 or 2019-2023.")
    return sorted({int(year) for year in years})


def name_seasons(years: list[int]) -> str:
    """Sorted years as '2019–2023' or, with a gap, '1984, 2023'."""
    unbroken = 1 < len(years) == years[-1] - years[0] + 1
    return f"{years[0]}–{years[-1]}" if unbroken else ", ".join(map(str, years))


def _span(text: str) -> range:
    found = re.fullmatch(r"\s*(\d{4})(?:\s*(?:[-–:]|\.\.)\s*(\d{4}))?\s*", text)
    years = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not years:
        raise NetcordError(f"{text!r} names no seasons: write them as 2023 or 2019-2023.")
    return years
