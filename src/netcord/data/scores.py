"""Reading a score, however it is spelled."""

import re
from typing import NamedTuple

Set = tuple[int, int]

_MAX_LENGTH = 200
_MAX_SETS = 7
_PLAIN_SETS = {f"{a}-{b}": (a, b) for a in range(10) for b in range(10) if a or b}
_ENDINGS = {
    "retired": r"re|r+e?t(ire)?d?|r+e?tire[ds]?|retirement|r|ab|inj(ured|ury)?|conceded",
    "defaulted": r"def(ault(ed)?)?|dq|dsq|disq(ualified)?|awarded",
    "walkover": r"w ?o|walk ?over|forfeit(ed)?|no ?show|withdr[ae]wn?|scratch(ed)?",
    "unfinished": r"(played and )?(abd|abn|abandoned|unfinished|unf|susp(ended)?|wea|dnf)",
}
_ENDING = re.compile("|".join(rf"(?P<{name}>(?:{words})\b)" for name, words in _ENDINGS.items()))
_WORD = re.compile(r"[^\W\d_]+")
_BY = re.compile(r"(?<=[0-9]) ?(x|to) ?(?=[0-9])")
_TIEBREAK_WORDS = re.compile(
    r"(?<![a-z])((match|super) ?)?([msc]?tb|tie[ -]?break(er)?)\b|\band(?= *[0-9])"
)
_SPELLINGS = str.maketrans(dict.fromkeys("‐‑‒–—−/:", "-") | dict.fromkeys("'’⁰¹²³⁴⁵⁶⁷⁸⁹"))
_TIEBREAK_POINTS = re.compile(r"[(\[] *[0-9]+ *[)\]]")
_TOKEN = re.compile(
    r"([(\[]?) *(?<![0-9])([0-9]{1,2}) *- *([0-9]{1,2})(?![0-9]) *[)\]]?"  # 6-4, [10-8], (7-5)
    r"|(?<![0-9-])([0-9])([0-9])(?![0-9-])"  # 64
    r"|([^\s,;.()\[\]*-])"  # anything else but punctuation spoils the score
)


class Score(NamedTuple):
    """A score from the side of the player named first. Counts are None if it is unreadable."""

    outcome: str
    winner_games: int | None = None
    loser_games: int | None = None
    winner_sets: int | None = None
    loser_sets: int | None = None
    winner_tiebreaks: int | None = None
    loser_tiebreaks: int | None = None
    match_tiebreak: bool | None = False
    """Whether a match tiebreak decided it. None if it may have, as with a last set of 10-8."""
    sets: tuple[Set, ...] = ()


UNREADABLE = Score("unknown")


def parse_score(text: str | None, *, match_tiebreaks: bool = False) -> Score:
    """The games, sets and outcome of a score written from the winner's side. Never raises.

    `match_tiebreaks` says that the event plays them, so a deciding 10-8 is one, not a long set.
    """
    score = read_score(text, match_tiebreaks=match_tiebreaks)
    return UNREADABLE if contradicts_winner(score) else score


def is_score(text: str | None) -> bool:
    """Whether a cell holds games, or says why there are none, as W/O does."""
    return read_score(text) != UNREADABLE


def lead(text: str | None) -> int | None:
    """Who won by a score that looks finished: 1 the first side, -1 the second."""
    score = read_score(text)
    margin = (score.winner_sets or 0) - (score.loser_sets or 0)
    decided = margin != 0 and score.outcome in ("completed", "unknown")
    return (1 if margin > 0 else -1) if decided else None


def contradicts_winner(score: Score) -> bool:
    """Whether a score gives the match to the loser, or ends level with no word of why."""
    if score.winner_sets is None or score.loser_sets is None:
        return False
    return score.outcome in ("completed", "unknown") and score.winner_sets <= score.loser_sets


def read_score(text: str | None, *, match_tiebreaks: bool = False, flip: bool = False) -> Score:
    """As `parse_score`, but either side may have won. `flip` reads it from the other side."""
    if not text or len(text) > _MAX_LENGTH:
        return UNREADABLE
    found = _plainly_written(text) or _freely_written(text)
    if found is None:
        return UNREADABLE
    sets, bracketed, outcome = found
    if outcome == "walkover" and set(sets) in ({(6, 0)}, {(0, 6)}) and len(sets) > 1:
        sets = []  # Leagues award a walkover as 6-0 6-0.
    if outcome == "walkover" and sets:
        outcome = "retired"
    if flip:
        sets = [(second, first) for first, second in sets]
    if outcome == "completed" and len(sets) == 1 and max(sets[0]) <= 3 and not bracketed:
        # 2-1 counts sets, not games.
        return Score("unknown", winner_sets=sets[0][0], loser_sets=sets[0][1], sets=(sets[0],))
    return _count(sets, outcome, _ends_in_match_tiebreak(sets, bracketed, match_tiebreaks))


def _plainly_written(text: str) -> tuple[list[Set], bool, str] | None:
    """The quick way through nearly every tour score, such as 6-4 3-1 RET."""
    parts = text.removesuffix("RET").split()
    sets = [_PLAIN_SETS[part] for part in parts if part in _PLAIN_SETS]
    if not 0 < len(sets) == len(parts) <= _MAX_SETS:
        return None
    return sets, False, "retired" if text.endswith("RET") else "completed"


def _freely_written(text: str) -> tuple[list[Set], bool, str] | None:
    """The sets, whether the last is in brackets, and the outcome."""
    figures, outcome = _without_words(text.lower().translate(_SPELLINGS))
    found = _sets(figures)
    if found is None or outcome == "unknown" or (outcome == "completed" and not found[0]):
        return None
    return *found, outcome


def _without_words(text: str) -> tuple[str, str]:
    """A score's figures, and the outcome that its words give."""
    text = _TIEBREAK_WORDS.sub(" ", _BY.sub("-", text))
    first = _WORD.search(text)
    if first is None:
        return text, "completed"
    words, figures = " ".join(_WORD.findall(text)), text[: first.start()]
    if ending := _ENDING.fullmatch(words):
        figures = _WORD.sub(" ", text)
    else:
        # Whatever follows the ending is a remark, as in "ret. (knee)".
        ending = _ENDING.match(words)
    return figures, str(ending.lastgroup) if ending else "unknown"


def _sets(text: str) -> tuple[list[Set], bool] | None:
    """The sets in a score without words, and whether the last is in brackets."""
    sets: list[Set] = []
    bracketed = False
    tokens = _TOKEN.findall(_TIEBREAK_POINTS.sub(" ", text))
    for number, (bracket, first, second, short_first, short_second, stray) in enumerate(tokens, 1):
        if stray:
            return None
        games = int(first or short_first), int(second or short_second)
        # Brackets after 7-6 hold its tiebreak, unless the match would then end level.
        after_tiebreak_set = bracket and sets and abs(sets[-1][0] - sets[-1][1]) == 1
        if games == (0, 0) or (after_tiebreak_set and not (number == len(tokens) and _level(sets))):
            continue
        sets.append(games)
        bracketed = bool(bracket)
    return (sets, bracketed) if len(sets) <= _MAX_SETS else None


def _level(sets: list[Set]) -> bool:
    return sum((first > second) - (first < second) for first, second in sets) == 0


def _ends_in_match_tiebreak(sets: list[Set], bracketed: bool, usual: bool) -> bool | None:
    if not sets or not _level(sets[:-1]):
        return False
    most, least = max(sets[-1]), min(sets[-1])
    # No set is won by more than two games once it has passed six, but a lone one may be a pro set.
    if bracketed or (len(sets) > 1 and (most == 7 or most >= 10) and most - least > 2):
        return True
    if most - least >= 2 and (most == 10 or (len(sets) > 1 and most > 10)):
        return True if usual else None
    return False


def _count(sets: list[Set], outcome: str, match_tiebreak: bool | None) -> Score:
    games, won, tiebreaks = [0, 0], [0, 0], [0, 0]
    for number, (first, second) in enumerate(sets, 1):
        leader, last = int(second > first), number == len(sets)
        most, margin = max(first, second), abs(first - second)
        if last and (match_tiebreak or (most == 1 and margin and outcome == "completed")):
            finished = outcome == "completed" or (most >= 10 and margin >= 2)
            games[leader] += finished
            won[leader] += finished
            match_tiebreak = number > 1 and _level(sets[:-1])
            continue
        games[0] += first
        games[1] += second
        if margin and (not last or outcome == "completed" or _is_finished(sets)):
            won[leader] += 1
            tiebreaks[leader] += margin == 1 and most >= 4
    return Score(
        outcome,
        games[0],
        games[1],
        won[0],
        won[1],
        tiebreaks[0],
        tiebreaks[1],
        match_tiebreak,
        tuple(sets),
    )


def _is_finished(sets: list[Set]) -> bool:
    """Whether the last set of an interrupted match was played out."""
    most, least = max(sets[-1]), min(sets[-1])
    if len(sets) > 1 and max(sets[0]) == 4:
        return most >= 4
    return (most >= 6 and most - least >= 2) or (most, least) == (7, 6)
