"""Which column of a club's sheet holds what."""

import re
from collections.abc import Mapping, Sequence

from netcord.data.sheets import plain_header
from netcord.errors import NetcordError

_ORDINALS = ("1st|first", "2nd|second", "3rd|third", "4th|fourth", "5th|fifth")
_SET_HEADERS = [rf"(set|s){n}|({words})set" for n, words in enumerate(_ORDINALS, 1)]
_FIRST, _SECOND = "w|winner|p1|player1|a|playera|home", "l|loser|p2|player2|b|playerb|away|visitor"
# Each field's usual headers, the likeliest first, without case, spaces or punctuation.
_HEADERS = {
    "winner": ("winners?(name)?|winningplayer", "wonby|whowon|victor", "won|w"),
    "loser": ("loo?sers?(name)?|losingplayer", "runnerup|defeated|beaten", "lost|l"),
    "player1": (
        "(player|p|name)(1|a|one)(name)?",
        "home(player(one)?)?|challenger",
        "player(name)?|(your)?name",
    ),
    "player2": (
        "(player|p|name)(2|b|two)(name)?",
        "(away|visitor)(player(one)?)?|challenged|defender",
        "opponent",
    ),
    "score": ("(match|final|full|set)?scores?(line)?", "(match|final)?results?", "sets"),
    "date": (
        "date",
        "(match|game|play|tourney|event)date|date(played|ofmatch|time)",
        "played(on)?",
        "timestamp",
    ),
    "event": (
        "(event|tournament|tourney|competition)(name)?",
        "league|ladder|draw|season",
    ),
    "division": ("division|box|group",),
    **{
        f"player{n}_{field}": (f"({side}){words}",)
        for n, side in ((1, "home"), (2, "away|visitor"))
        for field, words in {
            "partner_name": "playertwo",
            "rating": "playeronerating",
            "partner_rating": "playertworating",
            "team": "team",
        }.items()
    },
    "surface": ("(court)?surface", "court(type)?"),
    "round": ("round|rd|stage", "week|matchday|leg", "month|period|session|season|year"),
    "indoor": ("indoors?(outdoors?)?",),
    "best_of": ("bestof",),
    "kind": ("(match)?type|format|discipline|category|singles(or)?doubles",),
    "partner": (".*partner.*",),
    "winner_id": ("winnerid",),
    "loser_id": ("loserid",),
    "player1_id": ("(player|p)(1|a)id|playerid",),
    "player2_id": ("(player|p)(2|b)id|opponentid",),
    "note": ("status|outcome", "comments?|notes?|remarks?"),
    **{f"set{n}": (f"({header})(score)?",) for n, header in enumerate(_SET_HEADERS, 1)},
    "tiebreak": ("(match|super|champions?|championship)(tiebreak(er)?|tb)|[msc]tb",),
    **{
        f"set{n}_{place}": (f"({side})({header}|{n})|({header})({side})",)
        for n, header in enumerate(_SET_HEADERS, 1)
        for place, side in (("first", _FIRST), ("second", _SECOND))
    },
    **{
        f"games_{place}": (f"({side})s?(games|score)|(games|score)({side}|{n})",)
        for n, place, side in ((1, "first", _FIRST), (2, "second", _SECOND))
    },
}
_EXAMPLE = "--columns winner=HEADER,loser=HEADER,score=HEADER"


def check_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's map of fields to headers, with each field as it is known here."""
    known = {plain_header(field): field for field in _HEADERS}
    for field in columns:
        if plain_header(field) not in known:
            fields = ", ".join(name for name in _HEADERS if not name.startswith("set"))
            raise NetcordError(f"{field!r} is not a field: choose from {fields}, set1 to set5.")
    return {known[plain_header(field)]: str(header) for field, header in columns.items()}


def find_fields(headers: Sequence[str], columns: Mapping[str, str]) -> dict[str, str]:
    """Each field's header. A field that `columns` maps to nothing is not looked for."""
    free = {header: plain_header(header) for header in headers if header}
    fields = {}
    for field, wanted in columns.items():
        exact = [header for header in free if header == wanted.strip()]
        loose = [header for header, plain in free.items() if plain == plain_header(wanted) != ""]
        if exact or loose:
            fields[field] = (exact or loose)[0]
            del free[fields[field]]
    for field, patterns in _HEADERS.items():
        if field in fields or columns.get(field) == "":
            continue
        found = (h for pattern in patterns for h in free if re.fullmatch(pattern, free[h]))
        if (header := next(found, None)) is not None:
            fields[field] = header
            del free[header]
    return fields


def lacking(fields: Mapping[str, str]) -> list[str]:
    """The fields without which a sheet cannot be read."""
    missing = []
    if not {"player1", "player2"} <= set(fields):
        two_players = {"player1", "player2"} & set(fields) and "loser" not in fields
        names = ("player1", "player2") if two_players else ("winner", "loser")
        missing += [name for name in names if name not in fields]
    scores = ({"score"}, {"set1"}, {"set1_first", "set1_second"}, {"games_first", "games_second"})
    if not any(score <= set(fields) for score in scores):
        missing.append("score")
    return missing


def explain_lack(name: str, headers: Sequence[str], fields: Mapping[str, str]) -> NetcordError:
    shown = ", ".join(header[:30] for header in headers[:12]) + (", …" if headers[12:] else "")
    return NetcordError(
        f"{name} has no column for: {', '.join(lacking(fields))}. Its headers are: {shown}. "
        "A sheet needs a row a match (not a grid), under headers for a winner and a loser (or "
        f"player1 and player2) and a score; name others with {_EXAMPLE}."
    )
