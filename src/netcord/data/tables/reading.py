"""A reading: which column of a table holds what. It is written just as the `columns` setting is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from netcord.data.sheets import plain_header
from netcord.errors import NetcordError
from netcord.matches.schema import SERVE_STATISTICS

Fields = dict[str, str]
STATED, NEUTRAL = ("winner", "loser"), ("player1", "player2")
PLACES = ("first", "second")
SET_NUMBERS = range(1, 6)
SEAT_FACTS = ("id", "rank", "points", "rating", "age", "nation")
SIDE_FACTS = ("team", "odds", *SERVE_STATISTICS)

_SIDES = (*STATED, *NEUTRAL)
_SCORE_PARTS = (*(f"set{number}" for number in SET_NUMBERS), "tiebreak")
ROW_FIELDS = ("header", "rows_per_match", "set_number")
PLAYER_FIELDS = (*_SIDES, *(f"{side}_partner" for side in _SIDES), "partner", "players", "log_of")
SCORE_FIELDS = (
    *("score", "score_second", "games_first", "games_second"),
    *(part + place for part in _SCORE_PARTS for place in ("", "_first", "_second")),
)
TALLY_FIELDS = ("sets", "sets_first", "sets_second")
VERDICT_FIELDS = ("result", "loser_named", "player1_won", "player2_won", "pick", *TALLY_FIELDS)
REMARK_FIELDS = ("note", "retired", "drawn", *(f"{part}_winner" for part in _SCORE_PARTS))
DECISIVE_FIELDS = (
    *ROW_FIELDS,
    *PLAYER_FIELDS,
    *SCORE_FIELDS,
    *VERDICT_FIELDS,
    "tiebreak_winner",
    "retired",
)
MATCH_FIELDS = (
    *("date", "time", "year", "month", "day", "season", "week", "occasion", "event", "division"),
    *("round", "surface", "indoor", "best_of", "minutes", "format", "kind", "tour", "level"),
    "unit",
)
FIELDS = (
    *(*ROW_FIELDS, *PLAYER_FIELDS, *SCORE_FIELDS, "score_from", *VERDICT_FIELDS, *REMARK_FIELDS),
    *MATCH_FIELDS,
    *(f"{side}_{fact}" for side in _SIDES for fact in (*SEAT_FACTS, *SIDE_FACTS)),
    *(f"{side}_partner_{fact}" for side in _SIDES for fact in SEAT_FACTS),
    "others",
)
# These fields take a value, where the rest take a header: its pattern, and that in words.
VALUE_FIELDS = {
    "header": (r"\d{1,9}", "the header's line number, or 0 if there is no header"),
    "rows_per_match": ("[12]", "1 or 2"),
    "score_from": ("first|second|winner", "first, second or winner"),
    "log_of": (".+", "a name"),
    "others": ("", "no value"),
}


@dataclass(frozen=True)
class Reading:
    """Where a table's matches are, who played, which cells are the score, and what says who won.

    `fields` maps a field to a header, or to several joined by "+". An absent field is not read.
    """

    fields: Mapping[str, str]

    def __getitem__(self, field: str) -> str:
        return self.fields.get(field, "")

    def __or__(self, fields: Mapping[str, str]) -> "Reading":
        return Reading({**self.fields, **fields})

    def only(self, *fields: str) -> Fields:
        return {field: self[field] for field in fields if self[field]}

    @property
    def players(self) -> Fields:
        return self.only(*PLAYER_FIELDS)

    @property
    def score(self) -> Fields:
        return self.only(*SCORE_FIELDS)

    @property
    def verdicts(self) -> Fields:
        """The fields that say who won, where the order of the sides does not."""
        return self.only(*VERDICT_FIELDS)

    @property
    def names_winner(self) -> bool:
        """Whether the first side is always the winner."""
        return bool(self["winner"])

    @property
    def has_partners(self) -> bool:
        return any(self[f"{side}_partner"] for side in self.sides)

    @property
    def sides(self) -> tuple[str, str]:
        return STATED if self.names_winner else NEUTRAL

    def as_columns(self) -> Fields:
        """The setting that gives exactly this reading. `others` stops anything being guessed."""
        # Level scores may be read as draws with no column, unless `drawn` is unset.
        unset = {"drawn": ""} if "drawn" in self.fields else {}
        return unset | self.only(*FIELDS) | {"others": ""}


def check_columns(columns: Mapping[str, str]) -> Fields:
    """The user's setting, with each field spelled as it is here."""
    known = {plain_header(field): field for field in FIELDS}
    checked = {}
    for name, value in columns.items():
        if (field := known.get(plain_header(str(name)))) is None:
            raise NetcordError(
                f"{name!r} is not a field. The usual ones are winner, loser, player1, player2, "
                "result, score, set1 to set5, date and event; docs/inputs.md lists them all."
            )
        checked[field] = text = "" if value is None else str(value).strip()
        pattern, wanted = VALUE_FIELDS.get(field, ("(?s).*", ""))
        if text and not re.fullmatch(pattern, text):
            raise NetcordError(f"The field {field} takes {wanted}, not {text!r}.")
    return checked
