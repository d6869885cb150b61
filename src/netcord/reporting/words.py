"""Numbers, dates and codes as a reader would say them."""

from collections.abc import Sequence
from datetime import date

ROUND_WORDS = {
    **{f"Q{number}": f"qualifying round {number}" for number in range(1, 5)},
    **{f"R{size}": f"round of {size}" for size in (256, 128, 64, 32, 16)},
    "ER": "early rounds",
    "RR": "round robin",
    "QF": "quarter-final",
    "SF": "semi-final",
    "BR": "bronze match",
    "F": "final",
}


def day(value: date, *, year: bool = True) -> str:
    return f"{value.day} {value:%B}" + (f" {value.year}" if year else "")


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def ordinal(number: int) -> str:
    teen = number % 100 in (11, 12, 13)
    return f"{number:,}" + ("th" if teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th"))


def listed(items: Sequence[str]) -> str:
    """'A, B and C'."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
