"""What words beside a score say: how the match ended, and whom they name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import polars as pl
from rapidfuzz import fuzz

from netcord.data.layouts.sheet.columns import Table, by_distinct, take
from netcord.data.layouts.sheet.sides import words

NOT_PLAYED = "not played"
YES = frozenset({"y", "yes", "true", "t", "x", "1", "1.0", "✓", "✔"})
NO = frozenset({"n", "no", "false", "f", "0", "0.0"})

_ENDINGS = {
    "RET": r"ret(?:'?d|ired|ires|irement)?|rtd",
    "W/O": r"w[/.]?o|walk[ -]?over|no[ -]?show|forfeit(?:ed|s)?|default(?:ed|s)?|conced(?:ed|es)"
    r"|withdr(?:ew|awn|awal)|did not show(?: up)?",
    "DEF": r"disqualif(?:ied|ication)|dq",
    "ABD": r"unfinished|abandoned|suspended|incomplete|(?:did )?not finish(?:ed)?|dnf|unf",
    NOT_PLAYED: r"(?:not (?:yet )?|un|to be )played|postponed|cancell?ed|void|tb[acd]|dnp"
    r"|(?:re)?scheduled|rained (?:off|out)|upcoming|^vs?$",
    "": r"won|wins",
}
# The word must be the point of its clause: "retired with cramp", but not "default balls used".
_REASON = r"(?:due|because|with|after|at|in|by|to|for|injur\w*|hurt|ill\w*|sick|rain|win|loss)\b"
_CLAUSES = {
    ending: re.compile(rf"(.*?)\b(?:{pattern})\b\.?\s*(.*)") for ending, pattern in _ENDINGS.items()
}
_FILLER = frozenset({"match", "was", "by", "a", "the", "game", "player", "injury", "double", "on"})
_WINNING = frozenset({"won", "wins", "win", "w"})
_ALIKE = 85

Labels = tuple[str | None, ...]
"""What a side goes by: its players, team, id and header."""


class Note(NamedTuple):
    ending: str | None = None
    won: int | None = None
    """1 if it shows that the first side won, and -1 the second."""


def side_named(text: str, first: Labels, second: Labels) -> int | None:
    """1 or -1 for the one side that a text names: exactly, in part, at length or with a slip."""
    said = _words(text) - {"and"} or _words(text)

    def in_part(label: frozenset[str]) -> bool:
        initials = {word[0] for word in label}
        return bool(said & label) and said <= label | initials

    def with_a_slip(label: frozenset[str]) -> bool:
        return fuzz.ratio(" ".join(sorted(said)), " ".join(sorted(label))) >= _ALIKE

    for test in (said.__eq__, in_part, said.__ge__, with_a_slip):
        one, other = (any(test(_words(each)) for each in side if each) for side in (first, second))
        if one or other:
            return (one - other) or None
    return None


def read_note(note: str | None, first: Labels = (), second: Labels = ()) -> Note:
    clauses = re.split(r"[;,:()\n]| - |(?<=\w{4})\. ", (note or "")[:300].casefold())
    for ending, pattern in _CLAUSES.items():
        for found in filter(None, (pattern.fullmatch(clause.strip()) for clause in clauses)):
            before = _words(found[1]) - _FILLER if found[1].strip() else frozenset()
            subject = " ".join(before - _WINNING - {"lost", "l"})
            named = side_named(subject, first, second) if subject else None
            after = re.sub(r"^(to|by|for)\b", "", found[2]).strip()
            mentioned = side_named(after, first, second) if 0 < len(after.split()) < 4 else None
            has_reason = not found[2] or mentioned or re.match(rf"{_REASON}|\d", found[2])
            if not has_reason or (subject and not named and subject != "opponent"):
                continue
            if not ending:  # "Ann won", but not "Ann won the toss"
                return Note(
                    None,
                    named
                    if not re.search(r"[^\W\d]", after)
                    else mentioned
                    if not subject
                    else None,
                )
            if ending in ("ABD", NOT_PLAYED):
                return Note(ending)
            if named:
                return Note(ending, named if before & _WINNING else -named)
            if mentioned and found[2].startswith(("to ", "for ")):
                return Note(ending, mentioned)
            return Note(ending, -mentioned if mentioned and ending == "RET" else None)
    return Note()


def note_columns(table: Table) -> Iterator[pl.Series]:
    """Notes under any header, and flags such as `Retired` as notes."""
    for column in table.columns:
        topic, is_free = column.meaning.topic, column.taken_for is None
        if topic == "ending" and is_free and not column.meaning.unknown:
            yield by_distinct(
                lambda cell, said=column.name: _flag(cell, said), pl.String(), take(column, "note")
            )
        elif topic == "note" and is_free and not column.meaning.unknown:
            yield take(column, "note")
        elif (
            "note" not in table.settled
            and (topic in ("kind", "result") or (topic is None and is_free))
            and column.taken_for != "score"
            and any(read_note(cell).ending for cell in column.cells.unique().head(200))
        ):
            yield take(column, column.taken_for or "note")


def _flag(cell: str | None, header: str) -> str | None:
    if cell is None or cell.casefold() in NO:
        return None
    is_name = cell.casefold() not in YES and read_note(header).ending == "RET"
    return f"{cell} {header}; {header}" if is_name else header


_words = lru_cache(maxsize=2**16)(words)
