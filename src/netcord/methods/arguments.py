"""Checks on the numbers that a caller sets."""

import math
from numbers import Integral

from netcord.errors import NetcordError
from netcord.wording import setting


def require_whole(argument: str, value: object, least: int, most: float = math.inf) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        bounds = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
        raise NetcordError(f"{setting(argument)} must be a whole number, {bounds}, not {value!r}.")
