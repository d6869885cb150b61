"""The sets and the ending that a score's text gives, however it is spelled."""

import re
from typing import NamedTuple

from netcord.tennis.formats import TIEBREAK_SET

Set = tuple[int, int]

_MAX_LENGTH = 200
_MAX_SETS = 6  # five, after a count of sets
_PLAIN_SETS = {f"{a}-{b}": (a, b) for a in range(10) for b in range(10) if a or b}
_POINTS_IN_A_GAME = {0, 15, 30, 40}
_ENDINGS = {
    "retired": r"re|r+e?t(ire)?d?|r+e?tire[ds]?|retirement|r|ab|inj(ured|ury)?|conceded"
    r"|aband(on[oe]?)?|auf(g|gabe)|rit(iro|irat[oa])?|retirad[oa]|opgave",
    "defaulted": r"def(ault(ed)?)?|dq|dsq|disq(ualified)?|awarded",
    "walkover": r"w ?o|walk ?over|forfeit(ed)?|no ?show|withdr[ae]wn?|scratch(ed)?",
    "unfinished": r"(played and )?(abd|abn|abandoned|unfinished|unf|susp(ended)?|wea|dnf)",
    "drawn": r"drawn?|tied|halved",
}
_ENDING = re.compile("|".join(rf"(?P<{name}>(?:{words})\b)" for name, words in _ENDINGS.items()))
_WORD = re.compile(r"[^\W\d_]+")
_DASHES = "‐‑‒–—−/:"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SPELLINGS = str.maketrans(dict.fromkeys(_DASHES, "-") | dict.fromkeys("'’" + _RAISED))
# Sets with another mark than a dash, as in 6,3;6,4 or 6.3 / 6.4. A third mark must part them.
_OTHERWISE_JOINED = re.compile(
    r"\(?[0-7]([.,;_=~*\\ ]| a )[0-7]\)?(?:(?!\1[0-9])[ ,;/|-]+[(\[]?[0-9]{1,2}\1[0-9]{1,2}[)\]]?)+"
    r"(?:[ (]+[^0-9]*)?"
)
_X_OR_TO = re.compile(r"(?i)(?<=[0-9]) ?(x|to) ?(?=[0-9])")
_SET_AFTER_SET = re.compile(r"(?:[0-7]-[0-7]){2,}(?:[0-9]{1,2}-[0-9]{1,2})?")
_PAIR = r"(?<![0-9])([0-9]+ *- *[0-9]+)"
_TIEBREAK = r"(?<![a-z])(?:(?:match|super|champions?)[ -]?)?(?:[msc]?t-?b|tie[ -]?break(?:er)?)\b"
# In order, what is rewritten before the figures are read.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\bw-0\b", "wo"),
        (r"(?<=[0-9])_(?=[0-9]+-)", " "),
        (r"(?<=-[0-7] )([0-9]+)\.([0-9]+)", r"\1-\2"),
        (r"[(\[{] *[0-9]+ *[)\]}]|\^[0-9]+", " "),  # a tiebreak's points
        (r"(?<=[0-9 ])([&+、]|\b(and|und|et|y|e)\b)(?= *[0-9])", " "),
        (r"^( *[0-3] ?- ?[0-3]) *\(([^()]*-[^()]*-[^()]*)\)", r"\1 \2"),  # sets, then their games
        (r"^([^()]*-[^()]*-[^()]*)\( *(2 ?- ?[01]|[01] ?- ?2) *\) *$", r"\2 \1"),
        (rf"{_TIEBREAK}[ .-]*{_PAIR}", r"[\1]"),
        (rf"{_PAIR}[ (\[]*{_TIEBREAK}\W*$", r"[\1]"),
        (rf"{_TIEBREAK}|\b(n-?a|nan|null|none)\b", " "),
    )
]
_GLUED = re.compile(r"(?<![0-9])([67])([0-9]{0,2}) ?- ?([67])([0-9]{0,2})(?![0-9])")
_PACKED = re.compile(r"(?:[0-9]{2,4}(?:\([0-9]+\))?[ ,;]+)+[0-9]{2,4}(?:\([0-9]+\))?[^0-9]*")
_TOKEN = re.compile(
    r"([(\[]*) *(?<![0-9])([0-9]{1,2}) *- *([0-9]{1,2})(?![0-9]) *[)\]]?"  # 6-4, [10-8], (7-5)
    r"|(?<![0-9-])([0-9])([0-9])(?![0-9-])"  # 64
    r"|([^\s,;|.()\[\]*-])"  # anything else but punctuation spoils the score
)
_TURNED = re.compile(
    rf"([0-9]+)(\([0-9]+\)|[{_RAISED}]*)(\s*[-{_DASHES}]\s*|\.)([0-9]+)"
    r"|(?<![0-9(\[])([0-9])([0-9])(?![0-9])"
)


class Written(NamedTuple):
    """What a score says, before any rule is applied."""

    sets: tuple[Set, ...]
    ending: str | None = None
    """The outcome that its words give, as RET does."""
    in_points: bool = False
    """Whether the last set is marked as a match tiebreak, by brackets or by name."""

    def turned(self) -> "Written":
        return self._replace(sets=tuple((second, first) for first, second in self.sets))


def written(text: str | None) -> Written | None:
    """What a text says, or None if it is no score."""
    if not text or len(text) > _MAX_LENGTH:
        return None
    score = _plainly_written(text) or _freely_written(text)
    if score is None or len(score.sets) < 2:
        return score
    first, *others = score.sets
    if sum(first) == len(others) > 1 and first[0] == sum(one > two for one, two in others):
        score = score._replace(sets=tuple(others))  # The sets won, and then their games.
    if not score.ending and sum(score.sets[-1]) == 1:
        # A deciding 1-0 is how many sources write a match tiebreak.
        score = score._replace(in_points=is_level(score.sets[:-1]))
    return score


def turned(text: str) -> str:
    """A score from the other side, spelled as it was.

    >>> turned("6-3 6-7(5) [10-4]")
    '3-6 7-6(5) [4-10]'
    """

    def turn(found: re.Match[str]) -> str:
        first, points, dash, second, short_first, short_second = found.groups("")
        return second + dash + first + points + short_second + short_first

    return _TURNED.sub(turn, _GLUED.sub(_unglued, _unpacked(with_dashes(text))))


def with_dashes(text: str) -> str:
    """A score whose games are joined in some rarer way, with dashes instead.

    >>> with_dashes("6,3;6,4"), with_dashes("6x3 6x4"), with_dashes("6-36-4")
    ('6-3 6-4', '6-3 6-4', '6-3 6-4')
    """
    if found := _OTHERWISE_JOINED.fullmatch(text):
        sets = re.sub(rf"\(?([0-9]+){re.escape(found[1])}([0-9]+)\)?[ ,;/|-]*", r"\1-\2 ", text)
        return sets.replace(" ]", "]").strip()
    if _SET_AFTER_SET.fullmatch(text):
        return re.sub(r"(-[0-7])(?=[0-9]+-)", r"\1 ", text)
    # A match tiebreak whose loser's points were not noted.
    text = re.sub(r"(?<= )10-[x?]$", "[1-0]", re.sub(r"(?<= )[x?]-10$", "[0-1]", text))
    return _X_OR_TO.sub("-", text)


def is_level(sets: tuple[Set, ...] | list[Set]) -> bool:
    return sum((first > second) - (first < second) for first, second in sets) == 0


def _plainly_written(text: str) -> Written | None:
    """The quick way through nearly every tour score, such as 6-4 3-1 RET."""
    parts = text.removesuffix("RET").split()
    sets = tuple(_PLAIN_SETS[part] for part in parts if part in _PLAIN_SETS)
    if not 0 < len(sets) == len(parts) <= _MAX_SETS:
        return None
    return Written(sets, "retired" if text.endswith("RET") else None)


def _freely_written(text: str) -> Written | None:
    text = _GLUED.sub(_unglued, _unpacked(with_dashes(text)).lower().translate(_SPELLINGS))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    ending = None
    if first_word := _WORD.search(text):
        words = " ".join(_WORD.findall(text))
        if found := _ENDING.fullmatch(words):
            text = _WORD.sub(" ", text)
        elif found := _ENDING.match(words):
            text = text[: first_word.start()]  # The rest is a remark, as in "ret. (knee)".
        else:
            return None
        ending = found.lastgroup
    score = _figures(text, ending)
    if score is None or not (score.sets or ending):
        return None
    if ending != "walkover" or not score.sets:
        return score
    # Leagues award a walkover as 6-0 6-0. After other games, it is a retirement.
    awarded = len(score.sets) > 1 and set(score.sets) in ({(6, 0)}, {(0, 6)})
    return Written((), ending) if awarded else score._replace(ending="retired")


def _unpacked(text: str) -> str:
    """Among sets without dashes, 764 is 7-6(4), and 108 and 1614 are long sets or tiebreaks."""

    def unpack(found: re.Match[str]) -> str:
        digits = found[0]
        if digits[:2] in ("76", "67"):
            return f"{digits[0]}-{digits[1]}({digits[2:]})"
        splits = ((int(digits[:at]), int(digits[at:])) for at in (1, 2) if len(digits) - at < 3)
        sets = [f"{a}-{b}" for a, b in splits if max(a, b) == max(10, min(a, b) + 2)]
        return sets[0] if sets else digits

    return re.sub("(?<![(0-9])[0-9]{3,4}", unpack, text) if _PACKED.fullmatch(text) else text


def _unglued(found: re.Match[str]) -> str:
    """A page's raised tiebreak points, copied flat: 7-64, 64-7 and 77-64 are 7-6(4)."""
    first, first_points, second, second_points = found.groups()
    points = [int(each) for each in (first_points, second_points) if each]
    won, lost = (points if first > second else points[::-1]) if len(points) == 2 else (7, 0)
    if first == second or not points or won != max(7, lost + 2):
        return found[0]
    return f"{first}-{second}({min(points)})"


def _figures(text: str, ending: str | None) -> Written | None:
    sets: list[Set] = []
    in_points = False
    tokens = _TOKEN.findall(text)
    for number, (bracket, first, second, short_first, short_second, stray) in enumerate(tokens, 1):
        if stray:
            return None
        pair = int(first or short_first), int(second or short_second)
        is_set = not ending and TIEBREAK_SET.is_won(max(pair), min(pair)) and sum(pair) != 12
        points = bool(bracket) and not is_set
        deciding = number == len(tokens) and is_level(sets)
        # Brackets after 7-6 hold its tiebreak, unless the match would then end level.
        after_tiebreak_set = sets and abs(sets[-1][0] - sets[-1][1]) <= 1
        if pair != (0, 0) and not (points and after_tiebreak_set and not deciding):
            sets.append(pair)
            in_points = points and deciding
    if ending and sets[1:] and set(sets[-1]) <= _POINTS_IN_A_GAME:
        sets.pop()
    return Written(tuple(sets), ending, in_points) if len(sets) <= _MAX_SETS else None
