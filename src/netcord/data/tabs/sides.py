"""Giving a JSON match's two sides the same fields in every record, however they were stored."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from netcord.data.tabs.rosters import A_PLAYER

_A_SIDE = re.compile(r"(?i)(team|side)_?(no|number)?")
_SIDES = {"a": 1, "1": 1, "home": 1, "b": 2, "2": 2, "away": 2}
_WHO = re.compile(r"(?i)name|(player|user|member)_?(id|name)?")
_A_LINE_UP = re.compile(r"(?i)players|members|player_?[12]")


def gathered(record: Any) -> Any:
    """A database lists a match's players in any order, each with a side and that side's score."""
    for field, people in record.items() if isinstance(record, dict) else ():
        by_side = defaultdict(list)
        for each in people if isinstance(people, list) and len(people) <= 4 else ():
            by_side[_side_of(each)].append(each)
        if by_side.keys() == {1, 2}:
            others = {key: item for key, item in record.items() if key != field}
            return others | {"team": [_as_one_side(by_side[side]) for side in (1, 2)]}
    return record


def _side_of(person: Any) -> int | None:
    """None unless it is one person's record, and says which side they played on."""
    keys = person if isinstance(person, dict) else {}
    if not any(map(_WHO.fullmatch, keys)) or any(map(_A_LINE_UP.fullmatch, keys)):
        return None
    return _SIDES.get(str(next((keys[key] for key in keys if _A_SIDE.fullmatch(key)), "")).lower())


def _as_one_side(partners: list[dict[str, Any]]) -> dict[str, Any]:
    """The partners' names, or else their ids, and the first one's other fields."""
    first = partners[0]
    who = min(filter(_WHO.fullmatch, first), key=lambda key: key.lower().endswith("id"))
    others = {k: first[k] for k in first if not (_WHO.fullmatch(k) or _A_SIDE.fullmatch(k))}
    return {"player": [each.get(who) for each in partners], **others}


def with_keys_as_players(records: list[Any]) -> list[Any]:
    """Where each record has two keys that few others have, as {"Ann": 6, "Bea": 3}, they played."""
    records = _rare_keys_as_players(records)
    fields = records[0] if all(isinstance(each, dict) for each in records) else {}
    for field in [key for key, item in fields.items() if isinstance(item, dict)]:
        inner = [each.get(field) for each in records]
        if (found := _rare_keys_as_players(inner)) is not inner:
            records = [_unseated(e, field) | new for e, new in zip(records, found, strict=True)]
    return records


def _rare_keys_as_players(values: list[Any]) -> list[Any]:
    if not all(isinstance(each, dict) for each in values):
        return values
    uses = Counter(key for each in values for key in each)
    rare = {key for key, count in uses.items() if count < len(values) and not key.islower()}
    if any(len(rare & each.keys()) != 2 for each in values):
        return values
    return [
        {key: item for key, item in each.items() if key not in rare}
        | {"player": [{"name": key, "score": each[key]} for key in each if key in rare]}
        for each in values
    ]


def _unseated(record: Mapping[str, Any], field: str) -> dict[str, Any]:
    """A record without the field whose keys are its players, nor any that seat them again."""
    return {k: v for k, v in record.items() if k != field and not A_PLAYER.search(k)}


def places_by_id(record: Mapping[str, Any]) -> dict[str, str]:
    """Where a record lists two sides with ids, each id stands for "side 1" or "side 2"."""
    twos = (item for item in record.values() if isinstance(item, list) and len(item) == 2)
    return {
        side["id"]: f"side {at}"
        for two in twos
        for at, side in enumerate(two, 1)
        if isinstance(side, dict) and isinstance(side.get("id"), str) and len(side["id"]) > 2
    }
