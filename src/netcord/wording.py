"""Numbers, dates, chances and settings as a reader would say them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from typing import Any

_OPTION_NAMES = {"start": "from", "end": "to"}
_on_command_line = ContextVar("on_command_line", default=False)


@contextmanager
def for_command_line() -> Iterator[None]:
    """Have messages name options and commands, not Python's arguments and calls."""
    token = _on_command_line.set(True)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def as_typed(*, python: str, shell: str) -> str:
    """Whichever of the two this user would type."""
    return shell if _on_command_line.get() else python


def setting(argument: str, value: object = None) -> str:
    """A setting as this user gives it: `dummy_games=1` in Python, or `--dummy-games 1`."""
    if not _on_command_line.get():
        if argument == "doubles":  # An option of every command, and an argument of no call.
            return "`matches.doubles()`"
        return f"`{argument}`" if value is None else f"{argument}={value!r}"
    option = "--" + _OPTION_NAMES.get(argument, argument).replace("_", "-")
    if value is None or value is True:
        return option
    text = ",".join(map("=".join, value.items())) if isinstance(value, dict) else str(value)
    return f'{option} "{text}"' if " " in text else f"{option} {text}"


def call(name: str) -> str:
    """A command as this user runs it: `netcord.check` in Python, `netcord check` in a shell."""
    return as_typed(python=f"`netcord.{name}`", shell=f"`netcord {name}`")


def chance(probability: float) -> str:
    """A probability in words that never claim certainty."""
    if 0.001 <= probability <= 0.999:
        return f"{probability:.1%}"
    return "over 99.9%" if probability > 0.5 else "under 0.1%"


def formatted(value: Any, spec: str) -> str:
    """`format`, with one more spec: "chance", in which only what is settled is 0% or 100%."""
    if spec != "chance":
        return format(value, spec)
    return f"{abs(value):.0%}" if round(value, 14) in (0, 1) else chance(value)


def day(value: date, *, year: bool = True) -> str:
    return f"{value.day} {value:%B}" + (f" {value.year}" if year else "")


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def ordinal(number: int) -> str:
    teen = number % 100 in (11, 12, 13)
    return f"{number:,}" + ("th" if teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th"))


def listed(items: Sequence[str], joint: str = "and", *, most: int | None = None) -> str:
    """'A, B and C', or 'A, B and 5 more' if there are over `most`."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
