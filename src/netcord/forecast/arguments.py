"""Checks on arguments that the forecasts share."""

import os
from contextlib import suppress
from pathlib import Path

from netcord.errors import NetcordError


def as_best_of(value: object) -> int:
    """3 or 5, from a number or from text such as '5' or 'Bo5'."""
    text = str(value).lower().replace(" ", "").removeprefix("bestof").removeprefix("bo")
    with suppress(ValueError):
        if (sets := float(text.replace(",", "."))) in (3, 5):
            return int(sets)
    raise NetcordError(f"A match is best of 3 or best of 5, not {value!r}.")


def files_among(*arguments: object) -> tuple[Path, ...]:
    """The arguments that name files, which a result must not be saved over."""
    return tuple(Path(each) for each in arguments if isinstance(each, str | os.PathLike))
