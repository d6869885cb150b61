"""What one cell looks like: a name, a number, a score or a verdict."""

import re
from functools import lru_cache

from netcord.data.scores import Score, is_score, read_score
from netcord.data.scores.rules import UNREADABLE
from netcord.data.scores.spelling import with_dashes

GAMES = re.compile(r"(?<![\d.])\d\d? ?[-‐‑‒–—−:/] ?\d\d?")
"""One set's games."""
A_TALLY = re.compile(r"[0-3] ?[-–:] ?[0-3]")
"""The sets that each side won."""
A_TIME = re.compile(r"(?:1899-12-3[01] )?\b(\d\d?:\d\d):00\b(?: AM)?")
"""6:3, as a spreadsheet keeps it."""
PAIRING = (
    r"^(\D.*?) (vs?\.?|(?i:vs\.?|versus|beats?|defeat(?:s|ed)|lost to)|d\.?|def\.?|bt\.?) "
    r"(.+?)(?:[ ,:–-]+(\d\d? ?[-–:/x] ?\d.*|\d\d(?:\(\d+\))? +\d\d.*|(?i:w[/.]o\.?|walkover)))?$"
)
"""One side, a verb, the other side and perhaps a score: Ann d. Bea 6-3 6-2."""
SPOILT_SCORE = (
    r"(?i)\d-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d"
    r"|\d{4}-\d\d-|\d[/.]\d\d?[/.]\d{4}|\b\d{5}\b"
)
"""6-3, which a spreadsheet has turned into a day of this year."""
A_TEAM = re.compile(
    r"(?i)\b(college|universit\w+|high|school|academy|club|state|tech|team|l?tc|hs|united)\b"
)
YES = frozenset({"y", "yes", "true", "t", "1", "ja", "oui", "sí", "sì", "✓", "✔", "✔️", "✅"})
NO = frozenset({"n", "no", "false", "f", "0", "nein", "nee", "non", "✗", "✘", "❌"})
DRAW, NEITHER = 0, 2
"""A verdict is 1 if the first side won and -1 if the second did. NEITHER names someone else."""

_SPELLINGS = {
    1: "w, won, win, winner, victory, beat, beats, bt, defeated, defeats, def, d., sieg, gewonnen, "
    "victoire, gagné, ganado, gana, vittoria, vitória, vinto, winst, победа, 胜, 勝, 승, ○",
    -1: "l, lost, loss, lose, loser, defeat, lost to, niederlage, verloren, défaite, perdu, "
    "perdido, pierde, sconfitta, derrota, perso, verlies, поражение, 负, 負, 敗, 패, ●",
    DRAW: "d, draw, drawn, drew, tie, tied",
}
_VERDICTS = {word: verdict for verdict, own in _SPELLINGS.items() for word in own.split(", ")}
_NO_NAMES = {*YES, *NO, *_VERDICTS, "home", "away", "v", "vs", "versus", "and"} - {"drew"}
_COUNT = r"\d\d?([.,]0+)?( ?[(\[]\d+[)\]])?"
_PACKED_SETS = re.compile(
    r"(([67]\d|\d[67]|86|68|97|79|(76|67|1\d)\d\d?|\d1\d)(\(\d+\))?([ ,;]+|$)){2,}"
)
_LONE_SCORE = re.compile(r"\D*(\d\d?) ?[-–:/x] ?(\d\d?)\W?(?: ?\(.*\))?")
_REMARK = re.compile(r"(?<=[\d)\]]) *[(\[][^\W\d](?!.*\d-\d).*")
_A_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d|\d\d?([-/.])\d\d?\1\d\d|\d\d?:\d\d ?[apAP][mM]")


@lru_cache(maxsize=2**14)
def is_name(cell: str) -> bool:
    """Text that could be a player's name. A single letter may be one."""
    is_word = len(cell) > 1 and cell.casefold().rstrip(".") in _NO_NAMES
    has_letters = re.search(r"[^\W\d_]", cell) is not None
    return has_letters and not (is_word or GAMES.search(cell) or is_prose(cell))


def is_prose(cell: str) -> bool:
    parts = [part for part in cell.split() if part not in ("and", "&", "/", "+")]
    return len(parts) > 4 and sum(part[0].islower() for part in parts) > 0.7 * len(parts)


def is_person(cell: str) -> bool:
    """Text that is more like a name than a remark, a code or a link."""
    is_short = len(cell) > 1 and cell.count(" ") < 5 and not re.search(r"[\d@_]", cell)
    return is_short and is_name(cell) and not re.fullmatch("[A-Z]{2,3}|[a-z]+(-[a-z]+)+", cell)


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+−#]?\d[\d.,' ]*", cell) is not None


def is_count(cell: str) -> bool:
    """One side's games: 6 or 7(5), or -1 in a set that was not played."""
    return cell == "-1" or re.fullmatch(_COUNT, cell) is not None


def is_counts(cell: str) -> bool:
    """One side's games in each set: 6 4 7."""
    return re.fullmatch(rf"\[?{_COUNT}([ ,;|]+{_COUNT})*\]?", cell) is not None


def lone_score(cell: str | None) -> tuple[int, int] | None:
    """The two numbers of a score that has just two, the greater first: 3-6 gives (6, 3)."""
    found = _LONE_SCORE.fullmatch(cell or "")
    return found and (max(map(int, found.groups())), min(map(int, found.groups())))


def is_set(cell: str) -> bool:
    found = lone_score(cell)
    return found is not None and 4 <= found[0] <= 13 and not cell[0].isalpha()


def is_tick(cell: str | None) -> bool:
    return (cell or "").casefold().removesuffix(".0") in (*YES, "x")


@lru_cache(maxsize=2**14)
def count_sets(cell: str) -> int:
    cell = with_dashes(A_TIME.sub(r"\1", cell))
    if _A_DATE.match(cell):
        return 0
    if _PACKED_SETS.match(cell):
        return len(re.findall(r"(?<![(\d])\d\d+", cell))
    return len(GAMES.findall(re.sub(r"(?<=7.6|6.7) ?\(.*?\)|\(\d+\)(?=-)", "", cell)))


def without_remark(cell: str) -> str:
    """A score without words in brackets after it, as in "6-3 6-4 (on court 2)"."""
    return cell if is_score(cell) else _REMARK.sub("", cell)


@lru_cache(maxsize=2**14)
def score_within(cell: str) -> Score:
    """The score in a cell, which may stand beside words such as "Won"."""
    cell = without_remark(re.sub(r"^\w[12] |^[^\d\[(]+(?=\d)", "", A_TIME.sub(r"\1", cell)))
    return read_score(cell if is_score(cell) else re.sub(r"[^\d)\]]+$", "", cell))


def has_score(cell: str) -> bool:
    return score_within(cell) != UNREADABLE


def digits_of(cell: str | None) -> str:
    """A score's digits in order of size, which are the same from either side."""
    return "".join(sorted(filter(str.isdigit, cell or "")))


def letters_of(cell: str) -> str:
    """A cell in lower case, without any score that stands beside its word."""
    bare = re.sub(r"[(\[]?\d+ ?[-–:/] ?\d[\d()\[\]]*[ ,;]*", "", cell)
    return bare.strip().casefold()


def verdict_of_word(cell: str) -> int | None:
    """W, "Lost (ret.)", "def." and the like, which speak of the first side."""
    word = re.split(r" ?[(,]| by ", cell.casefold())[0]
    return _VERDICTS.get(word, _VERDICTS.get(word.rstrip(".!")))


@lru_cache(maxsize=2**16)
def words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", name.casefold()) or [name])
