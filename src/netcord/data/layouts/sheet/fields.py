"""The fields by which a user says what a column holds, and by which `check` says it back."""

import re
from collections.abc import Mapping

from netcord.data.layouts.sheet.headers import Meaning, meaning_of
from netcord.data.sheets import plain_header
from netcord.errors import NetcordError

SIDE_NAMES = ("winner", "loser", "player1", "player2")
SEAT_FACTS = ("id", "rank", "points", "rating", "age", "nation")
SIDE_FACTS = ("team", "odds")
PLACES = ("first", "second")
SET_NUMBERS = range(1, 6)

_MAIN = (
    *SIDE_NAMES,
    *("result", "player1_won", "player2_won", "score", "games_first", "games_second", "tiebreak"),
    *("date", "time", "event", "division", "round", "surface", "indoor", "best_of", "minutes"),
    *("format", "kind", "note", "partner"),
)
_FIELDS = (
    *_MAIN,
    *(f"{side}_{fact}" for side in SIDE_NAMES for fact in ("partner", *SEAT_FACTS, *SIDE_FACTS)),
    *(f"{side}_partner_{fact}" for side in SIDE_NAMES for fact in SEAT_FACTS),
    *(f"set{number}{part}" for number in SET_NUMBERS for part in ("", "_first", "_second")),
    *("sets_first", "sets_second"),
)


def check_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's map of fields to headers, with each field as it is known here."""
    known = {plain_header(field): field for field in _FIELDS}
    for field in columns:
        if plain_header(str(field)) not in known:
            raise NetcordError(
                f"{field!r} is not a field: choose from {', '.join(_MAIN)}, set1 to set5, or a "
                f"side's partner, {', '.join(SEAT_FACTS + SIDE_FACTS)}, as in winner_partner."
            )
    return {known[plain_header(field)]: str(name or "").strip() for field, name in columns.items()}


def field_meaning(field: str) -> Meaning:
    """A field is read as the plainest header for it would be."""
    header = field.replace("_first", " player 1").replace("_second", " player 2")
    return meaning_of(re.sub(r"player([12])_team", r"club \1", header))


def given_fields(names: list[str], columns: Mapping[str, str]) -> dict[int, str]:
    """The field that the user has given to each of some columns, by its place among `names`."""
    given: dict[int, str] = {}
    for field, wanted in columns.items():
        exact = [at for at, name in enumerate(names) if name == wanted != ""]
        plain = plain_header(wanted)
        loose = [at for at, name in enumerate(names) if plain_header(name) == plain != ""]
        worded = [at for at, name in enumerate(names) if winning_word(field, wanted, name)]
        if free := [at for at in (*exact, *(worded or loose)) if at not in given]:
            given[free[0]] = field
    return given


def winning_word(field: str, wanted: str, header: str) -> str | None:
    """The word for a win that follows a header, as in player1_won=Tulos:voitto."""
    start = f"{header}:".lower()
    has_word = field.endswith("_won") and wanted.lower().startswith(start)
    return wanted[len(start) :].strip().lower() if has_word else None
