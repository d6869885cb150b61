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


def trait_words(trait: str, value: float) -> str:
    """What to say of a trait that is above (positive) or below the average."""
    return TRAIT_WORDS[trait].high if value > 0 else TRAIT_WORDS[trait].low


def marked_traits(values: Iterable[float], most: int = 3) -> list[str]:
    """Words for the strongest of a player's `TRAITS`, if half a standard deviation or more."""
    strongest = sorted(zip(TRAITS, values, strict=True), key=lambda pair: -abs(pair[1]))
    return [trait_words(trait, value) for trait, value in strongest[:most] if abs(value) >= 0.5]
