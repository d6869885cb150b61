"""Who was in each box last round, and where they finished."""

from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from netcord.errors import NetcordError
from netcord.forecast.fitting import Fit
from netcord.lists.entrants import Entry
from netcord.matches.divisions import division_name, division_word
from netcord.matches.schema import SIDES
from netcord.matches.selection import ALL, Selection
from netcord.matches.table import Matches
from netcord.messages import Note, setting
from netcord.organise.field import find_field
from netcord.organise.rules.points import Points, Tiebreaks
from netcord.organise.rules.promotion import USUAL_PROMOTED, idle_members
from netcord.organise.standings import ROUNDS_UNCLEAR, RoundStart, league_standings
from netcord.spelling import PAIR
from netcord.tennis.divisions import parallel_leagues
from netcord.wording import day, listed

_LAST_ROUND = pl.Schema({"player": pl.String, "last_box": pl.Int64, "last_place": pl.Int64})
_NUMBER_OR_LETTER = r"\d+|\b[A-Z]$"
_MOST_MISSPELT = 2  # matches under one wrong spelling


@dataclass(frozen=True, eq=False)
class LastRound:
    table: pl.DataFrame = field(default_factory=_LAST_ROUND.to_frame)
    """player, last_box (1 is the top) and last_place."""
    notes: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """Each box as the sheet writes it, as 1 or Gold."""
    word: str = "Box"
    """What goes before a label that is only a number or a letter."""
    idle: tuple[str, ...] = ()
    """Those in `table` who played no match."""
    missing: tuple[str, ...] = ()
    """The others of the round before, who are taken to have left."""
    doubt: NetcordError | None = None
    """What must be settled before the next round can be planned from this one."""
    promote: int | None = None
    """As it was given, or else as a club file's competition has it."""
    size: int | None = None
    """The most in a box, if a club file's competition says."""
    had_a_box: frozenset[str] = frozenset()
    """Everyone who has played in any round."""

    def next_boxes(self, boxes: int) -> pl.DataFrame:
        """label and name of so many boxes: last round's, as far as they go, and then numbers."""
        labels = [*self.labels, *map(str, range(len(self.labels) + 1, boxes + 1))][:boxes]
        if len(set(labels)) < boxes:
            labels = [*map(str, range(1, boxes + 1))]
        return pl.DataFrame({"division": labels}).select(
            label="division", name=division_name(self.word)
        )


def last_round(
    fit: Fit | None,
    event: str | None,
    points: Points | None,
    tiebreaks: Tiebreaks | None,
    round_start: RoundStart,
    promote: int | None,
) -> LastRound:
    """Each member's box and place in the latest round."""
    in_boxes = pl.col("division").is_not_null(), pl.col("winner_team").is_null()
    if fit is None or not len(boxed := fit.matches.filter(*in_boxes)):
        if event is not None:
            raise NetcordError(setting("event") + " chooses among boxes, and the data have none.")
        return LastRound(promote=promote)
    by: Literal["pair", "player"] = "pair" if boxed.is_doubles else "player"
    found = league_standings(
        boxed, Selection(event=event), by, points, tiebreaks, round_start=round_start, rounds=2
    )
    if found.rounds_unclear:
        return LastRound(notes=(ROUNDS_UNCLEAR,), promote=promote)
    leagues = found.leagues.filter("latest")
    _require_one_league(leagues)
    names = _names_in_all_data(boxed)
    named = found.table.with_columns(pl.col("player").replace(names))
    last, before = (
        _boxes(named.join(found.leagues.filter(latest=latest), "table", "semi"), fit)
        for latest in (True, False)
    )
    absent = before.join(last, "player", "anti")
    stated, size = leagues.select(pl.max("promote", "size")).row(0)
    promote = stated if promote is None else promote
    idle = _idle(before, last, USUAL_PROMOTED if promote is None else promote)
    doubt = None
    if found.doubt:
        doubt = NetcordError(found.doubt.text, found.doubt.remedy)
    elif 2 * last.height < before.height and round_start is None:
        doubt = _only_begun(last.height, before.height, found.leagues)
    return LastRound(
        table=pl.concat([last.select(_LAST_ROUND.names()), idle]),
        notes=_which_round(leagues),
        labels=tuple(last.unique("last_box").sort("last_box")["division"]),
        word=division_word(boxed) or "Division",
        idle=tuple(idle["player"]),
        missing=tuple(absent.join(idle, "player", "anti")["player"].sort()),
        doubt=doubt,
        promote=promote,
        size=size,
        had_a_box=frozenset(names.values()),
    )


def require_one_spelling(fit: Fit, members: pl.DataFrame) -> None:
    """Refuse two alike names that have never met, if they shared a box last round.

    A misspelt result is in the member's own box, so names in two boxes are two people. If either
    had no box, they are refused only when one has barely played.
    """
    box = {
        name: box
        for side, box in members.select("player", "last_box").rows()
        for name in side.split(PAIR)
    }
    seen = fit.matches.players["player"].gather(fit.matches.appearances()["key"])
    played = dict(seen.value_counts().rows())
    for name, other in fit.matches.audit.similar_names.rows():
        if name in box and other in box:
            barely_played = min(played.get(name, 0), played.get(other, 0)) <= _MOST_MISSPELT
            if box[name] == box[other] if box[name] and box[other] else barely_played:
                raise NetcordError(
                    f"{name} and {other} may be one member, who would get two places.",
                    "Correct the sheet, or merge them with "
                    + setting("aliases")
                    + ". If they are two people, list everyone with "
                    + setting("players")
                    + ".",
                    kind="name",
                )


def _boxes(standings: pl.DataFrame, fit: Fit) -> pl.DataFrame:
    """One round's player, last_box, last_place and division, from the top."""
    # A substitute's own box is the one with most of their matches.
    table = standings.sort("played", descending=True, maintain_order=True).unique(
        "player", keep="first", maintain_order=True
    )
    order = pl.col("table")
    if not table["division"].str.contains(rf"{_NUMBER_OR_LETTER}|(?i)\bprem").all():
        # Names such as Gold and Elite give no order, so the members' ratings must.
        rated = find_field(fit, [Entry("", name) for name in table["player"]]).rated()
        table = table.with_columns(rated["strength"])
        order = pl.struct(-pl.col("strength").mean().over("table"), "table")
    return table.select(
        "player",
        last_box=order.rank("dense").cast(pl.Int64),
        last_place="place",
        division="division",
    ).sort("last_box", "last_place", "player")


def _idle(before: pl.DataFrame, last: pl.DataFrame, promote: int) -> pl.DataFrame:
    """Those who had a place and played no match, each last in their box."""
    earlier, held = (
        each.group_by("last_box", maintain_order=True).agg("player")["player"].to_list()
        for each in (before, last)
    )
    idle = idle_members(earlier, held, promote)
    rows = [(name, box, len(held[box - 1]) + 1) for name, box in idle.items()]
    return pl.DataFrame(rows, _LAST_ROUND, orient="row")


def _only_begun(played: int, members: int, leagues: pl.DataFrame) -> NetcordError:
    began, ended = leagues.select(
        pl.col("start").filter("latest").min(), pl.col("end").filter(~pl.col("latest")).max()
    ).row(0)
    return NetcordError(
        f"The latest round has only begun: {played} have played, and the one before had {members}.",
        "To plan from the one before, give "
        + setting("as_of", ended and str(ended))
        + ". If this one is over, confirm its start with "
        + setting("round_start", began and str(began))
        + ".",
    )


def _names_in_all_data(boxed: Matches) -> dict[str, str]:
    """Each name in the standings, with the id that it needs beside a namesake in no box."""
    shown = ALL.apply(boxed).matches
    short, full = (pl.concat(map(each.side_names, SIDES)) for each in (shown, boxed))
    return dict(zip(short, full, strict=True))


def _require_one_league(leagues: pl.DataFrame) -> None:
    """Nobody goes up from the men's boxes to the women's."""
    names = leagues.unique("edition")["event"]
    if len(names) == 1:
        names = pl.Series(parallel_leagues(leagues["division"]), dtype=pl.String)
    if len(names) > 1:
        raise NetcordError(
            f"Several leagues are under way: {listed(sorted(names), most=6)}.",
            "Choose one with " + setting("event", min(names)) + ".",
        )


def _which_round(leagues: pl.DataFrame) -> tuple[str, ...]:
    first, last, name = leagues.select(pl.min("start"), pl.max("end"), pl.min("round_name")).row(0)
    if last and first == last:
        return (f"The last round's results are dated {day(last)}.",)
    if last:
        return (f"The last round's results run from {day(first)} to {day(last)}.",)
    assumed = f"There are no dates, so the last round is taken to be {name!r}."
    return (Note(assumed, kind="assumption"),) if name else ()
