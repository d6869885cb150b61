"""Naming the players of JSON whose matches give only their ids in a list of players."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

Row = dict[str, str | None]
_A_ROSTER = re.compile(
    r"(?i)players|members|participants|people|users|roster|competitors|entrants|athletes"
    r"|entries|registrations|jugadores|jogadores|giocatori|joueurs|spieler|spelers"
)
_AN_ID = re.compile(r"\S*\d\S*")
_PAIRS = re.compile(r"(?i)teams|pairs|parejas|duplas|coppie")
_A_NAME = re.compile(r"(?i)(full|display|player|user)?_?name|nombre|nome?|naam")
_PART_OF_A_NAME = re.compile(r"(?i)(first|last)_?name")
A_PLAYER = re.compile(
    r"(?i)player|opponent|partner|home|away|challenger|defender|team|^p_?\d"
    r"|jugador|jogador|pareja|pair|side|^[ab]\d?$"
)
_A_VERDICT = re.compile(r"(?i)winner|loser")
_A_NUMBER = re.compile(r"(?i)score|set|game|point|rank|seed|elo|rating")


def names_by_id(listed: Iterable[tuple[str, str, Any]], root: Any) -> dict[str, str]:
    """`listed` has each record with the name of its list, and its key in that list if it has one.

    The file's `root` may also give a bare name under each id. A pair goes by its two players.
    """
    people: dict[str, str] = {}
    teams: dict[str, Any] = {}
    for title, own in root.items() if isinstance(root, dict) else ():
        if _A_ROSTER.fullmatch(title) and isinstance(own, dict):
            # Names as keys, with a rating or a club under each, are no ids.
            bare = ((id_, name) for id_, name in own.items() if isinstance(name, str))
            people |= {id_: name for id_, name in bare if _AN_ID.fullmatch(id_)}
    for title, key, record in listed:
        if isinstance(record, dict) and isinstance(id_ := record.get("id", key), str) and id_:
            if _A_ROSTER.fullmatch(title) and (name := _name(record)):
                people[id_] = name
            elif _PAIRS.fullmatch(title):
                teams[id_] = record
    uses = Counter(people.values())
    people = {id_: f"{name} #{id_}" if uses[name] > 1 else name for id_, name in people.items()}
    pairs = {id_: _pair(record, people) or _name(record) for id_, record in teams.items()}
    # Where a number is both a player's and a pair's, nothing says which of them a match means.
    return people | ({} if people.keys() & pairs else {k: v for k, v in pairs.items() if v})


def _name(record: Mapping[str, Any]) -> str:
    texts = {key: item for key, item in record.items() if isinstance(item, str)}
    whole = (item for key, item in texts.items() if _A_NAME.fullmatch(key))
    return next(whole, " ".join(texts[k] for k in sorted(texts) if _PART_OF_A_NAME.fullmatch(k)))


def _pair(team: Mapping[str, Any], people: Mapping[str, str]) -> str:
    fields = [item for key, item in team.items() if re.search("(?i)player|jugador|member", key)]
    players = fields[0] if len(fields) == 1 and isinstance(fields[0], list) else fields
    names = [_name(e) if isinstance(e, dict) else people.get(str(e), str(e)) for e in players]
    return " / ".join(names) if len(names) == 2 and all(names) else ""


def with_names(rows: list[Row], names: Mapping[str, str]) -> list[Row]:
    """The rows with names for ids, in the fields that hold nothing but players' ids."""
    headers = {header for row in rows for header in row if not _A_NUMBER.search(header)}
    ids = [h for h in headers if all(row[h] in names for row in rows if row.get(h))]
    verdicts = [header for header in ids if _A_VERDICT.search(header)]
    players = [header for header in ids if A_PLAYER.search(header) and header not in verdicts]
    # Beside the players, a winner of 1 or 2 may be the side's number.
    named = players + [
        header
        for header in verdicts
        if not players or all(row[header] in map(row.get, players) for row in rows if header in row)
    ]
    renamed = {header: re.sub(r"(?:[ _]id|Id|ID)s?\b", "", header) for header in named}
    if len(named) < 2 or any(new in headers for old, new in renamed.items() if new != old):
        return rows
    return [
        {
            renamed.get(h, h): names.get(cell or "") if h in renamed else cell
            for h, cell in row.items()
        }
        for row in rows
    ]
