"""`Club`: every way to read and change a club file."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypeVar

import polars as pl

from netcord import cache, progress
from netcord.club import (
    anonymity,
    disputes,
    entering,
    exporting,
    fixtures,
    log,
    members,
    merging,
    rounds,
    views,
)
from netcord.club.disputes import Dispute
from netcord.club.divisions import gives_no_order
from netcord.club.importing import Imported, Importer
from netcord.club.kinds import boxes as box_leagues
from netcord.club.kinds import evening, ladder, leagues
from netcord.club.log import Change
from netcord.club.members import Members
from netcord.club.rounds import Steps
from netcord.club.rules import Kind, Rules, changed, usual_rules
from netcord.club.sheet_results import in_editions
from netcord.club.store import Competition, Store, as_name
from netcord.club.strengths import Strengths, form_of, strengths, strongest_first
from netcord.data import club_file
from netcord.data.layouts.club_file import stored_header, stored_members
from netcord.data.loading import Data, load
from netcord.errors import NetcordError, require_choice, require_whole
from netcord.lists.entrants import Names, read_entries, tidy_name
from netcord.matches.divisions import division_word
from netcord.matches.seasons import DateLike, as_date
from netcord.matches.table import Matches
from netcord.messages import setting
from netcord.output import PathLike, as_path, write_files
from netcord.rating.club_scale import rating_header, stated_scale
from netcord.results import Result

R = TypeVar("R", bound=Result)


class Club:
    """A club file: its members, competitions, results and log.

    The object holds only a path, so any thread may use it, and other processes may use the file.
    Each change is on disk, whole, when its call returns, or else is not made at all. A call that
    changes the file gives the `Change` for `undo`, or None if the file already said so.

    >>> club = netcord.Club.create("riverside.netcord", members=["Ann", "Bea", "Cat"])
    >>> _ = club.add_competition("Box league", "boxes")
    >>> _ = club.start_round("Box league")
    >>> club.enter_match("Box league", "Ann", "Bea", "3-6 4-6").text
    'Bea beat Ann 6-3 6-4 (Box league)'
    >>> club.show("Box league").headline
    'Bea is first in Box 1; 2 matches to play'
    """

    def __init__(self, path: PathLike) -> None:
        self.path = as_path(path).absolute()
        with self._reading():
            pass

    @classmethod
    def create(
        cls,
        path: PathLike,
        sheet: Data | Matches | None = None,
        *,
        members: Names | None = None,
        **reading: Any,
    ) -> "Club":
        """Start a new file, perhaps from a sheet of results or a list of members."""
        with new_file(path) as club:
            if members is not None:
                club.add_members(members)
            if sheet is not None:
                club.import_results(sheet, **reading)
        return cls(path)

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Club: {self.path}>"

    # Members

    def members(self) -> pl.DataFrame:
        """A row a member: member, status (active, away or anonymous), level, sex and spellings."""
        with self._reading() as store:
            return members.table(store)

    def add_member(
        self, name: str, *, level: float | None = None, sex: Literal["f", "m"] | None = None
    ) -> Change | None:
        """Add a member. A starting `level` is on any scale on which higher is better."""

        def add(store: Store) -> None:
            known, facts = Members(store), members.checked_facts(level=level, sex=sex)
            member = known.add(known.free_name("name", name), active=True, **facts)
            store.say("Added the member ", store.mention([member]))

        return self._change(add)

    def add_members(self, names: Names, *, guests: bool = False) -> Change | None:
        """Add those of a list or file who are not yet members. `guests` are marked as away."""
        entries = read_entries(names)
        return self._change(lambda store: members.add_listed(store, entries, guests=guests))

    def change_member(
        self,
        member: str,
        *,
        active: bool | None = None,
        level: float | None = None,
        sex: Literal["f", "m"] | None = None,
        spelling: str | None = None,
    ) -> Change | None:
        """Mark a member as active or away, set a level (0 for none) or sex, or add a spelling."""
        facts = members.checked_facts(level=level, sex=sex, active=active)
        return self._change(lambda store: members.change(store, member, facts, spelling))

    def rename(self, member: str, name: str) -> Change | None:
        """Give a member another name. The old one stays as a spelling."""
        return self._change(lambda store: members.rename(store, member, name))

    def merge(self, member: str, into: str) -> Change | None:
        """Make two members one, under the name of the second."""
        return self._change(lambda store: rounds.settle(store, merging.merge(store, member, into)))

    def anonymise(self, member: str) -> Change:
        """Remove a member's names from the file, its log and the cache. Their results stay."""
        with self._writing() as store:
            anonymity.anonymise(store, member)
            (change,) = log.changes(store, 1)
        cache.clear()  # Its entries do not say which data they came from.
        club_file.compact(self.path)
        return change

    # Competitions

    def competitions(self) -> pl.DataFrame:
        """A row for each: competition, kind, its latest round, and whether that is under_way."""
        with self._reading() as store:
            latest = [(each, store.rounds(each)[-1:]) for each in store.competitions()]
        rows = [
            (
                each.name,
                each.kind,
                last[0].name if last else None,
                bool(last and not last[0].closed),
            )
            for each, last in latest
        ]
        schema = {"competition": str, "kind": str, "round": str, "under_way": bool}
        return pl.DataFrame(rows, schema, orient="row")

    def rules(self, competition: str) -> Rules:
        """A competition's rules."""
        with self._reading() as store:
            return store.competition(competition).rules

    def rounds(self, competition: str) -> list[str]:
        """The names of a competition's rounds, from the first."""
        with self._reading() as store:
            return [each.name for each in store.rounds(store.competition(competition))]

    def steps(self, competition: str) -> Steps:
        """What can be done next in a competition, and what kind of round would come next."""
        with self._reading() as store:
            return rounds.steps(store, store.competition(competition))

    def add_competition(self, name: str, kind: Kind, **rules: Any) -> Change | None:
        """Add boxes, a ladder, a knockout, groups, an evening, teams or matches, with `Rules`."""
        own = changed(usual_rules(kind), kind, rules)
        return self._change(lambda store: rounds.add_competition(store, name, kind, own))

    def change_competition(
        self,
        competition: str,
        *,
        name: str | None = None,
        closed_rounds: bool = False,
        **rules: Any,
    ) -> Change | None:
        """Change a competition's name or rules. Closed rounds keep theirs, unless asked for too."""
        return self._change(
            lambda store: rounds.change_competition(
                store, store.competition(competition), name, rules, closed_rounds=closed_rounds
            )
        )

    def propose_boxes(
        self,
        competition: str,
        entrants: Iterable[str] = (),
        *,
        without: Iterable[str] = (),
        placed: Mapping[str, int] | None = None,
        by: Literal["rating", "order"] = "rating",
    ) -> views.ProposedBoxes:
        """The next round's boxes, with those `placed` in the boxes given. Nothing is changed."""
        entrants = _listed(entrants)
        known = self._strengths(by, entrants)
        with self._reading() as store:
            own = _of_kind(store, competition, "boxes")
            plan = box_leagues.propose(store, own, known, entrants, without, placed or {})
            names = box_leagues.box_names(store, own, len(plan.boxes))
            return self._own(views.proposed(store, own, plan, names))

    def propose_order(self, entrants: Names) -> list[str]:
        """Players or pairs as `start_round` would rank them, best first. Nothing is changed."""
        known = self._strengths("rating", names := _listed(entrants))
        with self._reading() as store:
            return [
                *map(store.name, strongest_first(Members(store).sides("entrants", names), known))
            ]

    def start_round(
        self,
        competition: str,
        entrants: Names = (),
        *,
        boxes: box_leagues.ByHand | None = None,
        without: Iterable[str] = (),
        by: Literal["rating", "order"] = "rating",
        name: str | None = None,
        start: DateLike | None = None,
        seed: int = 0,
    ) -> Change | None:
        """Close the latest round and start the next: new boxes, a ladder, a draw or an evening."""
        require_whole("seed", seed, 0)
        names, first_day = _listed(entrants), _day("start", start)
        with self._reading() as store:
            own = store.competition(competition)
            tonight = None
            if own.kind == "evening":
                present = Members(store).sides("entrants", names)
                tonight = evening.request(store, None, own.rules, present, None)
        if own.kind != "boxes" and (boxes is not None or without):
            given = setting("without" if without else "boxes")
            raise NetcordError(given + " is only for a box league.", kind="usage")
        # Fitting and planning are slow, so they are done before the file is locked.
        is_ranked = boxes is None if own.kind == "boxes" else names and own.kind != "teams"
        known = self._strengths(by, names, for_evening=bool(tonight)) if is_ranked else {}
        planned = tonight.planned(known, seed) if tonight else []

        def begin(store: Store) -> None:
            own, divisions = store.competition(competition), {}
            if own.kind == "boxes":
                divisions = box_leagues.next_divisions(store, own, known, names, without, boxes)
            round = rounds.next_round(store, own, name, first_day)
            if divisions:
                leagues.enter_divisions(store, round, divisions)
            elif tonight:
                evening.apply(store, round, tonight, planned)
            elif own.kind == "teams":
                rounds.enter_teams(store, round, names)
            elif own.kind != "matches":
                ranked = strongest_first(Members(store).sides("entrants", names), known)
                rounds.enter_sides(store, own, round, ranked, seed)
            rounds.settle(store, [round.id])

        return self._change(begin)

    def close_round(self, competition: str) -> Change | None:
        """End the round under way. After that, its results can only be corrected."""

        def close(store: Store) -> None:
            own = store.competition(competition)
            round = rounds.find_round(store, own, None)
            store.close(round)
            store.say(f"Closed {own.name}, {round.name}")

        return self._change(close)

    def join(self, competition: str, entrant: str, division: str | None = None) -> Change | None:
        """Add someone to the round under way, by default at the bottom; or move them to a box."""
        return self._change(
            lambda store: rounds.join(
                store,
                store.competition(competition),
                Members(store).side("entrant", entrant),
                division,
            )
        )

    def withdraw(self, competition: str, entrant: str) -> Change | None:
        """Take someone out of the boxes, groups or ladder under way. Their results stand."""
        return self._change(
            lambda store: rounds.withdraw(
                store, store.competition(competition), Members(store).side("entrant", entrant)
            )
        )

    def challenge(self, competition: str, a: str, b: str) -> Change | None:
        """On a ladder, `a` challenges `b`."""

        def add(store: Store) -> None:
            own, known = _of_kind(store, competition, "ladder"), Members(store)
            sides = known.side("a", a), known.side("b", b)
            ladder.challenge(store, store.open_round(own), *sides)
            store.say(
                store.mention(sides[0]), " challenged ", store.mention(sides[1]), f" ({own.name})"
            )

        return self._change(add)

    def replan(
        self,
        competition: str,
        present: Names,
        *,
        after: int | None = None,
        rounds: int | None = None,
        courts: int | None = None,
        seed: int = 0,
    ) -> Change | None:
        """Plan the rest of an evening for those now `present`, keeping the rounds with scores."""
        names = _listed(present)
        given = {name: n for name, n in (("rounds", rounds), ("courts", courts)) if n is not None}
        with self._reading() as store:
            own = _of_kind(store, competition, "evening")
            round, sides = store.open_round(own), Members(store).sides("present", names)
            turns = max((each.turn or 1 for each in store.fixtures(round)), default=1)
            rules = changed(own.rules, own.kind, {"rounds": turns} | given)
            asked = evening.request(store, round, rules, sides, after)
        planned = asked.planned(self._strengths("rating", names, for_evening=True), seed)

        def apply(store: Store) -> None:
            if store.open_round(store.competition(competition)) != round:
                raise NetcordError("Another evening was started meanwhile. Plan again.")
            evening.apply(store, round, asked, planned)
            store.say(f"Planned {own.name} again from round {len(asked.kept) + 1}")

        return self._change(apply)

    def show(
        self,
        competition: str | None = None,
        *,
        round: str | None = None,
        division: str | None = None,
    ) -> views.RoundState:
        """A round's table, ladder or bracket, and what is still to play. By default the latest."""
        with self._reading() as store:
            own = store.competition(competition)
            chosen = rounds.find_round(store, own, round)
            division = None if division is None else rounds.find_division(store, chosen, division)
            return self._own(views.state_of(store, own, chosen, division))

    def entrants(self, competition: str) -> list[str]:
        """The players, pairs or teams in the latest round, without those who have left."""
        with self._reading() as store:
            entries = store.entries(rounds.find_round(store, store.competition(competition), None))
            return [each.team or store.name(each.side) for each in entries if not each.withdrawn]

    # Results

    def fixture(self, fixture: int) -> fixtures.FixtureState:
        """A fixture's competition, sides and result."""
        with self._reading() as store:
            return fixtures.state_of(store, fixture)

    def enter_result(
        self,
        fixture: int,
        score: str,
        *,
        winner: str | None = None,
        day: DateLike | None = None,
        correct: bool = False,
    ) -> Change | None:
        """Enter a fixture's score, from the view of its first side. Only `correct` replaces one."""
        played = _day_played(day)
        return self._change(
            lambda store: entering.enter(
                store, store.fixture(fixture), score, winner=winner, day=played, correct=correct
            )
        )

    def enter_match(
        self,
        competition: str,
        a: str,
        b: str,
        score: str,
        *,
        winner: str | None = None,
        day: DateLike | None = None,
        teams: Sequence[str] | None = None,
        correct: bool = False,
        rematch: bool = False,
    ) -> Change | None:
        """Enter a score by the two sides' names, from the view of `a`, in the round under way."""
        played = _day_played(day)

        def enter(store: Store) -> None:
            known, own = Members(store), store.competition(competition)
            sides = known.side("a", a), known.side("b", b)
            fixture = entering.fixture_between(
                store, own, sides, day=played or date.today(), teams=teams, rematch=rematch
            )
            entering.enter(
                store,
                fixture,
                score,
                winner=winner,
                day=played,
                correct=correct,
                turned=fixture.sides != sides,
            )

        return self._change(enter)

    def remove_result(self, fixture: int) -> Change | None:
        """Remove a result, or cancel a challenge. A planned match is then still to play."""
        return self._change(lambda store: entering.remove(store, store.fixture(fixture)))

    def dispute(self, fixture: int, score: str, *, winner: str | None = None) -> None:
        """Keep a second score beside a fixture's result, for the organiser. It is not logged."""
        with self._writing() as store:
            seat = entering.seat_of(store, store.fixture(fixture).sides, winner)
            disputes.add(store, fixture, score, seat)

    def disputes(self) -> list[Dispute]:
        """Each fixture whose result is disputed, with the other score."""
        with self._reading() as store:
            return disputes.unsettled(store)

    def settle_dispute(self, fixture: int) -> None:
        """Drop a fixture's second score, if it has one."""
        with self._writing() as store:
            disputes.settle(store, fixture)

    def import_results(
        self,
        sheet: Data | Matches,
        *,
        competition: str | None = None,
        replace: bool = False,
        round_start: DateLike | None = None,
        **reading: Any,
    ) -> Imported:
        """Add what is new in a sheet, and list conflicts. `reading` is as for `load`."""
        matches = sheet if isinstance(sheet, Matches) else load(sheet, **reading)
        rows, found = in_editions(matches, _day("round_start", round_start)), []
        form = form_of(matches) if any(map(gives_no_order, rows["division"].unique())) else {}

        def add(store: Store) -> None:
            found.append(Importer(store, competition, replacing=replace).run(rows, form))
            store.keep_header("division", division_word(matches))
            store.keep_header("rating", rating_header(matches))

        self._change(add)
        return self._own(found[0], matches)

    def matches(self) -> Matches:
        """The results, for any question. It is `netcord.load` of the file."""
        return load(self.path)

    def export(self) -> exporting.Export:
        """Every result and member. Saved as a workbook, it reads back as the same results."""
        with self._reading() as store:
            return self._own(exporting.export(store, self.path.stem))

    # The log and settings

    def changes(self, most: int = 100) -> list[Change]:
        """The log, from the latest change back."""
        require_whole("most", most, 1, 10**9)
        with self._reading() as store:
            return log.changes(store, most)

    def undo(self, change: int | None = None) -> Change | None:
        """Undo a change, by default the latest that stands. Undoing an undo does it again."""
        return self._change(lambda store: rounds.settle(store, log.undo(store, change)))

    def setting(self, name: str, default: Any = None) -> Any:
        """A value that a program has kept in the file."""
        with self._reading() as store:
            return store.setting(name, default)

    def set_setting(self, name: str, value: Any) -> None:
        """Keep any JSON value, or remove it with None. It is not logged, undone or exported."""
        with self._writing() as store:
            store.set_setting(as_name("name", name), value)

    def as_bytes(self) -> bytes:
        """A whole copy of the file, which is safe to take while it is in use."""
        with self._reading() as store:
            return store.db.serialize()

    @contextmanager
    def _reading(self) -> Iterator[Store]:
        with club_file.transaction(self.path) as db:
            yield Store(db)

    @contextmanager
    def _writing(self) -> Iterator[Store]:
        with club_file.transaction(self.path, write=True) as db:
            yield Store(db)

    def _change(self, make: Callable[[Store], object]) -> Change | None:
        with self._writing() as store:
            log.begin(store)
            make(store)
            progress.checkpoint()  # Work that has been cancelled changes nothing.
            return log.finish(store)

    def _own(self, result: R, sheet: Matches | None = None) -> R:
        """A result that knows its files, and so is never saved over them."""
        if sheet is None:
            return replace(result, inputs=(self.path,))
        notes = (*sheet.audit.notices(), *result.notes)
        return replace(result, inputs=(self.path, *sheet.inputs), notes=notes)

    def _strengths(self, by: str, names: Sequence[str], *, for_evening: bool = False) -> Strengths:
        require_choice("by", by, ("rating", "order"))
        if by == "order":
            return {}
        with self._reading() as store:
            people = stored_members(store.db)
            direction = stated_scale(stored_header(store.db, "rating"), [0]).slope
            people = people.with_columns(pl.col("level") * direction)
            played = store.db.execute("SELECT 1 FROM fixture WHERE outcome NOTNULL").fetchone()
        doubles = for_evening or any("/" in tidy_name(str(name)) for name in names)
        matches = self.matches() if played else None
        return strengths(people, matches, doubles=doubles, unknown_last=not for_evening)


@contextmanager
def new_file(path: PathLike) -> Iterator[Club]:
    """An empty club, which becomes the file at `path` only if all goes well."""

    def require_free() -> None:
        if os.path.lexists(as_path(path)):
            raise NetcordError(f"{path} already exists.", "Choose another name.", kind="file")

    require_free()
    with TemporaryDirectory() as folder:
        write_files({(draft := Path(folder, "new.netcord")): club_file.empty_file()})
        yield Club(draft)
        with club_file.IN_USE:
            require_free()
            write_files({as_path(path): draft.read_bytes()})


def restore(path: Path, backup: bytes) -> Path | None:
    """Make a backup the club at `path`. A club that is there is kept, at the path that is given."""
    with club_file.IN_USE:
        if not path.exists():
            write_files({path: backup})
            return None
        with suppress(NetcordError):  # It may be damaged, and is then kept as it is.
            Club(path)  # Opening it makes it whole after a crash.
        stem = f"{path.stem} before restoring"
        names = (
            path.with_stem(stem if number == 1 else f"{stem} ({number})") for number in count(1)
        )
        kept = next(each for each in names if not os.path.lexists(each))
        write_files({kept: path.read_bytes()})
        write_files({path: backup})
        return kept


def _of_kind(store: Store, name: str, kind: Kind) -> Competition:
    competition = store.competition(name)
    if competition.kind != kind:
        cause = f": {competition.name} is of the kind {competition.kind}, and this needs {kind}."
        raise NetcordError(setting("competition") + cause, kind="usage")
    return competition


def _listed(names: Names) -> list[str]:
    """A list's items as they are, or the names in a file or a frame."""
    if isinstance(names, list | tuple):
        return list(names)
    return [entry.name for entry in read_entries(names)]


def _day(argument: str, value: DateLike | None) -> date | None:
    try:
        return None if value is None else as_date(value)
    except NetcordError as error:
        raise error.at(setting(argument)) from None


def _day_played(value: DateLike | None) -> date | None:
    day = _day("day", value)
    # A phone may be a time zone ahead.
    if day and not date(1900, 1, 1) <= day <= date.today() + timedelta(days=1):
        raise NetcordError(setting("day") + f" must be from 1900 to today, not {day}.")
    return day
