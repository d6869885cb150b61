"""`standings`: a league table for each event and division."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Annotated, Literal, get_args

import polars as pl

from netcord.description import Column, Description, Section, Table, player
from netcord.errors import NetcordError, require_choice
from netcord.matches.divisions import division_name, division_word
from netcord.matches.editions import HAS_TEAMS, rounds_run_together, with_editions, with_latest
from netcord.matches.events import at_event
from netcord.matches.schema import DECIDED
from netcord.matches.seasons import DateLike, as_date
from netcord.matches.selection import ALL, Selection
from netcord.matches.stated_rounds import in_stated_rounds, stated_for
from netcord.matches.table import Matches
from netcord.messages import Note, setting
from netcord.options import Hint, Usual
from netcord.organise import charts
from netcord.organise.notices import record_columns
from netcord.organise.rules.league_table import WALKOVER_RULE, is_play_off
from netcord.organise.rules.points import (
    DEFAULT_POINTS,
    DEFAULT_TIEBREAKS,
    Points,
    TableRules,
    Tiebreaks,
    as_points,
    as_tiebreaks,
    rules_in_words,
)
from netcord.organise.totals import RECORD, TIES, ranked, results_of
from netcord.questions import question
from netcord.rating.club_scale import Scale
from netcord.rating.members import member_ratings, provisional_note
from netcord.results import Result
from netcord.tennis.divisions import place_of
from netcord.wording import capital, count, day, listed, ordinal

Competitor = Literal["player", "pair", "team"]
ROUNDS_UNCLEAR = Note(
    "Members play in several divisions, and nothing tells the rounds apart.",
    "Add a column of dates, months or rounds.",
)
RoundStart = Annotated[
    DateLike | None, Hint("The first day of the latest round, if the results leave it in doubt.")
]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Standings(Result):
    table: pl.DataFrame
    """event, division, place, player (a pair, or `team` if all are teams), played, won, drawn,
    lost, sets_won, sets_lost, games_won, games_lost, points; for teams, ties_won, ties_drawn and
    ties_lost; with `since`, movement (places gained); `table`, its number in `leagues`; and for
    a club's players, club_rating and provisional in the latest tables."""
    leagues: pl.DataFrame
    """A row for each table, the latest first: table, heading, event, division, start, end,
    round_name (the sheet's own), edition (shared by the divisions of one round), competitor
    (player, pair or team), latest, and a club file's points, tiebreaks, promote and size."""
    since: date | None
    filters: tuple[str, ...] = ()
    """Which matches were counted, in words, as in "on clay"."""
    rounds_unclear: bool = False
    """Whether the tables seem to mix several rounds that the data do not tell apart."""
    doubt: Note | None = None
    """Says so if the last results may belong to a new round."""
    scale: Scale | None = None
    """That of `club_rating`."""

    @property
    def name_column(self) -> str:
        """The column that holds the names."""
        return "team" if "team" in self.table.columns else "player"

    def describe(self) -> Description:
        tables = self.league_tables()
        first = tables[0].frame.rename({self.name_column: "name"})
        best = first.filter(place=first["place"][0])
        place, points = best.select("place", "points").row(0)
        headline = (
            f"{listed(best['name'].to_list(), most=3)} {'are joint' if len(best) > 1 else 'is'} "
            f"{ordinal(place)} in {tables[0].title or 'the table'}, "
            f"with {points:g} {'point' if points == 1 else 'points'}"
        )
        if self.filters:
            headline += f" from matches {' '.join(self.filters)}"
        chart = charts.apart(lambda: charts.points(first, tables[0].title))
        editions = self.leagues.select(pl.when(~pl.col("latest")).then("edition").rle_id())
        sections = [
            Section(f"standings-round-{back}" if back else "standings", tables=[t for _, t in own])
            for back, own in groupby(zip(editions.to_series(), tables, strict=True), itemgetter(0))
        ]
        moves = f"Arrows show the places moved since {day(self.since)}." if self.since else ""
        return Description(headline, [*sections, chart], summary=moves, latest_first=True)

    def league_tables(self) -> list[Table]:
        """A table for each event and division, the latest first."""
        rows = self.table.partition_by("table", as_dict=True, include_key=False)
        tables = []
        for league in self.leagues.iter_rows(named=True):
            frame = rows[(league["table"],)]
            columns = [
                Column("Place", "{place}", "place"),
                player(capital(league["competitor"]), self.name_column),
                Column("Move", "{movement:move}"),
                *record_columns(frame, teams=league["competitor"] == "team"),
                *([self.scale.column()] if self.scale else []),
            ]
            note = f"Results to {day(league['end'])}." if league["end"] else ""
            note = f"{note} {provisional_note(frame)}".strip()
            name = f"standings-{league['table']}"
            tables.append(Table(name, league["heading"], frame, columns, note, fixed=True))
        return tables


@question
def standings(
    matches: Matches,
    *,
    among: Annotated[Selection, Hint(without=("against",))] = ALL,
    latest: Usual[bool] = False,
    by: Competitor | None = None,
    points: Points | None = None,
    tiebreaks: Tiebreaks | None = None,
    since: DateLike | None = None,
    round_start: RoundStart = None,
) -> Standings:
    """A table for each event and division. Play-offs and knock-outs are left out of a league.

    Args:
        player: show only this player's row of each table, or that of their pair or team.
        latest: only the tables of the latest round, and of other leagues played at that time.
        by: by default teams where there are teams, pairs where partners never change, and
            otherwise players. A team's singles and doubles count together.
        since: also give the places gained since the end of this day.

    >>> table = netcord.standings(netcord.demo_club(), latest=True, points="3-1-0").table
    >>> (table["points"] == 3 * table["won"] + table["drawn"]).all()
    True
    """
    rounds: Literal[1] | None = 1 if latest else None
    found = league_standings(
        matches, among, by, points, tiebreaks, since=since, round_start=round_start, rounds=rounds
    )
    rated = found.leagues.filter("latest", competitor="player")["table"]
    known = Selection(end=among.end, season=among.season, player=among.player).apply(matches).known
    if rated.is_empty() or not (members := member_ratings(known)):
        return found
    names = ALL.apply(known).matches.players["player"].gather(members.table["key"])
    ratings = members.table.select(names, "club_rating", "provisional").unique(
        "player", keep="none"
    )
    ratings = ratings.join(rated.to_frame(), how="cross")
    table = found.table.join(ratings, ["table", "player"], "left", maintain_order="left")
    return replace(found, table=table, scale=members.scale)


def league_standings(
    matches: Matches,
    among: Selection,
    by: Competitor | None,
    points: Points | None,
    tiebreaks: Tiebreaks | None,
    *,
    since: DateLike | None = None,
    round_start: DateLike | None = None,
    rounds: Literal[1, 2] | None = None,
) -> Standings:
    """The tables without ratings: of every round, or of the latest one or two."""
    if by is not None:
        require_choice("by", by, get_args(Competitor))
    selected = replace(among, event=None).apply(matches.doubles() if by == "pair" else matches)
    period = selected.period
    chosen = _league_matches(period.matches, by, among, selected.conditions, round_start)
    if rounds:
        kept = pl.col("latest") | (pl.col("previous") & (rounds == 2))
        chosen = replace(chosen, table=chosen.table.filter(kept))
    knock_outs = chosen.table.filter("knock_out").height
    chosen = replace(chosen, table=chosen.table.filter(~pl.col("knock_out")))
    if rounds:
        label = " to ".join(map(day, dict.fromkeys(chosen.span or ()))) or "the latest round"
        selected = replace(selected, period=replace(period, label=label))
    results = results_of(chosen, by)
    leagues = _with_stated_rules(_leagues(results, division_word(matches)), chosen)
    results = results.join(
        leagues.select("edition", "division", "table"), ["edition", "division"], nulls_equal=True
    )
    rules = _rules_of_tables(leagues, points, tiebreaks)
    table = ranked(results, rules)
    since = None if since is None else as_date(since)
    if since is not None:
        if period.end is None:
            raise NetcordError("These matches have no dates, so there is no movement to show.")
        before = ranked(results.filter(pl.col("played_by") <= since), rules)
        earlier = before.select("table", "name", earlier="place")
        table = table.join(earlier, ["table", "name"], "left").with_columns(
            movement=pl.col("earlier") - pl.col("place")
        )
    teams = leagues["competitor"] == "team"
    if points is not None and not teams.any() and {"tie", "drawn-tie"} & {*as_points(points)}:
        raise NetcordError("A tie is two teams' matches, and these tables are not of teams.")
    if selected.sides:
        with_partner = pl.col("partner").is_in(selected.keys) & (pl.col("competitor") != "player")
        named = results.filter(pl.col("key").is_in(selected.keys) | with_partner)
        table = table.join(named, ["table", "name"], "semi")
        if table.is_empty():
            raise NetcordError(f"{among.player} is in none of these tables ({selected.scope}).")
    table = table.join(leagues.select("table", "event", "division"), "table")
    unclear, doubt = rounds_run_together(chosen.table), round_doubt(chosen.table.filter("latest"))
    notes = [*selected.notes, *_rules_in_words(leagues, rules), *_notes(chosen, by)]
    notes += [ROUNDS_UNCLEAR] * unclear
    if knock_outs:
        notes.append(f"Not counted: {count(knock_outs, 'play-off match', 'play-off matches')}.")
    return Standings(
        title=selected.title("Standings") + (f", in {among.event}" if among.event else ""),
        notes=(*notes, *filter(None, [doubt])),
        table=table.sort("table", "place", "name").select(
            *("event", "division", "place"),
            pl.col("name").alias("team" if teams.all() else "player"),
            *(*RECORD, "points", *(TIES if teams.any() else ())),
            *(["movement"] if since else []),
            "table",
        ),
        leagues=leagues.join(table, "table", "semi", maintain_order="left"),
        since=since,
        filters=selected.filters,
        rounds_unclear=unclear,
        doubt=doubt,
    )


def _league_matches(
    matches: Matches,
    by: Competitor | None,
    among: Selection,
    conditions: tuple[pl.Expr, ...],
    round_start: DateLike | None,
) -> Matches:
    """The matches that tables are made of. They are filtered only after their editions are found.

    `other_discipline` keeps the singles or doubles that belong in none of these tables.
    """
    in_teams = HAS_TEAMS & (by in (None, "team"))
    other = matches.other_discipline.with_columns(in_teams=in_teams, own=False)
    table = matches.table.with_columns(in_teams=in_teams, own=True)
    # A team tie may mix singles and doubles.
    if round_start is not None and matches.span is None:
        raise NetcordError("These matches have no dates, so a round cannot start on a day.")
    start = None if round_start is None else as_date(round_start)
    table = with_editions(pl.concat([table, other.filter("in_teams")]), start)
    table = table if start else in_stated_rounds(table, matches.stated_rounds)
    counted = pl.col("own").any().over("league") | (by == "team")
    apart = pl.concat([other.filter(~pl.col("in_teams")), table.filter(~counted)[other.columns]])
    table = table.filter(counted)
    if by == "team":
        table = table.filter("in_teams")
        if table.is_empty():
            raise NetcordError("None of these matches names both its teams.")
    if among.event is not None:
        # "Division 2" finds a division that is written as 2, whatever the club calls it.
        is_division = pl.when(pl.col("event").cast(pl.String) == pl.col("division").cast(pl.String))
        event = is_division.then(division_name(None)).otherwise(pl.col("event").cast(pl.String))
        named = table.select(
            event.alias("event"), division_name(division_word(matches)), "level", "season"
        )
        table = table.filter(named.select(at_event(named, among.event)).to_series())
    in_group = pl.col("round").eq_missing("RR")
    table = table.filter(in_group | (pl.col("level") == "club"))
    written = table.select(pl.col("round", "league_round").cast(pl.String))
    stage = pl.lit(pl.Series([is_play_off(*each) for each in written.rows()], dtype=pl.Boolean))
    # A club's knock-out has a table only if it follows no league, or is asked for.
    knock_out = pl.col("knock_out") & (~pl.col("knock_out")).any().over("edition")
    table = table.with_columns(knock_out=stage & (among.round is None))
    table = with_latest(table.with_columns(knock_out=knock_out).filter(True, *conditions))
    if table.filter(pl.col("outcome") != "unfinished", ~pl.col("knock_out")).is_empty():
        raise NetcordError(
            "There are no finished league or round-robin matches to make a table of."
        )
    return replace(matches, table=table, other_discipline=apart)


def round_doubt(latest: pl.DataFrame) -> Note | None:
    doubt, began = latest.select(pl.min("doubt", "date")).row(0)
    if doubt is None:
        return None
    return Note(
        f"A new round may have begun: on {day(doubt)} someone played in another division, or two "
        "met again. Nothing shows for sure which round that belongs to.",
        "Give the first day of the latest round: "
        + setting("round_start", str(doubt))
        + " or so if it is new, or "
        + setting("round_start", str(began))
        + " if it is not.",
        kind="assumption",
    )


def _leagues(results: pl.DataFrame, word: str | None) -> pl.DataFrame:
    """A row for each table: the latest edition first, and its divisions from the top."""
    event, division = pl.col("event"), pl.col("division")
    leagues = results.group_by("edition", "division").agg(
        pl.min("event", "competitor"),
        pl.max("moment", "latest"),
        pl.col("round_name").sort_by("moment", "round_name").first(),
        start=pl.min("date"),
        end=pl.max("date"),
    )
    name = pl.concat_str(
        pl.when(division.ne_missing(event)).then(event),
        division_name(word),
        separator=", ",
        ignore_nulls=True,
    )
    when = pl.coalesce(
        pl.format("from {}", pl.min("start").over("edition")),
        pl.col("round_name").str.replace(r"^(\d{1,3})$", "round $1"),
    )
    dated = pl.concat_str(name, when, separator=", ", ignore_nulls=True)
    places = pl.Series([place_of(each or "") for each in leagues["division"]])
    number = division.str.extract(r"(\d{1,6})").cast(pl.Int64)
    newest_first = -pl.max("moment").over("edition"), -pl.col("edition").cast(pl.Int64)
    return (
        leagues.sort(*newest_first, places, number, division, nulls_last=True)
        .with_row_index("table", 1)
        .with_columns(repeated=name.is_duplicated())
        .with_columns(
            heading=pl.when(pl.col("repeated").any().over("edition")).then(dated).otherwise(name)
        )
        .select(
            *("table", "heading", "event", "division", "start", "end"),
            *("round_name", "edition", "competitor", "latest"),
        )
    )


def _with_stated_rules(leagues: pl.DataFrame, chosen: Matches) -> pl.DataFrame:
    stated = stated_for(chosen.table, chosen.stated_rounds).with_columns(chosen.table["edition"])
    stated = stated.sort("round_order", nulls_last=True).unique("edition", keep="first")
    stated = stated.select("edition", "points", "tiebreaks", "promote", "size")
    return leagues.join(stated, "edition", maintain_order="left")


def _rules_of_tables(
    leagues: pl.DataFrame, points: Points | None, tiebreaks: Tiebreaks | None
) -> dict[int, TableRules]:
    """Each table's rules: those given, or else a club file's own, or else the usual ones."""
    stated = leagues.select(
        "table",
        pl.col("points").fill_null(DEFAULT_POINTS),
        pl.col("tiebreaks").fill_null(DEFAULT_TIEBREAKS),
    )
    given = None if tiebreaks is None else as_tiebreaks(tiebreaks)
    return {
        table: TableRules(
            as_points(own_points if points is None else points),
            as_tiebreaks(own_tiebreaks) if given is None else given,
        )
        for table, own_points, own_tiebreaks in stated.rows()
    }


def _rules_in_words(leagues: pl.DataFrame, rules: Mapping[int, TableRules]) -> list[str]:
    """One note if all tables have the same rules. Otherwise each says which rounds it is for."""
    rounds = defaultdict[str, dict[str, None]](dict)
    for table, event, name in leagues.select("table", "event", "round_name").rows():
        rounds[rules_in_words(*rules[table])][", ".join(filter(None, [event, name]))] = None
    if len(rounds) == 1:
        return [*rounds]
    return [f"{listed([*names], most=3)}. {words}" for words, names in rounds.items()]


def _notes(chosen: Matches, by: Competitor | None) -> tuple[str, ...]:
    notes = []
    if (chosen.table["outcome"] == "walkover").any():
        notes.append(WALKOVER_RULE)
    if unfinished := chosen.table.filter(outcome="unfinished").height:
        matches = count(unfinished, "unfinished match", "unfinished matches")
        notes.append(f"Counted for sets and games only: {matches}.")
    if unscored := chosen.table.filter(DECIDED, pl.col("winner_games").is_null()).height:
        notes.append(f"Counted without games: {count(unscored, 'match', 'matches')} with no score.")
    if chosen.other_discipline.height and not chosen.is_doubles and by != "team":
        remedy = "Choose them with " + setting("doubles", True) + "."
        notes.append(Note("The doubles have tables of their own.", remedy, kind="assumption"))
    return tuple(notes)
