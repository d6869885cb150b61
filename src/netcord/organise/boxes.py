"""`boxes`: the next round of a box league, and each box's fixtures."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated, Literal

import numpy as np
import polars as pl

from netcord.errors import NetcordError, require_choice, require_whole
from netcord.forecast.arguments import TunedParameters
from netcord.forecast.fitting import Fit
from netcord.lists.entrants import MOST_NAMES, Entry, Names, read_entries
from netcord.matches.arguments import AsOf, Seed
from netcord.matches.selection import ALL
from netcord.messages import Note, call, setting
from netcord.options import Hint, Usual
from netcord.organise.boxes_result import Boxes
from netcord.organise.field import Field, best_first, find_field, fit_if_any
from netcord.organise.last_round import LastRound, last_round, require_one_spelling
from netcord.organise.notices import RATINGS, TO_FILL_IN, Chances, ResultsSoFar
from netcord.organise.rules.points import Points, Tiebreaks
from netcord.organise.rules.promotion import (
    LARGEST_SIZE,
    REASONS,
    USUAL_PROMOTED,
    USUAL_SIZE,
    Departure,
    NextBoxes,
    earned_boxes,
    idle_in_words,
    move_to,
    next_boxes,
)
from netcord.organise.rules.round_robin import round_robin
from netcord.organise.standings import RoundStart
from netcord.questions import question
from netcord.spelling import NEW_MARK, PAIR
from netcord.tennis.divisions import place_of
from netcord.wording import count, listed

_DEPARTURES = {"player": pl.String, "earned": pl.Int64, "box": pl.Int64, "reason": pl.String}


@question
def boxes(
    matches: ResultsSoFar,
    *,
    size: Usual[int | None] = None,
    by: Usual[Literal["rating", "promotion"] | None] = None,
    promote: Usual[int | None] = None,
    event: Annotated[str | None, Hint(names="event")] = None,
    players: Usual[Names | None] = None,
    add: Annotated[Iterable[str] | None, Hint(names="player")] = None,
    without: Annotated[Iterable[str] | None, Hint(names="player")] = None,
    points: Points | None = None,
    tiebreaks: Tiebreaks | None = None,
    round_start: RoundStart = None,
    chances: Chances = False,
    as_of: AsOf = None,
    parameters: TunedParameters = None,
    seed: Seed = 0,
) -> Boxes:
    """Next round's boxes, by rating or by promotion and relegation, with their fixtures.

    With no results, the boxes follow the ratings in the list of players, or else its order.
    For a club file, the defaults are the competition's own rules.

    Args:
        size: the most in a box. By default about as many as last round, or 6.
        by: by default rating, unless a number to promote is given.
        promote: how many go up from each box, and how many down. By default 2.
        event: words of the name of an event or its divisions, if the club runs several leagues.
        players: a list of who plays, perhaps with a column of boxes. By default, those of the
            last round or, with no boxes yet, of the last 52 weeks.
        add: someone joining. Under promotion, a member coming back is placed by rating, and a
            newcomer, written as Eve (new), starts in the last box.
        without: someone leaving.

    >>> planned = netcord.boxes(netcord.demo_club(), size=4, by="promotion")
    >>> planned.fixtures.filter(box=1).height
    6
    """
    require_choice("by", by or "rating", ("rating", "promotion"))
    if by == "rating" and promote is not None:
        clash = setting("promote") + " does not go with " + setting("by", "rating") + "."
        raise NetcordError(clash, kind="usage")
    require_whole("promote", promote or 0, 0, LARGEST_SIZE)
    require_whole("size", USUAL_SIZE if size is None else size, 2, LARGEST_SIZE)
    require_whole("seed", seed, 0)
    fit = fit_if_any(matches, as_of, parameters)
    named = None if players is None else read_entries(players)
    added, left_out = _given("add", add), _given("without", without)
    fit = fit and fit.implied_by(*(each.name for each in [*(named or []), *added]))

    last = last_round(fit, event, points, tiebreaks, round_start, promote)
    by = by or ("rating" if last.promote is None else "promotion")
    promote, size = USUAL_PROMOTED if last.promote is None else last.promote, size or last.size
    if by == "promotion" and last.table.is_empty():
        cause = last.notes[0] if last.notes else "There are no results in divisions or boxes."
        remedy = "For a first round, use " + setting("by", "rating") + "."
        raise NetcordError("Promotion needs a last round. " + cause, remedy)
    if last.doubt and (by == "promotion" or named is None):
        raise last.doubt
    regulars = named if named is not None else [] if added and not fit else _regulars(fit, last)
    field = find_field(fit, [*regulars, *added])
    leaving = find_field(fit, left_out).names
    if absent := [name for name in leaving if name not in (*field.names, *last.missing)]:
        raise NetcordError(f"{absent[0]} would not be in the boxes anyway.")
    asked = pl.Series("asked", [_box_number(each) for each in field.entries], pl.Int64)
    members = field.rated().with_columns(asked).filter(~pl.col("player").is_in(leaving))
    if members.height < 2:
        raise NetcordError(f"Boxes need at least two players, not {members.height}.")
    random = np.random.default_rng(seed)
    members = best_first(members.join(last.table, "player", "left"), random)
    if fit and named is None:
        require_one_spelling(fit, members)
    if by == "promotion":
        plan = _by_promotion(members, last.table, promote, size)
    else:
        plan = NextBoxes(_by_rating(members, size, last.table), [])

    places = [(number, name) for number, own in enumerate(plan.boxes, 1) for name in own]
    table = pl.DataFrame(places, ["box", "player"], orient="row")
    table = table.join(members, "player", maintain_order="left")
    moves = [
        move_to(box, last_box, had_a_box=name in last.had_a_box) if last.table.height else None
        for box, last_box, name in table.select("box", "last_box", "player").rows()
    ]
    labels, names = map(tuple, last.next_boxes(len(plan.boxes)))
    absences = () if named is not None else _absence_notes(last, set(members["player"]), leaving)
    return Boxes(
        title=f"{count(len(names), 'box', 'boxes')} by {by}: {field.describe()}",
        notes=(*last.notes, *absences, *_departure_notes(plan.departures, names), *field.notes),
        table=table.with_columns(move=pl.Series(moves, dtype=pl.String)).select(
            *("box", "player", "rating", "last_box", "last_place", "move", RATINGS)
        ),
        fixtures=_fixtures(plan.boxes, field, random),
        departures=pl.DataFrame(plan.departures, _DEPARTURES, orient="row"),
        names=names,
        labels=labels,
        scale=field.scale,
        chances=chances,
    )


def _given(argument: str, names: Iterable[str] | None) -> list[Entry]:
    entries = read_entries([names] if isinstance(names, str) else () if names is None else names)
    return [replace(entry, place=setting(argument)) for entry in entries]


def _regulars(fit: Fit | None, last: LastRound) -> list[Entry]:
    if fit is None:
        remedy = "List them with " + setting("players") + ", or give the club's results."
        raise NetcordError("There are no results to show who plays.", remedy)
    names = last.table["player"]
    if names.is_empty():
        recent = ALL.apply(fit.matches, last_52_weeks=True).matches
        recent = recent.with_names(fit.matches.players["player"])  # Namesakes keep their ids.
        names = pl.concat([recent.side_names("winner"), recent.side_names("loser")]).unique()
    people = names.str.split(PAIR).explode()
    if people.is_duplicated().any():
        raise NetcordError(
            "Boxes of doubles need fixed pairs, and partners have changed.",
            "List the pairs with " + setting("players") + ", or see " + call("pairings") + ".",
        )
    if len(names) > MOST_NAMES:
        remedy = "Choose among them with " + setting("players") + "."
        raise NetcordError(f"{len(names):,} have played lately.", remedy)
    return [Entry("", name) for name in names.sort()]


def _box_number(entry: Entry) -> int | None:
    if entry.box is None:
        return None
    place = place_of(entry.box.removesuffix(".0"))
    if not 1 <= place <= MOST_NAMES:
        raise NetcordError(f"{entry.box!r} is not the number or letter of a box.").at(entry.place)
    return int(place)


def _by_promotion(
    members: pl.DataFrame, last: pl.DataFrame, promote: int, size: int | None
) -> NextBoxes:
    """`members` are in order of rating, which also orders those who share a place."""
    given = members.select("player", given=pl.int_range(pl.len()))
    finished = last.join(given, "player", "left").sort(
        "last_box", "last_place", "given", "player", nulls_last=True
    )
    order = finished.group_by("last_box", maintain_order=True).agg("player")["player"].to_list()
    earned = earned_boxes(order, promote)
    seats, better, returning = sorted(earned.values()), 0, {}
    for name in members["player"]:
        better += name in earned
        if name not in earned and not NEW_MARK.search(name):
            # Someone coming back joins the box of those who rank beside them.
            returning[name] = seats[min(better, len(seats) - 1)]
    return next_boxes(
        order,
        promote=promote,
        leaving=set(earned) - set(members["player"]),
        joining=members["player"],
        returning=returning,
        placed=dict(members.select("player", "asked").drop_nulls().rows()),
        size=size,
    )


def _by_rating(members: pl.DataFrame, size: int | None, last: pl.DataFrame) -> list[list[str]]:
    """Each gets the box asked for, or else the highest with room."""
    asked, sizes = members["asked"].to_list(), _box_sizes(members["asked"], size, last)
    free = (box for box, held in enumerate(sizes, 1) for _ in range(held - asked.count(box)))
    chosen = members.with_columns(box=pl.Series([box or next(free) for box in asked]))
    return chosen.group_by("box").agg("player").sort("box")["player"].to_list()


def _box_sizes(asked: pl.Series, size: int | None, last: pl.DataFrame) -> list[int]:
    """Last round's sizes if they still fit, or else as even as the boxes `asked` for allow."""
    players = len(asked)
    before = last.group_by("last_box").len().sort("last_box")["len"].to_list()
    sizes = np.bincount(asked.drop_nulls())[1:].tolist()
    room = [held >= wanted for held, wanted in zip_longest(before, sizes, fillvalue=0)]
    if size is None and sum(before) == players and all(room):
        return before
    if asked.has_nulls():
        number = min(-(-players // (size or max(before, default=USUAL_SIZE))), players // 2)
        sizes += [0] * (number - len(sizes))
    for _ in range(asked.null_count()):
        sizes[sizes.index(min(sizes))] += 1
    most = size or LARGEST_SIZE
    for box, held in enumerate(sizes, 1):
        if held < 2 or (asked == box).sum() > most:
            raise NetcordError(f"The list puts {held} in box {box}, which takes from 2 to {most}.")
    return list(sizes)


def _fixtures(boxes: list[list[str]], field: Field, random: np.random.Generator) -> pl.DataFrame:
    rows = [
        (number, *fixture)
        for number, own in enumerate(boxes, 1)
        for fixture in round_robin([own[at] for at in random.permutation(len(own))])
    ]
    table = pl.DataFrame(rows, ["box", "round", "player_a", "player_b"], orient="row")
    chances = pl.lit(None, pl.Float64)
    if fit := field.fit:
        sides = dict(zip(field.names, field.sides, strict=True))
        a, b = (fit.keys(sides[name] for name in table[each]) for each in ("player_a", "player_b"))
        chances = pl.lit(pl.Series(fit.win_chances(a, b, None, fit.matches.usual_format)))
    return table.with_columns(p_a=chances, **TO_FILL_IN, winner=pl.lit(None, pl.String))


def _absence_notes(last: LastRound, members: set[str], leaving: list[str]) -> Iterator[str]:
    if idle := [name for name in last.idle if name in members]:
        yield Note(
            idle_in_words(idle),
            "If they have left, give " + setting("without", idle[0]) + ".",
        )
    if missing := [name for name in last.missing if name not in members and name not in leaving]:
        yield Note(
            f"Played in the round before last but not since, and so left out: {listed(missing)}.",
            "To bring someone back, give " + setting("add", missing[0]) + ".",
            kind="assumption",
        )


def _departure_notes(departures: list[Departure], names: tuple[str, ...]) -> Iterator[str]:
    for reason, words in REASONS.items():
        moved = [f"{d.player} ({names[d.box - 1]})" for d in departures if d.reason == reason]
        if moved:
            yield f"Placed otherwise than by promotion and relegation, {words}: {listed(moved)}."
