"""How a league awards points, and how it orders those who have as many."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Annotated, NamedTuple

from netcord.errors import NetcordError, require_choice
from netcord.messages import setting
from netcord.options import Hint
from netcord.wording import listed

DEFAULT_POINTS = "2-1-0"
DEFAULT_TIEBREAKS = "head-to-head,sets,games"
Points = Annotated[
    str | Sequence[float] | Mapping[str, float],
    Hint(
        "For a win, a draw and a loss, as in 3-1-0; or for any of win, draw, loss, played, set, "
        "game, tie and drawn-tie, as in played=1,win=2,set=1. A walkover earns its loser nothing. "
        f"By default a club file's own rule, or else {DEFAULT_POINTS}.",
        placeholder="SCHEME",
    ),
]
Tiebreaks = Annotated[
    str | Iterable[str],
    Hint(
        "In order, any of head-to-head, wins, played, sets (won less lost), games (likewise), "
        "sets-won, games-won, sets-share and games-share. head-to-head, head-to-head-sets and "
        "head-to-head-games count only the matches between those level, if they have all met. "
        f"By default a club file's own rule, or else {DEFAULT_TIEBREAKS}.",
        placeholder="RULE,...",
    ),
]

# What can earn points, and the column that counts it.
_EARNERS = {
    **{"win": "won", "draw": "drawn", "loss": "lost_on_court", "played": "turned_up"},
    **{"set": "sets_won", "game": "games_won", "tie": "ties_won", "drawn-tie": "ties_drawn"},
}
_SCHEMES = {"wins": "1-0.5-0", "sets": "set=1", "games": "game=1"}
_MOST_POINTS = 1000
_HEAD_TO_HEAD = "head-to-head"
Record = Mapping[str, int]


def _lead(unit: str) -> Callable[[Record], float]:
    return lambda record: record[f"{unit}_won"] - record[f"{unit}_lost"]


def _share(unit: str) -> Callable[[Record], float]:
    return lambda record: (won := record[f"{unit}_won"]) and won / (won + record[f"{unit}_lost"])


AMONG_THE_LEVEL: dict[str, Callable[[Record], float]] = {
    _HEAD_TO_HEAD: lambda record: record["won"] - record["lost"],
    **{f"{_HEAD_TO_HEAD}-{unit}": _lead(unit) for unit in ("sets", "games")},
}
"""The tie-breaks that count only the matches between those who are level."""
TIEBREAKS: dict[str, Callable[[Record], float]] = {
    **AMONG_THE_LEVEL,
    "wins": itemgetter("won"),
    "played": itemgetter("turned_up"),
    **{unit: _lead(unit) for unit in ("sets", "games")},
    **{f"{unit}-won": itemgetter(f"{unit}_won") for unit in ("sets", "games")},
    **{f"{unit}-share": _share(unit) for unit in ("sets", "games")},
}


class TableRules(NamedTuple):
    scheme: Mapping[str, float]
    tiebreaks: Sequence[str]


def as_points(points: Points) -> dict[str, float]:
    """Points for each thing that earns them, from "3-1-0", "win=3,set=1", a name or a mapping."""
    pairs: Iterable[tuple[object, object]]
    if isinstance(points, Mapping):
        pairs = points.items()
    else:
        text = "-".join(map(str, points)) if isinstance(points, list | tuple) else str(points)
        text = _SCHEMES.get(text := text.strip().lower(), text)
        if found := re.fullmatch(r"([\d.]+) *[-,/] *([\d.]+) *[-,/] *([\d.]+)", text):
            pairs = zip(("win", "draw", "loss"), found.groups(), strict=True)
        else:
            pairs = [
                (name.strip(), value)
                for name, _, value in (part.partition("=") for part in text.split(","))
            ]
    try:
        scheme = {str(name).replace("_", "-"): float(str(value)) for name, value in pairs}
    except ValueError:
        scheme = {}
    if not scheme or not all(
        name in _EARNERS and abs(value) <= _MOST_POINTS for name, value in scheme.items()
    ):
        raise NetcordError(
            f"{points!r} is not a scheme of points.",
            "Give those for a win, a draw and a loss, as in "
            + setting("points", "3-1-0")
            + f", or for any of {listed(list(_EARNERS))}, as in played=1,win=2,set=1.",
        )
    return scheme


def points_earned(scheme: Mapping[str, float], record: Record) -> float:
    """A whole number, if every award is one."""
    total = sum(value * record[_EARNERS[name]] for name, value in scheme.items())
    whole = all(float(value).is_integer() for value in scheme.values())
    return int(total) if whole else round(total, 6)


def rules_in_words(points: Points, tiebreaks: Tiebreaks) -> str:
    """The note under a table."""
    awards = listed([f"{name} {value:g}" for name, value in as_points(points).items()])
    if not (rules := as_tiebreaks(tiebreaks)):
        return f"Points: {awards}."
    return f"Points: {awards}. Those level on points are ordered by {', then '.join(rules)}."


def as_tiebreaks(tiebreaks: Tiebreaks) -> list[str]:
    """The rules in order, from a list or from text such as "head-to-head,games"."""
    is_list = isinstance(tiebreaks, Iterable) and not isinstance(tiebreaks, str)
    words = tiebreaks if is_list else str(tiebreaks).split(",")
    rules = [re.sub("[ _]", "-", str(word).strip().lower()) for word in words]
    rules = [_HEAD_TO_HEAD if rule == "h2h" else rule for rule in rules if rule not in ("", "none")]
    for rule in rules:
        require_choice("tiebreaks", rule, TIEBREAKS)
    return rules
