"""Trying each plausible reading on a sample of the rows, and ranking them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from netcord.data.layouts.sheet.apply.outcomes import both_sides_win, outcomes
from netcord.data.layouts.sheet.guess.doubts import FIRST_SIDE_WINS, NO_RESULT, doubts_about
from netcord.data.layouts.sheet.guess.facts import facts_of, remarks_of, seat_headers
from netcord.data.layouts.sheet.guess.players import NO_PLAYERS, player_guesses
from netcord.data.layouts.sheet.guess.points import CLOSE, Doubt, Guess, best_few
from netcord.data.layouts.sheet.guess.scores import score_guesses
from netcord.data.layouts.sheet.guess.shapes import shapes
from netcord.data.layouts.sheet.guess.verdicts import verdict_guesses
from netcord.data.tables.cells import NEITHER, digits_of
from netcord.data.tables.columns import Table, headers_of
from netcord.data.tables.reading import (
    NEUTRAL,
    PLAYER_FIELDS,
    SCORE_FIELDS,
    STATED,
    VALUE_FIELDS,
    VERDICT_FIELDS,
    Fields,
    Reading,
)

Match = tuple[tuple[frozenset[str], ...], bool, str | None]
"""The two sides, whether the first of them won, and the score."""
_FEW_ROWS = 0.02
_A_HABIT = 20


@dataclass(frozen=True, eq=False)
class Candidate:
    reading: Reading
    points: float
    sample: Table
    own_doubts: tuple[Doubt, ...] = ()
    is_asked_for: bool = False
    """Whether the user's setting says enough for no doubt to stop it."""
    has_clear_sides: bool = True

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        found = (*doubts_about(self.sample, self.reading), *self.own_doubts)
        if not (self.is_asked_for and self.has_results):
            return found
        is_answered = self.reading.names_winner or self.reading.fields.keys() & {"others", "result"}
        return () if is_answered else tuple(Doubt(each.text) for each in found)

    @property
    def is_stopped(self) -> bool:
        return any(each.stops for each in self.doubts)

    @cached_property
    def has_results(self) -> bool:
        return any(is_won for _, is_won, _ in self.matches.values())

    @cached_property
    def matches(self) -> dict[int, Match]:
        """What it makes of each sampled line that has two sides. A winner comes first."""
        names = [f"{side}{seat}_name" for side in self.reading.sides for seat in ("", "_partner")]
        won = pl.coalesce("won", "winner_sign").replace(NEITHER, None)
        lines = self.sample.rows["line"]
        rows = outcomes(self.sample, self.reading).select(lines, *names, won, "score")
        return {
            line: ((frozenset({a, b}), frozenset({c, d}))[:: won or 1], bool(won), score)
            for line, a, b, c, d, won, score in rows.iter_rows()
            if a and c
        }

    def contradicts(self, other: "Candidate") -> bool:
        """Whether two readings give other players, winners or games in more than a few rows."""
        uses = [{*each.sample.used_by(each.reading.score)} for each in (self, other)]
        # A reading that has only some of the other's score columns does not contradict it.
        by_games = not (uses[0] < uses[1] or uses[1] < uses[0])

        def differ(line: int) -> bool:
            (own, is_won, score), (theirs, is_won_too, games) = (
                each.matches[line] for each in (self, other)
            )
            by_sides = own != theirs if is_won and is_won_too else {*own} != {*theirs}
            return by_sides or (by_games and len({digits_of(score), digits_of(games)} - {""}) > 1)

        return sum(map(differ, self.matches.keys() & other.matches)) > _FEW_ROWS * len(self.matches)


@dataclass(frozen=True, eq=False)
class Choice:
    """A table's candidates, the best first."""

    candidates: list[Candidate]

    def rivals(self, within: float) -> list[Candidate]:
        """The best candidate, and those within some points of it that each give other matches."""
        found = self.candidates[:1]
        for each in self.candidates[1:]:
            # Other players are a far-fetched reading sooner than another winner is.
            players = [{*e.reading.players.values()} for e in (each, found[0])]
            gap = within if players[0] == players[1] else min(within, CLOSE + 1)
            is_close = each.points > found[0].points - gap
            if is_close and each.has_results and all(map(each.contradicts, found)):
                found.append(each)
        return found

    @cached_property
    def taken(self) -> Candidate | None:
        """The best reading, unless it is in serious doubt or has a close rival."""
        close = self.rivals(CLOSE)
        return close[0] if len(close) == 1 and not close[0].is_stopped else None


def choose(table: Table, columns: Mapping[str, str], keeper: str | None) -> Choice:
    """`columns` is what the user has said, and `keeper` the player whose log the table may be."""
    found = [
        replace(each, points=each.points + shape.points)
        for shape, sample in shapes(table, dict(columns))
        for given in _meanings(_spelled_as(sample, columns))
        for each in _candidates(sample, shape.fields | given, keeper)
    ]
    return Choice(sorted(found, key=lambda each: -each.points))


def _meanings(given: Fields) -> Iterator[Fields]:
    """Beside two columns of players, `winner` and `loser` only say which of them won."""
    stated, has_players = Reading(given).only(*STATED), any(map(given.get, (*NEUTRAL, "players")))
    if not (stated and has_players):
        yield given
    if len(stated) == 1 or (stated and has_players):
        verdicts = {"winner": "result", "loser": "loser_named"}
        yield {verdicts.get(field, field): name for field, name in given.items()}


def _spelled_as(table: Table, columns: Mapping[str, str]) -> Fields:
    """The user's fields with the table's own headers. Those that it lacks are for another table."""
    given = {}
    for field, value in columns.items():
        found, word = table.find_with_word(value)
        if field in VALUE_FIELDS or not value:
            given[field] = value
        elif found and (not word or field.endswith("_won")):
            if field in PLAYER_FIELDS and found[0].name in given.values():  # Name, Name
                twins = (e for e in table.unused_by(given) if e.meaning == found[0].meaning)
                found = [next(twins, found[0])]
            given[field] = headers_of(found) + f":{word}" * bool(word)
    return given


def _candidates(table: Table, given: Fields, keeper: str | None) -> Iterator[Candidate]:
    stated = Reading(given)
    has_players = len(stated.only(*stated.sides, "log_of")) > 1 or bool(stated["players"])
    if "others" in given and has_players:
        yield Candidate(stated, 0, table, is_asked_for=True)
        return
    is_asked_for = has_players or bool(given.keys() & {*VERDICT_FIELDS, *SCORE_FIELDS})
    for players in best_few(player_guesses(table, given, keeper), 4):
        if players.points <= -3 and not has_players:
            continue
        known = players.fields | given
        if partner := known.pop("partner", ""):
            known[f"{Reading(known).sides[0]}_partner"] = partner
        for score in best_few(score_guesses(table, known, given), 3):
            fields = score.fields | known
            fields |= facts_of(table, fields)
            reading = Reading(fields | remarks_of(table, fields))
            verdicts = list(verdict_guesses(table, reading, given))
            if not is_asked_for:
                verdicts += _winner_named_first(table, reading)
            best = max(each.points for each in verdicts)
            for verdict in verdicts:
                # Verdicts compete in full with each other, but say little about who played.
                points = players.points + score.points + verdict.points - 0.75 * best
                doubts = (*players.doubts, *verdict.doubts)
                doubts += () if verdict.is_sure else score.doubts
                if not (players.is_sure or score.is_sure):
                    doubts += (Doubt(NO_PLAYERS, stops=True),)
                whole = (Reading({}) if "winner" in verdict.fields else reading) | verdict.fields
                yield Candidate(whole, points, table, doubts, is_asked_for, players.is_sure)


def _winner_named_first(table: Table, reading: Reading) -> Iterator[Guess]:
    """Where no score shows the second side winning, either column may be the winners'."""
    rows = outcomes(table, reading)
    has_verdicts = 2 * rows["won"].count() > rows.height
    decided = rows["winner_sign"].count()
    is_anything = not decided and not all(e.headed for e in table.used_by(reading.only(*NEUTRAL)))
    if len(reading.only(*NEUTRAL)) < 2 or both_sides_win(rows) or has_verdicts or is_anything:
        return
    cut_short = rows["score"].str.contains(r"^[\d\W]+$").sum() - decided
    is_habit = decided >= _A_HABIT and cut_short < 0.1 * decided and -1 not in rows["winner_sign"]
    is_unknown = not any(any(e.seat) or e.names for e in seat_headers(table, reading.fields))
    doubts = (Doubt(FIRST_SIDE_WINS) if decided else Doubt(NO_RESULT, stops=True),)
    yield Guess(_renamed(reading, STATED), 0.1 if is_habit or is_unknown else -5, doubts)
    if is_unknown:
        # In knock-out draws, far more players lose a match than win one.
        first, second = (table.cells(reading[side]).n_unique() for side in NEUTRAL)
        points = -4 if decided >= 2 * _A_HABIT and first < 0.85 * second else 0.1
        yield Guess(_renamed(reading, STATED[::-1]), points, doubts)


def _renamed(reading: Reading, sides: Sequence[str]) -> Fields:
    return {
        field.replace(NEUTRAL[0], sides[0]).replace(NEUTRAL[1], sides[1]): value
        for field, value in reading.fields.items()
    }
