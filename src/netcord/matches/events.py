"""Finding the events that a typed name means."""

import re
from typing import NamedTuple

import polars as pl

from netcord.errors import NetcordError
from netcord.spelling import name_words
from netcord.tennis.levels import TOP_LEVEL
from netcord.wording import listed

# The names of one event. Those after the semicolon are hosts, which some sources use as its name.
_OTHER_NAMES = (
    "Australian Open, Aus Open, Aussie Open, AO",
    "French Open, Roland Garros, RG",
    "Wimbledon, The Championships",
    "US Open, USO, Flushing Meadows",
    "Indian Wells Masters, BNP Paribas Open; Indian Wells",
    "Miami Masters, Miami Open; Miami, Key Biscayne",
    "Madrid Masters, Madrid Open, Mutua Madrid Open; Madrid",
    "Rome Masters, Italian Open, Internazionali d'Italia, Internazionali BNL d'Italia; Rome",
    "Canada Masters, Canadian Open, National Bank Open, Rogers Cup; Montreal, Toronto",
    "Cincinnati Masters, Western & Southern Open, Western & Southern Financial Group Masters; "
    "Cincinnati",
    "Paris Masters, BNP Paribas Masters, Bercy, Paris Bercy",
    "China Open; Beijing",
    "Japan Open; Tokyo",
    "Swiss Indoors; Basel",
    "Tour Finals, ATP Finals, ATP World Tour Finals, Masters Cup, WTA Finals, WTA Championships, "
    "WTA Tour Championships; Shenzhen Finals, Guadalajara Finals, Fort Worth Finals, "
    "Cancun Finals, Riyadh Finals",
    "Next Gen Finals, Next Gen ATP Finals, Next Gen",
)
# Words that one source adds to the name of a professional event and another leaves out.
_OPTIONAL_WORDS = re.compile(
    r"the|atp|wta|itf|tennis|open|masters|championships?|international|classic|cup|finals|rolex"
    r"|nitto|(wo|gentle)?mens?|ladies|singles|doubles|main|draw|125|250|500|1000"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
# Files name the Games in many ways, and some only by their host city.
_OLYMPICS = ("olympics", "theolympics", "olympicgames")
_LONGEST_NAME, _MOST_LISTED = 200, 3
NAME_COLUMNS = ("event", "division")


class FoundEvents(NamedTuple):
    by_closeness: list[list[str]]
    """The names that fit, in groups: first the very name, then ever looser fits."""
    season: int | None
    """The year typed beside the name, as in "Wimbledon 2019"."""
    is_vague: bool
    """Whether only words such as "Open" were typed, and they are no event's whole name."""
    names: list[str]
    """All that the event has been called, such as Rome and Rome Masters; or the closest fits."""
    typed: str
    """Without the year."""

    @property
    def condition(self) -> pl.Expr:
        """Whether a match is of this event or division."""
        named = pl.any_horizontal(pl.col(NAME_COLUMNS).is_in(self.names))
        named = pl.col("level") == "olympics" if self._is_olympics else named
        return named if self.season is None else named & (pl.col("season") == self.season)

    @property
    def words(self) -> str:
        """As in "Rome and Rome Masters 2019"."""
        names = listed(self.names)
        if self._is_olympics:
            names = "the Olympics"
        elif len(self.names) > _MOST_LISTED:
            names = f"{len(self.names):,} events that fit “{self.typed}”"
        return f"{names} {self.season or ''}".rstrip()

    @property
    def _is_olympics(self) -> bool:
        return _parsed(self.typed).letters in _OLYMPICS


class _Name(NamedTuple):
    letters: str
    """Without spaces, so that "U.S. Open" is "US Open"."""
    words: frozenset[str]
    main_words: frozenset[str]

    @property
    def spelling(self) -> str:
        """What a misspelling is compared with. A shared "Open" must not make two names alike."""
        return " ".join(sorted(self.main_words or self.words))


class EventFinder:
    """Looks up a table's events and divisions by name, part of a name, or another usual name."""

    def __init__(self, table: pl.DataFrame) -> None:
        names = {name for each in NAME_COLUMNS for name in table[each].drop_nulls().unique()}
        self._names = {name: _parsed(name) for name in sorted(names)}
        self._professional = set(table["event"].filter(table["level"] != "club").unique())
        self._on_tour = set(table["event"].filter(table["level"].is_in(TOP_LEVEL)).unique())

    def find(self, typed: str) -> FoundEvents:
        """The names that fit, in any case and without accents. An unknown one gets suggestions."""
        typed = str(typed)[:_LONGEST_NAME]
        if found := self._fitting(typed, None):
            return found
        year, bare = _YEAR.search(typed), _YEAR.sub("", typed, count=1)
        if year and (found := self._fitting(bare, int(year[0]))):
            return found
        from rapidfuzz import fuzz, process

        spellings = {name: each.spelling for name, each in self._names.items()}
        near = process.extract(
            _parsed(bare).spelling, spellings, scorer=fuzz.ratio, limit=3, score_cutoff=72
        )
        hint = f" Did you mean {listed([name for *_, name in near], 'or')}?" if near else ""
        raise NetcordError(f"No event in this period is called {typed!r}.{hint}", kind="name")

    def _fitting(self, typed: str, season: int | None) -> FoundEvents | None:
        own, names = _parsed(typed), self._names.items()
        if not own.words:
            return None
        same, hosted = _other_names(own)
        groups = [
            [name for name, each in names if each.letters in same],
            [name for name, each in names if own.words <= each.words or each.letters in hosted],
        ]
        if main := own.main_words:
            loose = [(name, each.main_words) for name, each in names if name in self._professional]
            groups.append([name for name, words in loose if main == words])
            groups.append([name for name, words in loose if main < words])
        if not (fitting := [group for group in groups if group]):
            return None
        # A tour's event gains a word such as "Masters", or is named for its country, in some years.
        renamed = [
            name
            for name in self._on_tour.intersection(groups[1])
            if (main and self._names[name].main_words == main)
            or self._names[name].letters in hosted
        ]
        every_name = sorted({*groups[0], *renamed}) or fitting[0]
        return FoundEvents(fitting, season, not (main or groups[0]), every_name, typed.strip())


def at_event(table: pl.DataFrame, typed: str) -> pl.Expr:
    """Whether a match is of the event or division that a typed name means."""
    return EventFinder(table).find(typed).condition


def _parsed(name: str) -> _Name:
    words = ["ch" if word == "challenger" else word for word in name_words(name)]
    main = frozenset(word for word in words if not _OPTIONAL_WORDS.fullmatch(word))
    return _Name("".join(words), frozenset(words), main)


def _other_names(typed: _Name) -> tuple[set[str], set[str]]:
    """The letters of each name for the same event, and of those of an event held at this place."""
    for line in _OTHER_NAMES:
        names, _, places = ([*map(_parsed, part.split(", "))] for part in line.partition("; "))
        # "ATP French Open" has all the words of a name, and only optional ones besides.
        if any(
            typed.letters == each.letters
            or (each.words <= typed.words and each.main_words == typed.main_words)
            for each in names
        ):
            return {each.letters for each in (typed, *names, *places) if each.letters}, set()
        if typed.letters in (each.letters for each in places):
            return {typed.letters}, {each.letters for each in names}
    return {typed.letters}, set()
