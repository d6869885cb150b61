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
    found = re.fullmatch(r"\s*(\d{4})(?:\s*(?:[-–:]|\.\.)\s*(\d{4}))?\s*", text)
    years = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not years:
        raise NetcordError(f"{text!r} names no seasons: write them as 2023 or 2019-2023.")
    return years
