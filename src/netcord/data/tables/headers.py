"""What a header says, word by word: `Visitor Player Two Rating` is a side, a number and a topic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from netcord.data.tables.languages import IN_ENGLISH, unaccented
from netcord.matches.schema import SERVE_STATISTICS

# Where a header has words of several topics, the earlier topic is what the column holds.
_TOPICS = {
    "other": "seed seeding entry hand height ht weight url link email phone birth dob born "
    "umpire referee coach captain city location venue site paid confirmed verified percent pct "
    "weather conditions temperature wind sun sunny rain cloudy dry wet balls lights fee facility "
    "morning afternoon evening night weekday",
    **{name: name.replace("_", "") for name in SERVE_STATISTICS},
    "pick": "pick bet tip selection prediction predicted",
    "versus": "vs v versus",
    "minutes": "minute min duration",
    "date": "date datetime timestamp when",
    "time": "time",
    "id": "id",
    "rating": "rating utr ntrp wtn elo",
    "points": "point pts",
    "rank": "rank ranking rk",
    "odds": "odd",
    "age": "age",
    "nation": "nation nationality country ioc",
    "tiebreak": "tiebreak tiebreaker tb mtb stb ctb",
    "sets": "sets",
    "set": "set s st",
    "score": "score scoreline linescore game",
    "ending": "retired retiree retirement ret walkover wo forfeit default defaulted",
    "result": "result outcome verdict res decision",
    "note": "note comment remark status info details description",
    "surface": "surface",
    "indoor": "indoor outdoor",
    "best_of": "bestof",
    "round": "round rd stage",
    "level": "series tier level",
    "tour": "tour circuit gender sex",
    "kind": "type format discipline category single double",
    "court": "court",
    "year": "year",
    "month": "month",
    "day": "day",
    "week": "week wk matchday leg period session cycle number num no",
    "division": "division div box group flight pool",
    "event": "event tournament tourney competition tny slam",
    "league": "league ladder draw meet",
    "season": "season",
    "player": "player p person competitor participant athlete",
    "team": "team club school college university pair side",
}
_SIDES = {
    "winner": "winner winning victor champion",
    "loser": "loser looser losing",
    "first": "home host challenger our my your me us for",
    "second": "away visitor visiting guest opponent opp opposing opposition defender challenged "
    "challengee defended their them against",
}
_FILLER = (
    "match the of or by who is was full final total played on super champions championship play "
    "did you code flag actual in closing value"
)
_WORDS = {
    **{word: ("topic", topic) for topic, words in _TOPICS.items() for word in words.split()},
    **{word: ("side", side) for side, words in _SIDES.items() for word in words.split()},
    **dict.fromkeys(("won", "win", "w", "victory"), ("won", "winner")),
    **dict.fromkeys(("lost", "loss", "lose", "l"), ("won", "loser")),
    **dict.fromkeys(("partner", "teammate"), ("partner", "")),
    **dict.fromkeys(("name", "forename", "surname"), ("name", "")),
    **dict.fromkeys(_FILLER.split(), ("filler", "")),
}
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "first": 1, "second": 2}
_LETTERS = {"a": 1, "b": 2, "c": 3, "d": 4}
_PHRASES = {
    r"\btie break": "tiebreak",
    r"\b(double faults?|df|dbf)\b": "doublefaults",
    r"\bace\b": "aces",
    r"\b(svpt|serv(e|ice) points( played)?)\b(?! won)": "servepoints",
    r"\b(1 st|first) (serves? )?in\b": "firstin",
    r"\b(1 st|first) (serves? )?(points )?won\b": "firstwon",
    r"\b(2 nd|second) (serves? )?(points )?won\b": "secondwon",
    r"\b(sv gms|serv(e|ice) games( played)?)\b(?! won)": "servegames",
    r"\b(bp|break points) (saved|faced)\b": r"breakpoints\2",
    r"\bbest of( sets)?\b": "bestof",
    r"\b(first ?|given |f)name\b": "forename",
    r"\b(last|family) ?name\b|(?<=\w )lname\b": "surname",
    r"^((winner|loser|player|opponent|partner|p)( \w)?) first$": r"\1 forename",
    r"^((winner|loser|player|opponent|partner|p)( \w)?) last$": r"\1 surname",
    r"\b(lost to|(won|beaten|defeated) by)\b": "winner",
    r"\b(runners? up|defeated|beaten|beat)\b": "loser",
    r"\b(winner|loser|player|opponent|partner|name) s\b(?! \d)": r"\1",
    r"\b([1-5]) (st|nd|rd|th) (set|player|team)": r"\3 \1",
    r"^([1-5]) set$": r"set \1",
    r"(?<=\w )period (?=[1-5]$)": "set ",
    r"\bfirst set\b": "set 1",
    r"\bsecond set\b": "set 2",
    r"\bthird set\b": "set 3",
    r"\bfourth set\b": "set 4",
    r"\bfifth set\b": "set 5",
    r"^event (?=\w+ player|player|winner|loser|home|away)": "",
    r"(^|\d |score |team |player )local( \d)?$": r"\1home\2",  # in Spanish, but not in "date local"
    r"^(division|div|box|group|flight|pool) (number|num|no)$": r"\1",
    r"\bw o\b": "wo",
    r"\byour match\b": "match",
    r"\bplayed (on|at)\b|^played$": "date",
}
# A remark, as in "Score (winner first)", and not a side, as in "Games (home)".
_REMARK = re.compile(r"(?i)\((?!(home|away|winner|loser|w|l|(player|team|p)? ?[12ab])\)).*?\)")
# As in homeScore, and in スコアA.
_BETWEEN_WORDS = re.compile(r"(?<=[a-z\u3040-\ud7af])(?=[A-Z])|(?<=[A-Z])(?=[\u3040-\ud7af])")
_NO_HEADER = re.compile(r"Unnamed: \d+|column_\d+")
_LONGEST = 120


@dataclass(frozen=True)
class Meaning:
    topic: str | None = None
    side: str | None = None
    """winner or loser; or first or second, as for home and away."""
    numbers: tuple[tuple[str, int], ...] = ()
    """Each number with what it counts: ("set", 1), ("player", 2), ("letter", 1) or ("", 1)."""
    partner: bool = False
    words: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()

    @property
    def is_stated(self) -> bool:
        return self.side in ("winner", "loser")

    @property
    def is_of_a_team(self) -> bool:
        """As `Team result` is, which need not be that of the row's own match."""
        return "team" in self.words and not any(self.seat)

    @property
    def may_name(self) -> bool:
        """Whether it could head players' names, leaving aside any unknown words."""
        marked = self.side or self.numbers or self.partner or "name" in self.words
        return self.topic in ("player", "team") or (self.topic is None and bool(marked))

    @property
    def names(self) -> bool:
        return self.may_name and not self.unknown

    @property
    def seat(self) -> tuple[str | None, tuple[int, ...], bool]:
        """What a player's name, id and rating have in common."""
        return self.side, tuple(number for _, number in self.numbers), self.partner

    @property
    def stem(self) -> tuple[str, ...]:
        """Its words without sides and numbers, which `Home score` and `Away score` share."""
        marks = ("side", "won", "partner", "filler")
        plain = (w for w in self.words if _WORDS.get(w, "-")[0] not in marks and not w.isdigit())
        return tuple(word for word in plain if word not in _NUMBERS and word not in _LETTERS)

    @property
    def side_number(self) -> int | None:
        """In `Player 2 Team 1` and in `A2`, the side is 1."""
        numbers = [each for each in self.numbers if each[0] != "set"]
        if [owner for owner, _ in numbers] != ["player", "letter"]:
            numbers.sort(key=lambda each: each[0] not in ("team", "letter"))
        return numbers[0][1] if numbers else None

    def side_among(self, players: Sequence["Meaning"]) -> int | None:
        """The side, 0 or 1, that it is about, given the headers of the two sides' names."""
        worded = [each.side for each in players]
        if self.side:
            is_second = self.side in ("loser", "second")
            return worded.index(self.side) if self.side in worded else int(is_second)
        numbered = [each.side_number for each in players]
        if (number := self.side_number) in (1, 2):
            return int((number == 2) != (numbered == [2, 1]))
        return None


@lru_cache(maxsize=4096)
def meaning_of(header: str) -> Meaning:
    words = tuple(_words("" if _NO_HEADER.fullmatch(header) else header[:_LONGEST]))
    found: dict[str, list[str]] = {"topic": [], "side": [], "won": [], "partner": []}
    numbers, unknown, counted = [], [], ""
    for word in words:
        kind, value = _WORDS.get(word, ("", ""))
        if word in _LETTERS:
            numbers.append((counted if counted == "team" else "letter", _LETTERS[word]))
        elif number := _NUMBERS.get(word) or (int(word) if re.fullmatch("0?[1-9]", word) else 0):
            numbers.append((counted, number))
        elif kind:
            found.setdefault(kind, []).append(value)
        else:
            unknown.append(word)
        counted = value if value in ("player", "team", "set") else ""
    sides, won = found["side"], found["won"]
    is_placed = bool({"first", "second"} & set(sides))
    is_owned = is_placed or any(owner for owner, _ in numbers)
    if is_placed and "winner" in words:  # "Home winner" says what "Home won" does.
        sides, won = [each for each in sides if each != "winner"], ["winner"]
    topic = _topic(found["topic"], words, marks=len(numbers) + bool(sides or won))
    # "Won/Lost" and "Player A wins" hold verdicts, but "Won by" names and "Games won" games.
    is_verdict = {"winner", "loser"} <= {*sides, *won} or (won and is_owned)
    if is_verdict and topic in (None, "player", "team"):
        topic, won = "result", []
    side = next(iter(sides if is_owned else sides + won), None)
    return Meaning(topic, side, tuple(numbers), bool(found["partner"]), words, tuple(unknown))


def _topic(topics: list[str], words: tuple[str, ...], marks: int) -> str | None:
    """What a column holds, given its topics in order and how many sides and numbers mark it."""
    if "surname" in words or "forename" in words:
        return "player"
    if topics[1:] and words[-1] in ("description", "details", "info"):  # "Round description"
        topics = topics[:-1]
    topic = next((each for each in _TOPICS if each in topics), None)
    if topic in ("kind", "tour", "league") and "player" in topics and marks:
        return "other" if topic != "kind" or "type" in words else "player"  # "Doubles player 1"
    if topic == "player" and topics[-1] == "team" and (marks < 2 or "school" in words):
        return "team"  # "Player 1 club", but not "Player 1 team 2"
    if topic in ("set", "sets"):  # "Set 1" and "Sets 1 home" are one set; "P1 sets" are those won.
        is_numbered = topic == "set" and any(word.isdigit() or word in _NUMBERS for word in words)
        return "set" if marks > 1 or is_numbered else "sets"
    return topic


def _words(header: str) -> Iterator[str]:
    plain = unaccented(_BETWEEN_WORDS.sub(" ", _REMARK.sub(" ", header.replace("%", " pct "))))
    text = " ".join(IN_ENGLISH.get(word, word) for word in re.findall(r"[^\W\d_]+|\d+", plain))
    for phrase, words in _PHRASES.items():
        text = re.sub(phrase, words, text)
    for word in text.split():
        yield from _known_parts(word) or [word]


def _known_parts(word: str) -> list[str]:
    """A plural as its singular, and `wrank` or `matchdate` as two words."""
    if word in _WORDS or word in _NUMBERS:
        return [word]
    if len(word) > 3 and (single := re.sub(r"(?<=ss)es$|s$", "", word)) in _WORDS:
        return [single]
    for at in range(1, len(word)):
        head, tail = word[:at], word[at:]
        if head in _WORDS and (len(head) > 2 or (head in "wl" and (len(tail) > 2 or tail == "l"))):
            is_mark = tail in ("a", "b", "l", "id")
            if parts := [tail] if is_mark else _known_parts(tail) if len(tail) > 2 else []:
                return [head, *parts]
    return []
