"""Adding a sheet's results to a club file: what is new, what is known, and what disagrees."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import polars as pl

from netcord.club import divisions, entering, rounds
from netcord.club.kinds.leagues import ROUND_ROBINS
from netcord.club.rules import ANY_FORMAT, usual_rules
from netcord.club.scores import checked
from netcord.club.sheet_results import Edition, SheetResult, editions_of, members_named
from netcord.club.store import Competition, Fixture, Round, Side, Store
from netcord.description import Column, Description, Section, Table, text
from netcord.errors import NetcordError
from netcord.matches.editions import BREAK_DAYS
from netcord.messages import Note, as_phrase, setting
from netcord.progress import track
from netcord.results import Result
from netcord.wording import capital, count, listed

_CONFLICTS = pl.Schema(
    {"line": pl.Int64, "date": pl.Date, "sheet": pl.String, "club": pl.String, "fixture": pl.Int64}
)
_NAMES = {"boxes": "Box league", "teams": "Team league", "matches": "Club matches"}
_DRAWN_UP = ("knockout", "groups", "evening")  # No match can be added to their plans.
_ONE_FORMAT = 0.9
_BREAK = timedelta(BREAK_DAYS)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Imported(Result):
    conflicts: pl.DataFrame = field(default_factory=_CONFLICTS.to_frame)
    """Rows that were not imported: line, date, what the sheet says, what the club file has
    against it, and the fixture, if there is one."""
    added: int = 0
    known: int = 0
    """Results that the file already had."""
    replaced: int = 0
    new_members: tuple[str, ...] = ()

    def describe(self) -> Description:
        columns = [
            Column("Line", "{line}", "place"),
            Column("Date", "{date:date}", "brief"),
            text("The sheet says", "sheet"),
            text("The club file", "club"),
        ]
        table = Table("conflicts", "Conflicts, not imported", self.conflicts, columns, top=None)
        others = {"already there": self.known, "replaced": self.replaced}
        others["in conflict"] = self.conflicts.height
        parts = [f"{number:,} {words}" for words, number in others.items() if number]
        names = listed(self.new_members, most=10)
        return Description(
            "; ".join([f"Added {count(self.added, 'result')}", *parts]),
            [Section("conflicts", tables=[table])],
            summary=f"New members: {names}." if names else "",
        )


class Importer:
    """Imports one sheet."""

    def __init__(self, store: Store, into: str | None, *, replacing: bool) -> None:
        self.store, self.replacing = store, replacing
        self.into = None if into is None else store.competition(into)
        played = store.db.execute("SELECT * FROM fixture WHERE outcome NOTNULL")
        self.unclaimed = {each.id: each for each in map(Fixture._make, played)}
        """The file's results for which no row of the sheet has yet been found."""
        self.tally = Counter[str]()
        self.conflicts: list[tuple[int, date | None, str, str, int | None]] = []
        self._fixtures: dict[int, dict[frozenset[Side], list[Fixture]]] = {}
        self._homes: set[int] = set()
        """The rounds that stand for one of the sheet's, and so for no other."""
        self._begun: dict[Round, Edition] = {}
        self._grown: set[Round] = set()

    def run(self, rows: pl.DataFrame, form: Mapping[str, float]) -> Imported:
        """`form` is by name, and orders divisions whose names do not."""
        store = self.store
        (newest,) = store.db.execute("SELECT coalesce(max(id), 0) FROM member").fetchone()
        members = members_named(store, rows, [*self.unclaimed.values()])
        editions = editions_of(rows, members)
        strengths = {members[name]: value for name, value in form.items()}
        by_day = defaultdict[object, list[Fixture]](list)
        for fixture in self.unclaimed.values():
            by_day[fixture.day, fixture.meeting].append(fixture)
        sorted_out = [self._without_known(edition, by_day) for edition in editions]
        self._homes = {home.id for home, _ in sorted_out if home}
        steps = zip(editions, sorted_out, strict=True)
        for edition, (home, new) in track(steps, "Importing each round", len(editions)):
            if new:
                self._add_edition(edition, home, new, editions)
        lately = max((day for each in editions for day in each.days), default=date.max) - _BREAK
        for round, edition in self._begun.items():
            if max(edition.days, default=lately) < lately:
                store.close(round)
        for round in sorted(self._grown):
            if round.kind in ("boxes", "teams"):
                divisions.enter_players(store, store.round(round.id), strengths)
        rounds.settle(store, [each.id for each in self._grown])
        replaced = f", and replaced {self.tally['replaced']:,}" * bool(self.tally["replaced"])
        store.say(f"Imported {count(self.tally['added'], 'result')}{replaced}")
        new_members = tuple(sorted(name for name, id in members.items() if id > newest))
        return Imported(
            title="Import",
            notes=self._notes(newest),
            conflicts=pl.DataFrame(self.conflicts, _CONFLICTS, orient="row"),
            added=self.tally["added"],
            known=self.tally["known"],
            replaced=self.tally["replaced"],
            new_members=new_members,
        )

    def _notes(self, newest: int) -> tuple[str, ...]:
        notes = []
        if away := sum(each > newest for each in self.store.members_who_are("away")):
            when = f"no match in the sheet's last {BREAK_DAYS} days"
            notes.append(f"Marked as away, with {when}: {count(away, 'new member')}.")
        if any(fixture for *_, fixture in self.conflicts) and not self.replacing:
            remedy = "To take the sheet's instead, use " + setting("replace", True) + "."
            notes.append(Note("Where results differ, the club file's were kept.", remedy))
        return tuple(notes)

    def _without_known(
        self, edition: Edition, by_day: dict[object, list[Fixture]]
    ) -> tuple[Round | None, list[SheetResult]]:
        """The round that already holds some of these results, if any, and the other results."""
        held, new = {}, []
        for result in edition.results:
            alike = (each for each in by_day[result.iso_day, result.meeting] if each.id not in held)
            same = (
                each for each in alike if each.id in self.unclaimed and result.agrees_with(each)
            )
            if fixture := next(same, None):
                held[fixture.id] = fixture
            else:
                new.append(result)
        if not held:
            return None, new
        home = self.store.round(Counter(each.round for each in held.values()).most_common(1)[0][0])
        if not edition.days:  # Without dates, a few like results in another round are chance.
            in_home = sum(bool(each.outcome) for each in self.store.fixtures(home))
            if 2 * len(held) < min(len(edition.results), in_home):
                return None, edition.results
        self.tally["known"] += len(held)
        for id in held:
            del self.unclaimed[id]
        return home, new

    def _add_edition(
        self, edition: Edition, home: Round | None, new: list[SheetResult], editions: list[Edition]
    ) -> None:
        store = self.store
        competition = store.competition_of(home) if home else self._competition(edition, editions)
        earlier = store.rounds(competition)
        home = home or self._round_continued(edition, earlier)
        if home is None and competition.kind not in _NAMES:
            for result in new:
                self._conflict(result, f"{competition.name} has no round under way.")
            return
        if home is None:
            first_day = min(edition.days, default=None)
            home = rounds.add_round(store, competition, competition.kind, edition.name, first_day)
            self._begun[home] = edition
        self._homes.add(home.id)
        # The file knows when its later rounds began, which a sheet can only suggest.
        later = earlier[earlier.index(home) + 1 :] if home in earlier else []
        for result in new:
            begun = [each for each in later if (each.start or "") <= (result.iso_day or "9")]
            meet_in = (each for each in begun[::-1] if self._between(each, result))
            round = next(meet_in, home)
            # A fixture that the file has planned leaves no doubt.
            waiting = any(not each.outcome for each in self._between(round, result))
            if edition.doubt and not waiting:
                raise NetcordError(edition.doubt.text, edition.doubt.remedy)
            self._add(result, competition, round, edition)

    def _competition(self, edition: Edition, editions: list[Edition]) -> Competition:
        if self.into:
            return self.into
        name, known = edition.event or _NAMES[edition.kind], self.store.competitions()
        alike = [each for each in editions if (each.event or _NAMES[each.kind]) == name]
        if edition.doubles and not all(each.doubles for each in alike):
            name += " doubles"
        elif edition.kind == "teams" and any(each.kind != "teams" for each in alike):
            name += " teams"
        found = [each for each in known if each.name.casefold() == name.casefold()]
        if not found and not edition.event and edition.kind == "boxes" and not edition.doubles:
            found = [each for each in known if each.kind == "boxes" and each.rules.everyone]
        if len(found) > 1:
            raise NetcordError(
                f"The sheet could be of {listed([each.name for each in found], 'or')}.",
                "Choose with " + setting("competition") + ".",
            )
        if found:
            return found[0]
        own = [each for each in alike if each.doubles == edition.doubles]
        formats = Counter(result.played.format for result in own[-1].results)
        usual, times = formats.most_common(1)[0]
        rules = replace(
            usual_rules(edition.kind),
            match_format=usual if usual and times >= _ONE_FORMAT * formats.total() else ANY_FORMAT,
            everyone=len(own) == len(editions),
        )
        return rounds.add_competition(self.store, name, edition.kind, rules)

    def _round_continued(self, edition: Edition, earlier: list[Round]) -> Round | None:
        """The round to which results belong when the file has none of them yet."""
        days = edition.days
        for round in earlier[::-1]:
            if round.kind == "boxes" and round.id in self._homes:
                continue
            dated = (round.start, *(each.day for each in self.store.fixtures(round)))
            own = sorted(map(date.fromisoformat, filter(None, dated)))
            if own and days and own[0] <= days[0] and days[-1] <= own[-1]:
                return round
            is_near = not (own and days) or own[0] - _BREAK <= days[0] <= own[-1] + _BREAK
            if is_near and not round.closed and self._fits(edition, round):
                return round
        return None

    def _fits(self, edition: Edition, round: Round) -> bool:
        """Boxes have moved on if most results are rematches, or have someone in another box."""
        if round.kind != "boxes":
            return True
        boxes = {entry.side: entry.division for entry in self.store.entries(round)}

        def fits(result: SheetResult) -> bool:
            if met := self._between(round, result):
                return any(not each.outcome or result.agrees_with(each) for each in met)
            division = self._division(round, result.division)
            return all(boxes.get(side, division) == division for side in result.sides)

        return 2 * sum(map(fits, edition.results)) > len(edition.results)

    def _add(
        self, result: SheetResult, competition: Competition, round: Round, edition: Edition
    ) -> None:
        between = self._between(round, result)
        meet_once = round.kind in (*ROUND_ROBINS, "knockout")
        days = edition.days if between else []
        for held in (each for each in between if each.id in self.unclaimed):
            is_same = result.agrees_with(held)
            redated = is_same and days and str(days[0]) <= (held.day or "") <= str(days[-1])
            if meet_once or redated or held.day == result.iso_day:
                del self.unclaimed[held.id]
                if is_same:
                    self.tally["known"] += 1
                elif self.replacing:
                    self._fill(result, competition, round, held, "replaced")
                else:
                    self._conflict(result, entering.in_words(self.store, held), held)
                return
        if waiting := [each for each in between if not each.outcome]:
            self._fill(result, competition, round, waiting[0], "added")
        elif not self._takes(round, result):
            self._conflict(result, f"{round.name} of {competition.name} has no such fixture.")
        elif len(result.meeting) < 2 or set(result.sides[0]) & set(result.sides[1]):
            self._conflict(result, "Two of these names are one member's.")
        else:
            self.store.insert(
                "fixture",
                round=round.id,
                division=self._division(round, result.division),
                stage=result.stage,
                **result.seats,
                **dict(zip(("a_team", "b_team"), result.teams, strict=True)),
                **result.played._asdict(),
                day=result.iso_day,
                details=result.stored_details(competition.name, round.name),
            )
            self._grown.add(round)
            self.tally["added"] += 1

    def _fill(
        self,
        result: SheetResult,
        competition: Competition,
        round: Round,
        fixture: Fixture,
        done: str,
    ) -> None:
        """Give a fixture the sheet's result, if the rules allow it."""
        store, played = self.store, result.played_as(fixture)
        store.db.execute("SAVEPOINT fill")
        try:
            if round.kind in _DRAWN_UP and played.score:
                score, is_draw = played.score, round.kind == "knockout"
                played = checked(score, played.winner, round.rules, needs_winner=is_draw)
            entering.record(store, round, fixture.id, played, result.iso_day)
        except NetcordError as error:
            store.db.execute("ROLLBACK TO fill")
            self._conflict(result, capital(as_phrase(error.text).worded(lambda part: part.name)))
        else:
            details = result.stored_details(competition.name, round.name, fixture)
            store.update("fixture", fixture.id, details=details)
            self.tally[done] += 1
        store.db.execute("RELEASE fill")
        del self._fixtures[round.id]

    def _takes(self, round: Round, result: SheetResult) -> bool:
        """Whether a round can have this match, which is not among its fixtures."""
        if round.kind == "ladder":
            return result.meeting <= {entry.side for entry in self.store.entries(round)}
        return round.kind not in _DRAWN_UP and (round.kind == "teams") == all(result.teams)

    def _between(self, round: Round, result: SheetResult) -> list[Fixture]:
        """The round's fixtures between this result's two sides."""
        if round.id not in self._fixtures:
            self._fixtures[round.id] = defaultdict(list)
            for fixture in self.store.fixtures(round):
                self._fixtures[round.id][fixture.meeting].append(fixture)
        return self._fixtures[round.id][result.meeting]

    def _division(self, round: Round, written: str | None) -> str | None:
        """The round's own name for a division, as "Box 2" for a sheet's "2"."""
        try:
            return written and rounds.find_division(self.store, round, written)
        except NetcordError:
            return written

    def _conflict(self, result: SheetResult, against: str, fixture: Fixture | None = None) -> None:
        says = self.store.in_words(entering.summary_of(self.store, result.sides, result.played))
        self.conflicts.append((result.line, result.day, says, against, fixture and fixture.id))
