"""The fields of a reading in plain words, for someone who chooses one from a menu."""

import re

from netcord.data.tables.reading import SET_NUMBERS
from netcord.wording import in_words

USUAL_FIELDS = {
    "Who played": {
        "winner": "Winner",
        "loser": "Loser",
        "player1": "First player or pair",
        "player2": "Second player or pair",
        "players": "Both sides in one cell",
        "winner_partner": "Winner’s partner",
        "loser_partner": "Loser’s partner",
        "player1_partner": "First player’s partner",
        "player2_partner": "Second player’s partner",
        "player1_team": "First side’s team",
        "player2_team": "Second side’s team",
    },
    "The result": {
        "score": "Score",
        "result": "Who won",
        "games_first": "Games of the first side",
        "games_second": "Games of the second side",
        "sets": "Sets won, as in 2-1",
        "sets_first": "Sets of the first side",
        "sets_second": "Sets of the second side",
        "tiebreak": "Match tiebreak",
        "retired": "Retirement",
        "note": "Note on the result",
    },
    "When and where": {
        field: in_words(field)
        for field in ("date", "season", "week", "event", "division", "round", "surface", "format")
    },
    "Set by set": {
        f"set{number}{place}": f"Set {number}{words}"
        for number in SET_NUMBERS
        for place, words in (("", ""), ("_first", ", first side"), ("_second", ", second side"))
    },
}


_RARER_FIELDS = {
    "score_second": "Score from the second side",
    "loser_named": "Who lost",
    "player1_won": "Whether the first side won",
    "player2_won": "Whether the second side won",
    "pick": "Player who was bet on",
    "tiebreak_first": "Match tiebreak, first side",
    "tiebreak_second": "Match tiebreak, second side",
    "tiebreak_winner": "Who won the match tiebreak",
    "drawn": "Whether it was a draw",
    "occasion": "Tells a rematch from a repeat",
    "kind": "Kind of match",
    "unit": "What the score counts",
}
_SEATS = {"player1": "first player’s", "player2": "second player’s", "_partner": "_partner’s"}


def field_in_words(field: str) -> str:
    for group in (*USUAL_FIELDS.values(), _RARER_FIELDS):
        if field in group:
            return group[field]
    field = re.sub(r"^set(\d)", r"set \1", field)
    for seat, words in _SEATS.items():
        field = field.replace(seat, words)
    return in_words(field)
