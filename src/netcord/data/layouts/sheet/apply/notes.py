"""What words beside a score say: how the match ended, and whom they name."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from netcord.data.scores import is_score
from netcord.data.tables.cells import NO, is_tick, verdict_of_word, without_remark, words
from netcord.data.tables.headers import meaning_of

NOT_PLAYED, VOID, DRAWN = "not played", "void", "drawn"

_ENDINGS = {
    "RET": r"ret(?:'?d|ired|ires|irement)?|rtd",
    "W/O": r"w[/.]?o|walk[ -]?over|no[ -]?show|forfeit(?:ed|s)?|default(?:ed|s)?|conced(?:ed|es)"
    r"|withdr(?:ew|awn|awal)|did not show(?: up)?",
    "DEF": r"disqualif(?:ied|ication)|dq",
    "ABD": r"unfinished|abandoned|suspended|incomplete|(?:did )?not finish(?:ed)?|dnf|unf",
    DRAWN: r"drawn?|tied?|halved",
    VOID: r"cancell?ed|void(?:ed)?|annull?ed|deleted|rejected",
    NOT_PLAYED: r"(?:not (?:yet )?|un|to be )played|postponed|tb[acd]|dnp"
    r"|(?:re)?scheduled|rained (?:off|out)|upcoming|^vs?$",
    "": r"won|wins",
}
# The word must be the point of its clause: "retired with cramp", but not "default balls used".
_REASON = r"(?:due|because|with|after|at|in|by|to|for|injur\w*|hurt|ill\w*|sick|rain|win|loss)\b"
_CLAUSES = {
    ending: re.compile(rf"(.*?)\b(?:{pattern})\b\.?\s*(.*)") for ending, pattern in _ENDINGS.items()
}
# Something that befell a player on another day: "Dee retired in 2019".
_ANOTHER_TIME = re.compile(
    r"\b(?:(?:in|since) (?:[a-z]+ )?(?:19|20)\d\d|ago|after the match|from (?:tennis|the tour)"
    r"|(?:last|next|previous) (?:year|season|month|week|time|round|match))\b"
)
_FILLER = frozenset({"match", "was", "by", "a", "the", "game", "player", "injury", "double", "on"})
_WINNING = frozenset({"won", "wins", "win", "w"})
_PRONOUNS = {"i": 1, "we": 1, "opponent": -1, "they": -1}
_ALIKE = 85
_WORD = r"[WwLl]|(?i:won|win|lost|loss|lose)"
_WON_OR_LOST = re.compile(rf"^\(?({_WORD})\)?(?![\w/]|\.[oO])[\s,:.-]*|[\s,]+\(?({_WORD})\)?$")
_SIDE_MARK = re.compile(r"(?i)^(?:[^\W\ds]|player ?|team ?)([12])[ ,:]+(?=\d)")  # P2 6-3 6-4

Labels = tuple[str | None, ...]
"""What a side goes by: its players, team, id and header."""


class Note(NamedTuple):
    ending: str | None = None
    won: int | None = None
    """1 if it shows that the first side won, and -1 the second."""
    score: str | None = None


def side_named(text: str, first: Labels, second: Labels) -> int | None:
    """1 or -1 for the one side that a text names, in whole, in part, for short or with a slip."""
    if not text:
        return None
    said = words(text) - {"and", "to"} or words(text)

    def in_part(label: frozenset[str]) -> bool:
        initials = {word[0] for word in label}
        return bool(said & label) and said <= label | initials

    def with_a_slip(label: frozenset[str]) -> bool:
        return fuzz.ratio(" ".join(sorted(said)), " ".join(sorted(label))) >= _ALIKE

    def for_short(label: frozenset[str]) -> bool:
        word, *more = said
        if text.isupper() and sorted(word) == sorted(each[0] for each in label):
            return not more and len(word) > 1
        pairs = (sorted((word, each), key=len) for each in label)
        return not more and any(len(short) > 2 and long.startswith(short) for short, long in pairs)

    for test in (said.__eq__, in_part, said.__ge__, with_a_slip, for_short):
        one, other = (any(test(words(each)) for each in side if each) for side in (first, second))
        if one or other:
            return (one - other) or None
    return None


def read_note(note: str | None, first: Labels = (), second: Labels = ()) -> Note:
    for ending, before, after in _statements(note or ""):
        subject = " ".join(before - _WINNING - {"lost", "l"})
        named = _PRONOUNS.get(subject) or side_named(subject, first, second)
        target = re.sub(r"^(to|by|for)\b ?", "", after)
        mentioned = side_named(target, first, second) if len(target.split()) < 4 else None
        is_the_point = not after or mentioned or re.match(rf"{_REASON}|\d", after)
        if not is_the_point or (subject and not named):
            continue
        if not ending:  # "Ann won", or "won by Ann"
            return Note(None, named if subject else mentioned)
        if ending in ("ABD", DRAWN, NOT_PLAYED, VOID):
            # A score may be that of the match that replaced one "cancelled in May".
            return Note(NOT_PLAYED if ending == VOID and after else ending)
        if named:
            return Note(ending, named if before & _WINNING else -named)
        if mentioned and after.startswith(("to ", "for ")):
            return Note(ending, mentioned)
        return Note(ending, -mentioned if mentioned and ending == "RET" else None)
    return Note()


def read_score_cell(cell: str, first: Labels, second: Labels) -> Note:
    """The score in a cell, apart from words such as W, P2, "Ann won" or "Bea retired"."""
    won = None
    if found := _SIDE_MARK.match(cell):
        won, cell = 3 - 2 * int(found[1]), cell[found.end() :]
    elif found := _WON_OR_LOST.search(cell):
        won, cell = verdict_of_word(found[1] or found[2]), _WON_OR_LOST.sub("", cell)
    said = " ".join(re.findall(r"[^\W\d][\w/.'’-]*", cell))
    said = re.sub(r" (d|def|bt|beat|defeated)\.? \w.*", " won", said)  # Ann d. Bea
    ending, named, _ = read_note(said, first, second)
    if said and not (named or ending or is_score(cell)):
        named = side_named(said, first, second) or verdict_of_word(said)
        cell = cell if named else without_remark(cell)
    if named or ending in (NOT_PLAYED, VOID):
        cell = " ".join(re.findall(r"[(\[]?\d[^\s,;]*", cell))
    return Note(ending, won or named, cell.strip() or None)


@lru_cache(maxsize=2**12)
def _statements(note: str) -> list[tuple[str, frozenset[str], str]]:
    """Each ending that a clause mentions, with the words before it and the text after it."""
    # A name after a dash or a colon may belong to the word before: "retired - Ann".
    spellings = (re.sub(r"(?<=retired)( -|:)", "", note[:300].casefold()), note[:300].casefold())
    clauses = re.split(r"[;,:()\n]| [-/] |(?<=\w{4})\. ", ";".join(dict.fromkeys(spellings)))
    return [
        (ending, words(found[1]) - _FILLER - {""}, found[2])
        for ending, pattern in _CLAUSES.items()
        for clause in clauses
        if (found := pattern.fullmatch(clause.strip()))
        if ending in ("ABD", NOT_PLAYED) or not _ANOTHER_TIME.search(clause)
    ]


def flag_as_note(header: str, cell: str | None) -> str | None:
    """A tick under `Retired` says "retired", and a name there says who did."""
    if cell is None or cell.casefold().removesuffix(".0") in NO:
        return None
    said = " ".join(meaning_of(header).words).replace("retiree", "retired")
    found = re.search(r".*\b(ret(ired|irement)?|wo|walkover|forfeit|default(ed)?)\b", said)
    ending = found[0] if found else "retired"
    return ending if is_tick(cell) else f"{cell} {ending}; {ending}"
