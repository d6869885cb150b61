"""`standings`: a league table for each event and division."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import polars as pl

from netcord.charting.figure import Figure
from netcord.errors import NetcordError
from netcord.matches.period import DateLike, as_date, select_period
from netcord.matches.schema import DECIDED, SIDES
from netcord.matches.table import Matches
from netcord.organise import charts, league_rules
from netcord.organise.editions import edition_numbers
from netcord.organise.league_rules import DEFAULT_POINTS, DEFAULT_TIEBREAKS, Points
from netcord.records.listing import at_event
from netcord.results import Result
from netcord.wording import count, listed, setting

Competitor = Literal["player", "pair", "team"]
_RECORD = ("played", "won", "drawn", "lost", "sets_won", "sets_lost", "games_won", "games_lost")
_TIES = ("ties_won", "ties_drawn", "ties_lost")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Standings(Result):
    table: pl.DataFrame
    """event, division, place, player (a pair, or `team` if all are teams), played, won, drawn,
    lost, sets_won, sets_lost, games_won, games_lost, points; for teams, ties_won, ties_drawn and
    ties_lost; with `since`, movement (places gained); and `table`, its number in `leagues`."""
    leagues: pl.DataFrame
    """A row for each table, the latest first: table, heading, event, division, start, end, edition
    (shared by the divisions of one round) and competitor (player, pair or team)."""
    since: date | None

    @property
    def name_column(self) -> str:
        """The column that holds the names."""
        return "team" if "team" in self.table.columns else "player"

    def figures(self) -> list[Figure | None]:
        first = self.table.filter(table=1).select("points", name=self.name_column)
        return [charts.points(first, self.leagues["heading"][0])]


def standings(
    matches: Matches,
    *,
    event: str | None = None,
    season: int | None = None,
    start: DateLike | None = None,
    end: DateLike | None = None,
    latest: bool = False,
    by: Competitor | None = None,
    points: Points = DEFAULT_POINTS,
    tiebreaks: str | Iterable[str] = DEFAULT_TIEBREAKS,
    since: DateLike | None = None,
) -> Standings:
    """A table for each event and division. Where there are groups, the knock-out is left out.

    Args:
        event: words of the name of an event or a division.
        latest: only the tables of the round that was last played in.
        by: by default teams where there are teams, pairs where partners never change, and
            otherwise players. A team's singles and doubles count together.
        points: those for a win, a draw and a loss, as in "3-1-0"; or for any of win, draw, loss,
            played, set, game, tie and drawn-tie, as in "played=1,win=2,set=1". A walkover is a
            win, and earns its loser nothing.
        tiebreaks: in order, any of head-to-head, wins, played, sets, games (differences),
            sets-won, games-won, sets-share and games-share.
        since: also give the places gained since the end of this day.

    >>> table = netcord.standings(netcord.demo_club(), latest=True, points="3-1-0").table
    >>> (table["points"] == 3 * table["won"] + table["drawn"]).all()
    True
    """
    scheme, rules = league_rules.as_points(points), league_rules.as_tiebreaks(tiebreaks)
    if by not in (None, "player", "pair", "team"):
        raise NetcordError(f"Cannot total by {by!r}: choose player, pair or team.")
    period = select_period(matches, season=season, start=start, end=end, whole=True)
    chosen = _league_matches(period.matches, event, by)
    results = _results(chosen, by)
    if latest:
        results = results.filter(
            pl.col("edition") == pl.col("edition").sort_by("date", "edition").last()
        )
    leagues = _leagues(results)
    results = results.join(
        leagues.select("edition", "division", "table"), ["edition", "division"], nulls_equal=True
    )
    table = _ranked(results, scheme, rules)
    day = None if since is None else as_date(since)
    if day is not None:
        if period.end is None:
            raise NetcordError("These matches have no dates, so there is no movement to show.")
        before = _ranked(results.filter(pl.col("played_by") <= day), scheme, rules)
        earlier = before.select("table", "name", earlier="place")
        table = table.join(earlier, ["table", "name"], "left").with_columns(
            movement=pl.col("earlier") - pl.col("place")
        )
    teams = leagues["competitor"] == "team"
    table = table.join(leagues.select("table", "event", "division"), "table")
    return Standings(
        title=f"Standings, {matches.label}, {period.label}",
        notes=_notes(chosen, scheme, rules),
        inputs=matches.inputs,
        credits=matches.credits,
        table=table.sort("table", "place", "name").select(
            *("event", "division", "place"),
            pl.col("name").alias("team" if teams.all() else "player"),
            *(*_RECORD, "points", *_TIES * teams.any()),
            *(["movement"] if day else []),
            "table",
        ),
        leagues=leagues,
        since=day,
    )


def _league_matches(matches: Matches, event: str | None, by: Competitor | None) -> Matches:
    """The matches that tables are made of, each with its `edition`."""
    table = matches.table.with_columns(edition_numbers(matches))
    if by in (None, "team"):
        # A team tie may mix singles and doubles.
        teams = table.drop_nulls("winner_team").select("event_key", "edition").unique("event_key")
        rubbers = matches.other_discipline.drop_nulls("winner_team").join(teams, "event_key")
        table = pl.concat([table, rubbers])
    if event is not None:
        table = table.filter(at_event(table, event))
    in_group = pl.col("round").eq_missing("RR")
    no_groups = ~in_group.any().over("event_key") & (pl.col("level") == "club")
    table = table.filter(
        in_group | no_groups | (pl.col("round").is_null() & (pl.col("level") == "club"))
    )
    if table.filter(pl.col("outcome") != "unfinished").is_empty():
        raise NetcordError(
            "There are no finished league or round-robin matches to make a table of."
        )
    return replace(matches, table=table)


def _results(matches: Matches, by: Competitor | None) -> pl.DataFrame:
    """A row for each competitor in each match."""
    table = matches.table
    if by == "team" and table["winner_team"].has_nulls():
        raise NetcordError(
            "Not all of these matches name their teams, so teams cannot be totalled."
        )
    facts = (
        "edition",
        "event",
        "division",
        "date",
        "played_by",
        "outcome",
        "team",
        "sets",
        "games",
    )
    rows = matches.appearances(*facts, "opponent_team", "opponent_sets", "opponent_games")
    own_table = ("edition", "division")
    in_teams = (
        pl.all_horizontal(pl.col("team", "opponent_team").is_not_null()).all().over(own_table)
    )
    fixed_pairs = (pl.col("partners").max().over(own_table) == 1) & matches.is_doubles
    usual = pl.when(in_teams).then(pl.lit("team")).when(fixed_pairs).then(pl.lit("pair"))
    winners, losers = (matches.side_names(side)[rows["match"]] for side in SIDES)
    competitor = pl.col("competitor")
    rows = (
        rows.with_columns(partners=pl.col("partner").n_unique().over(*own_table, "key"))
        .with_columns(
            pl.col("event", "division", "team").cast(pl.String),
            competitor=pl.lit(by) if by else usual.otherwise(pl.lit("player")),
        )
        .with_columns(
            name=pl.when(competitor == "team")
            .then("team")
            .when(competitor == "pair")
            .then(pl.when("won").then(winners).otherwise(losers))
            .otherwise(matches.players["player"][rows["key"]])
        )
    )
    return rows.drop_nulls("name").unique(["match", "won", "name"], maintain_order=True)


def _leagues(results: pl.DataFrame) -> pl.DataFrame:
    event, division, start = pl.col("event"), pl.col("division"), pl.col("start")
    leagues = results.group_by("edition", "division").agg(
        pl.min("event", "competitor"), start=pl.min("date"), end=pl.max("date")
    )
    name = pl.concat_str(
        event, pl.when(division != event).then(division), separator=", ", ignore_nulls=True
    )
    dated = pl.concat_str(name, start.min().over("edition"), separator=", from ", ignore_nulls=True)
    number = division.str.extract(r"(\d{1,6})").cast(pl.Int64)
    return (
        leagues.sort(
            pl.col("end").max().over("edition"), "edition", number, division,
            descending=[True, True, False, False], nulls_last=True,
        )
        .with_row_index("table", 1)
        .with_columns(heading=pl.when(name.is_duplicated()).then(dated).otherwise(name))
        .select("table", "heading", "event", "division", "start", "end", "edition", "competitor")
    )  # fmt: skip


def _ranked(results: pl.DataFrame, scheme: Mapping[str, float], rules: list[str]) -> pl.DataFrame:
    """Each competitor's totals and place."""
    won, lost = pl.col("win"), pl.col("loss")
    walkover, drawn = pl.col("outcome") == "walkover", pl.col("outcome") == "drawn"
    decided = DECIDED | walkover
    results = results.with_columns(win=pl.col("won") & decided, loss=~pl.col("won") & decided)
    ties = (
        results.group_by("table", "name", "opponent_team", "date")
        .agg(lead=won.sum().cast(pl.Int64) - lost.sum())
        .group_by("table", "name")
        .agg(
            **{
                name: (pl.col("lead").sign() == sign).sum()
                for name, sign in zip(_TIES, (1, 0, -1), strict=True)
            }
        )
    )
    totals = (
        results.group_by("table", "name")
        .agg(
            played=(decided | drawn).sum(),
            won=won.sum(),
            drawn=drawn.sum(),
            lost=lost.sum(),
            lost_on_court=(lost & ~walkover).sum(),
            turned_up=(won | drawn | (lost & ~walkover)).sum(),
            **{f"{unit}_won": pl.sum(unit) for unit in ("sets", "games")},
            **{f"{unit}_lost": pl.sum(f"opponent_{unit}") for unit in ("sets", "games")},
        )
        .join(ties, ["table", "name"])
        .with_columns(pl.exclude("table", "name").cast(pl.Int64))
        .with_columns(points=league_rules.points_earned(scheme))
        .sort("table", "name")
    )
    rivals = results.select("match", rival="name", rival_won="won")
    meetings = results.join(rivals, "match").filter(pl.col("won") != pl.col("rival_won"))
    wins = meetings.group_by("table", "name", "rival").agg(won.sum()).rows_by_key("table")
    places = [
        place
        for (number,), own in totals.group_by("table", maintain_order=True)
        for place in league_rules.places(own, {(a, b): n for a, b, n in wins[number]}, rules)
    ]
    return totals.with_columns(place=pl.Series(places, dtype=pl.Int64))


def _notes(chosen: Matches, scheme: Mapping[str, float], rules: list[str]) -> tuple[str, ...]:
    awards = listed([f"{name} {value:g}" for name, value in scheme.items()])
    notes = [f"Points: {awards}." + f" Ties are broken by {', then '.join(rules)}." * bool(rules)]
    if unfinished := chosen.table.filter(outcome="unfinished").height:
        notes.append(
            f"Only the games count of {count(unfinished, 'unfinished match', 'unfinished matches')}."
        )
    if unscored := chosen.table.filter(DECIDED, pl.col("winner_games").is_null()).height:
        notes.append(f"Counted without games: {count(unscored, 'match', 'matches')} with no score.")
    if not chosen.is_doubles and chosen.other_discipline.height > len(
        chosen.table.drop_nulls("winner_partner_key")
    ):
        notes.append(
            f"The doubles have tables of their own: choose them with {setting('doubles', True)}."
        )
    return tuple(notes)
