"""Checks on arguments that the forecasts share."""

import os
from pathlib import Path

from netcord.errors import NetcordError


def as_best_of(value: object) -> int:
    """3 or 5, from a number or from text such as '5' or 'Bo5'."""
    text = str(value).lower().replace(" ", "").removeprefix("bestof").removeprefix("bo")
    sets = text.replace(",", ".").removesuffix(".00").removesuffix(".0")
    if sets not in ("3", "5"):
        raise NetcordError(f"A match is best of 3 or best of 5, not {value!r}.")
    return int(sets)


def files_among(*arguments: object) -> tuple[Path, ...]:
    """The arguments that name files, which a result must not be saved over."""
    return tuple(Path(each) for each in arguments if isinstance(each, str | os.PathLike))
