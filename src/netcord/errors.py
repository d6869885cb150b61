"""The errors that netcord raises on purpose."""

import sys
from numbers import Integral, Real
from typing import cast

from netcord.wording import setting


class NetcordError(ValueError):
    """Input or settings that cannot be used. The message names the cause and, if any, the fix."""


class ConvergenceError(NetcordError):
    """A fit stopped before it reached its tolerance."""


def require_whole(argument: str, value: object, least: int, most: int | None = None) -> None:
    """Refuse a setting that is not a whole number within its limits."""
    _require_within(argument, value, least, most, whole=True)


def require_number(argument: str, value: object, least: float, most: float | None = None) -> None:
    """Refuse a setting that is not a finite number within its limits."""
    _require_within(argument, value, least, most, whole=False)


def _require_within(
    argument: str, value: object, least: float, most: float | None, *, whole: bool
) -> None:
    number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if number and least <= cast(float, value) <= (sys.float_info.max if most is None else most):
        return
    limits = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    raise NetcordError(
        f"{setting(argument)} must be a {'whole ' * whole}number {limits}, "
        f"not {value if number else repr(value)}."
    )
