"""A guess at part of a reading, with the points that headers and cells give it.

Points are roughly bits of evidence: one more point makes a guess twice as likely.
"""

from collections.abc import Iterable
from typing import NamedTuple

from netcord.data.tables.reading import Fields

CLOSE = 3
"""A rival within this many points of the best reading is asked about."""
WORTH_TRYING = 8
SURE = 6
"""The most that cells alone can earn. A plain header earns more."""


class Doubt(NamedTuple):
    text: str
    stops: bool = False
    """Whether the reading is used only if the user asks for it."""


class Guess(NamedTuple):
    fields: Fields
    points: float = 0
    doubts: tuple[Doubt, ...] = ()
    is_sure: bool = False
    """Whether the guess would stand even if the rest of the table gave it no support."""


def best_few(guesses: Iterable[Guess], most: int) -> list[Guess]:
    """The best guesses, each once, without those that are far behind."""
    distinct: dict[frozenset[tuple[str, str]], Guess] = {}
    for guess in sorted(guesses, key=lambda each: -each.points):
        distinct.setdefault(frozenset(guess.fields.items()), guess)
    ranked = list(distinct.values())[:most]
    return [each for each in ranked if each.points > ranked[0].points - WORTH_TRYING]
