"""The traits, and what to call them."""

from collections.abc import Iterable
from typing import NamedTuple


class Wording(NamedTuple):
    label: str
    high: str
    """What to say of a player with much of the trait."""
    low: str


TRAIT_WORDS = {
    "first_serve": Wording("First-serve points won", "big serve", "modest serve"),
    "aces": Wording("Aces", "many aces", "few aces"),
    "first_serves_in": Wording("First serves in", "steady first serve", "erratic first serve"),
    "second_serve": Wording("Second-serve points won", "solid second serve", "frail second serve"),
    "double_faults": Wording("Double faults", "many double faults", "few double faults"),
    "returning": Wording("Return points won", "strong return", "weak return"),
    "aced": Wording("Aces conceded", "often aced", "hard to ace"),
}
TRAITS = tuple(TRAIT_WORDS)
ALL_ROUND = "all-round"
"""A style with no marked trait."""


def marked_traits(values: Iterable[float], most: int = 3) -> list[str]:
    """Words for the strongest of a player's `TRAITS`, if half a standard deviation or more."""
    pairs = sorted(zip(TRAIT_WORDS.values(), values, strict=True), key=lambda pair: -abs(pair[1]))
    marked = [(words, value) for words, value in pairs[:most] if abs(value) >= 0.5]
    return [words.high if value > 0 else words.low for words, value in marked]
