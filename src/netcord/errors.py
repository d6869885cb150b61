"""The errors that netcord raises on purpose."""

from numbers import Integral

from netcord.wording import setting


class NetcordError(ValueError):
    """Input or settings that cannot be used. The message names the cause and, if any, the fix."""


class ConvergenceError(NetcordError):
    """A fit stopped before it reached its tolerance."""


def require_whole(argument: str, value: object, least: int, most: int | None = None) -> None:
    """Refuse a setting that is not a whole number within its limits."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or int(str(value)) < least or (most is not None and int(str(value)) > most):
        limits = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise NetcordError(f"{setting(argument)} must be a whole number {limits}, not {value!r}.")
