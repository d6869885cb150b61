"""How a round stands: its table, ladder or bracket, its results, and what is still to play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from netcord.club.kinds import evening, knockout, ladder, leagues
from netcord.club.kinds.boxes import Proposal
from netcord.club.rules import ANY_FORMAT, RULES_OF, Kind
from netcord.club.store import Competition, Entry, Fixture, Round, Side, Store
from netcord.data.layouts.club_file import stored_header
from netcord.description import (
    BYE,
    Bracket,
    Column,
    Description,
    Section,
    Slot,
    Table,
    brackets,
    player,
    text,
    won_lost,
)
from netcord.matches.divisions import division_name
from netcord.organise.notices import record_columns, score_grid, who_is_where
from netcord.organise.rules.league_table import WALKOVER_RULE, Standing
from netcord.organise.rules.points import rules_in_words
from netcord.organise.rules.promotion import move_to
from netcord.results import Result
from netcord.spelling import PAIR
from netcord.wording import count, listed

_FIXTURES = pl.Schema(
    {"fixture": pl.Int64, "division": pl.String, "stage": pl.String}
    | dict.fromkeys(("turn", "court"), pl.Int64)
    | dict.fromkeys(("a", "b", "a_team", "b_team", "date", "score", "winner"), pl.String)
)
_STANDINGS = pl.Schema(
    {"division": pl.String, "place": pl.Int64, "player": pl.String, "points": pl.Float64}
    | dict.fromkeys(Standing._fields[3:], pl.Int64)
)
_FILLED_IN = ("date", "score", "winner")
VERB = (
    pl.when(pl.col("winner") == pl.col("a"))
    .then(pl.lit("beat"))
    .when(pl.col("winner") == pl.col("b"))
    .then(pl.lit("lost to"))
    .otherwise(pl.lit("v"))
    .alias("verb")
)
"""What stands between a fixture's sides. A score such as w/o does not say who won."""
_RESULT = text("Result", "verb", "brief")
_PLACE = Column("Place", "{place}", "place")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RoundState(Result):
    """One round of a competition, as it stands."""

    table: pl.DataFrame
    """In a league: division, place, player (a pair or a team), points and the record. On a ladder:
    place, player, move, won, lost and may_challenge. In a knock-out: line, seed and player."""
    fixtures: pl.DataFrame
    """Every match, played or not: fixture (what `enter_result` takes), division, stage, turn,
    court, a, b, their teams, date, score (from a's side) and winner."""
    to_play: pl.DataFrame
    """Those with no result. In a team league, the ties, with teams as a and b and no fixture."""
    kind: Kind
    closed: bool
    division_word: str
    leaders: tuple[str, ...] = ()
    """Who is first in the top division, or has won the final."""
    brackets: tuple[Bracket, ...] = ()
    sitting_out: tuple[str, ...] = ()
    """For each round of an evening, the names in words."""

    def describe(self) -> Description:
        if self.kind == "knockout":
            lines = [Column("Line", "{line}", "place"), Column("Seed", "{seed}", "place"), player()]
            draw = Table("lines", "The draw", self.table, lines, top=None, folded=True)
            sections = [
                Section("bracket", tables=[draw], brackets=self.brackets),
                Section("matches", tables=self._matches("", self.fixtures, self.to_play)),
            ]
        elif self.kind == "evening":
            sections = [Section("rounds", tables=self._turns()), *self._divisions()]
        elif self._is_new_boxes and self.table["division"].n_unique() > 1:
            name = division_name(self.division_word)
            sections = [who_is_where(self.table, name), *self._divisions()]
        else:
            sections = self._divisions()
        sheets = {"Table": self.table, "To play": self.to_play, "Results": _played(self.fixtures)}
        sheets = {name: _filled(frame) for name, frame in sheets.items() if frame.height}
        return Description(self._headline(), sections, sheets=sheets)

    @property
    def _is_new_boxes(self) -> bool:
        """Whether these are boxes with no result yet, which are printed for filling in by hand."""
        return self.kind == "boxes" and not self.closed and not self.fixtures["score"].count()

    def _headline(self) -> str:
        one, many = ("tie", "ties") if self.kind == "teams" else ("match", "matches")
        left = count(self.to_play.height, one, many) + " to play"
        if not self.leaders:
            return left if self.to_play.height else "No results yet"
        names, several = listed(self.leaders, most=3), len(self.leaders) > 1
        if self.kind == "knockout":
            return f"{names} won the final"
        top = self.table["division"][0] if "division" in self.table.columns else None
        verb = "finished" if self.closed else "are" if several else "is"
        lead = (
            f"{names} {verb} {'joint ' * several}first"
            + f" in {_titled(top, self.division_word)}" * bool(top)
        )
        return f"{lead}; {left}" if self.to_play.height else lead

    def _divisions(self) -> list[Section]:
        frame = self.table.with_columns(division=None) if self.kind == "ladder" else self.table
        divisions = [*dict.fromkeys([*frame["division"], *self.fixtures["division"]])]
        sections = []
        for number, division in enumerate(divisions, 1):
            own = pl.col("division").eq_missing(division)
            rows, title = frame.filter(own), _titled(division, self.division_word)
            if self._is_new_boxes:
                sections.append(self._empty_box(number, title, rows, self.to_play.filter(own)))
                continue
            tables = [Table(f"table-{number}", "Table", rows, self._columns(rows), fixed=True)]
            if self.kind != "evening":
                tables += self._matches(
                    f"-{number}", self.fixtures.filter(own), self.to_play.filter(own), title
                )
            own_sheet = self.kind == "boxes" and number > 1
            sections.append(Section(f"division-{number}", title, tables, own_sheet=own_sheet))
        return sections

    def _empty_box(
        self, number: int, title: str, members: pl.DataFrame, to_play: pl.DataFrame
    ) -> Section:
        """A sheet for the notice board: the members, with a square for each score."""
        shown, squares = score_grid(members)
        name = player(self._competitor(members["player"]))
        columns = [Column("No.", "{line}", "place"), name, *squares]
        waiting, _ = self._matches(f"-{number}", to_play, to_play)
        tables = [
            Table(f"table-{number}", "", members, columns, shown=shown, fixed=True),
            replace(waiting, folded=bool(squares)),
        ]
        own_sheet = self.table["division"].n_unique() > 1
        return Section(f"division-{number}", title, tables, wide=True, own_sheet=own_sheet)

    def _columns(self, rows: pl.DataFrame) -> list[Column]:
        name = player(self._competitor(rows["player"]))
        if self.kind == "ladder":
            move = Column("Move", "{move:move}", unless_zero=True)
            return [_PLACE, name, move, won_lost(rows), text("May challenge", "may_challenge")]
        record = record_columns(rows, teams=self.kind == "teams", sets=self.kind != "evening")
        return [_PLACE, name, *record]

    def _matches(
        self, suffix: str, fixtures: pl.DataFrame, to_play: pl.DataFrame, division: str = ""
    ) -> list[Table]:
        # In print, a long list goes on to a sheet of its own, which must say whose it is.
        heading = f"To play in {division}" if division else "To play"
        stage = [text("Draw", "division"), Column("Round", "{stage:round}", "brief")]
        when = stage if self.kind == "knockout" else []
        first = "Challenger" if self.kind == "ladder" else self._competitor(to_play["a"])
        waiting = [*(when or [Column("Round", "{turn}", "place")]), player(first, "a")]
        waiting += [player("Opponent", "b"), Column("Score", "", "blank")]
        played = _played(fixtures).sort("date", "fixture")
        results = [
            Column("Date", "{date:day}", "brief"),
            *when,
            text("Team", "a_team", detail=True),
        ]
        results += [player("Pair" if played["a"].str.contains(PAIR).any() else "Player", "a")]
        results += [_RESULT, text("Against", "b_team", detail=True), player("Opponent", "b")]
        results += [text("Score", "score", "score")]
        return [
            Table(f"to-play{suffix}", heading, to_play, waiting, fixed=True),
            Table(
                f"results{suffix}",
                "Results",
                played,
                results,
                latest_last=True,
                folded=not when,
                shown=played.with_columns(VERB),
            ),
        ]

    def _turns(self) -> list[Table]:
        tables = []
        for turn, resting in enumerate(self.sitting_out, 1):
            own = self.fixtures.filter(turn=turn)
            columns = [Column("Court", "{court}", "place", strong=True), player("Pair", "a")]
            if own["score"].count():
                columns += [_RESULT, player("Opponents", "b"), text("Score", "score", "score")]
            else:
                columns += [player("Opponents", "b"), Column("Score", "", "blank")]
            aside = f"Sitting out: {resting}." if resting else ""
            table = Table(f"round-{turn}", f"Round {turn}", own, columns, aside=aside, fixed=True)
            tables.append(replace(table, shown=own.with_columns(VERB)))
        return tables

    def _competitor(self, names: pl.Series) -> str:
        is_pair = names.str.contains(PAIR).any()
        return "Team" if self.kind == "teams" else "Pair" if is_pair else "Player"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ProposedBoxes(Result):
    """A box league's next round, which has not been started."""

    table: pl.DataFrame
    """box (1 is the top), division (its name), player, last_box, last_place and move."""
    division_word: str

    @property
    def boxes(self) -> list[list[str]]:
        """The names in each box, as `start_round` takes them."""
        return [own["player"].to_list() for own in self.table.partition_by("box")]

    def describe(self) -> Description:
        columns = [
            player(),
            Column("Last box", "{last_box}", "place"),
            Column("Last place", "{last_place}", "place"),
            Column("Move", "{move:words}", "brief"),
        ]
        tables = [
            Table(
                f"box-{own['box'][0]}",
                _titled(own["division"][0], self.division_word),
                own,
                columns,
                fixed=True,
            )
            for own in self.table.partition_by("box")
        ]
        members = count(self.table.height, "pair" if PAIR in self.table["player"][0] else "player")
        headline = f"The next round would have {members} in "
        return Description(
            headline + count(len(tables), "box", "boxes"), [Section("boxes", tables=tables)]
        )


def proposed(
    store: Store, competition: Competition, plan: Proposal, names: list[str]
) -> ProposedBoxes:
    rows = []
    for number, (name, box) in enumerate(zip(names, plan.boxes, strict=True), 1):
        for side in box:
            was, place = plan.last.get(side, (None, None))
            move = move_to(number, was, had_a_box=store.name(side) in plan.returning)
            rows.append((number, name, store.name(side), was, place, move if plan.last else None))
    schema = {"box": int, "division": str, "player": str, "last_box": int, "last_place": int}
    table = pl.DataFrame(rows, schema | {"move": str}, orient="row")
    return ProposedBoxes(
        title=f"{competition.name}: proposed boxes",
        notes=(*plan.notes,),
        table=table,
        division_word=stored_header(store.db, "division"),
    )


def state_of(
    store: Store, competition: Competition, round: Round, division: str | None
) -> RoundState:
    entries, fixtures = store.entries(round, division), store.fixtures(round, division)
    frame = _fixture_frame(store, round, fixtures)
    to_play = frame.filter(pl.Series([not each.outcome for each in fixtures], dtype=pl.Boolean))
    if round.kind == "teams":
        ties = leagues.ties_to_play(entries, fixtures)
        names = {"division": str, "turn": int, "a": str, "b": str}
        to_play = pl.concat([to_play, pl.DataFrame(ties, names, orient="row")], how="diagonal")
    build = {"ladder": _ladder, "knockout": _knockout}.get(round.kind, _league)
    return RoundState(
        title=f"{competition.name}, {round.name}",
        notes=_notes(round, fixtures, to_play.height),
        fixtures=frame,
        to_play=to_play.clear() if round.closed else to_play,
        kind=round.kind,
        division_word=stored_header(store.db, "division"),
        closed=bool(round.closed),
        **build(store, round, entries, fixtures),
    )


def _league(
    store: Store, round: Round, entries: list[Entry], fixtures: list[Fixture]
) -> dict[str, Any]:
    found = leagues.tables(store, round, entries, fixtures)
    rows = [(division, *row) for division, own in found.items() for row in own]
    top = next(iter(found.values()), [])
    turns = max((each.turn or 0 for each in fixtures), default=0) if round.kind == "evening" else 0
    return {
        "table": pl.DataFrame(rows, _STANDINGS, orient="row"),
        "leaders": tuple(row.name for row in top if row.place == 1 and row.played),
        "sitting_out": tuple(
            listed(sorted(store.name(e.side) for e in entries if turn in evening.sits_out(e)))
            for turn in range(1, turns + 1)
        ),
    }


def _ladder(
    store: Store, round: Round, entries: list[Entry], fixtures: list[Fixture]
) -> dict[str, Any]:
    order, may_challenge = ladder.ladder(store, round)
    started = [entry.side for entry in entries if not entry.withdrawn]
    decided = [each.winner_first for each in fixtures if each.winner]
    rows = [
        (
            *(place, store.name(side), started.index(side) + 1 - place),
            *(sum(each[end] == side for each in decided) for end in (0, 1)),
            ", ".join(map(store.name, may_challenge[side])) or None,
        )
        for place, side in enumerate(order, 1)
    ]
    schema = {"place": int, "player": str, "move": int, "won": int, "lost": int}
    return {
        "table": pl.DataFrame(rows, schema | {"may_challenge": str}, orient="row"),
        "leaders": tuple(map(store.name, order[:1])),
    }


def _knockout(store: Store, round: Round, entries: list[Entry], _: list[Fixture]) -> dict[str, Any]:
    seeds = {entry.side: entry.seed for entry in entries}
    drawn = knockout.draws(store, round).brackets

    def slot(side: Side | None) -> Slot:
        return Slot(store.name(side), seeds.get(side)) if side else Slot() if side is None else BYE

    parts = []
    for division, places in drawn.items():
        slots = [[*map(slot, own)] for own in places]
        if division:
            slots = [[each if each is BYE else Slot(each.name) for each in own] for own in slots]
        last_rounds, *first_rounds = brackets(slots)
        for part in (*first_rounds, last_rounds):
            parts.append(part._replace(title=": ".join(filter(None, [division, part.title]))))
    lines = [(at, own.seed, own.name) for at, own in enumerate(map(slot, drawn[None][0]), 1)]
    return {
        "table": pl.DataFrame(lines, {"line": int, "seed": int, "player": str}, orient="row"),
        "leaders": tuple(store.name(side) for side in drawn[None][-1] if side),
        "brackets": tuple(parts),
    }


def _fixture_frame(store: Store, round: Round, fixtures: Sequence[Fixture]) -> pl.DataFrame:
    rows = [
        (
            *(each.id, each.division, each.stage, each.turn),
            each.slot if round.kind == "evening" else None,
            *(*map(store.name, each.sides), each.a_team, each.b_team, each.day),
            each.score or (each.outcome and ""),
            each.winner and store.name(each.winner_first[0]),
        )
        for each in fixtures
    ]
    frame = pl.DataFrame(rows, _FIXTURES, orient="row")
    return frame.with_columns(pl.col("date").str.to_date("%Y-%m-%d"))


def _notes(round: Round, fixtures: Sequence[Fixture], unplayed: int) -> tuple[str, ...]:
    rules = round.rules
    notes = [f"Format: {rules.match_format}."] * (rules.match_format != ANY_FORMAT)
    if rules.total:
        notes = [f"Each match is {count(rules.total, 'point')}. The table counts them as games."]
    if round.kind == "ladder":
        notes.append(f"A player may challenge up to {count(rules.reach, 'place')} above.")
    elif "points" in RULES_OF[round.kind]:
        notes.append(rules_in_words(rules.points, rules.tiebreaks))
        notes += [WALKOVER_RULE] * any(each.outcome == "walkover" for each in fixtures)
    if round.closed and unplayed:
        notes.append(f"Not played when the round was closed: {unplayed:,}.")
    return tuple(notes)


def _titled(division: str | None, word: str) -> str:
    """As "Box 2" for a division that the sheet writes as 2."""
    return str(pl.DataFrame({"division": [division or ""]}).select(division_name(word)).item())


def _played(fixtures: pl.DataFrame) -> pl.DataFrame:
    return fixtures.filter(pl.col("score").is_not_null())


def _filled(frame: pl.DataFrame) -> pl.DataFrame:
    """Without the columns that this kind of round leaves empty, but with room for results."""
    return frame.select(e.name for e in frame if e.count() or e.name in _FILLED_IN)
