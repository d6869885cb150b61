"""The screens that members and the organiser share: today's fixtures, and each competition."""

from contextlib import suppress
from typing import Any

import polars as pl
from starlette.responses import Response

from netcord.app.addresses import address_of_name
from netcord.app.club.visits import Visit
from netcord.app.club.words import NEXT_ROUND
from netcord.club.fixtures import FixtureState
from netcord.club.views import VERB, RoundState
from netcord.errors import NetcordError
from netcord.matches.divisions import division_name
from netcord.rendering.chat import chat_tables
from netcord.rendering.page import Body
from netcord.spelling import PAIR


def today(visit: Visit) -> Response:
    competitions = visit.club.competitions().to_dicts()
    # A club night is being played now, and the others can wait.
    competitions.sort(key=lambda each: (not each["under_way"], each["kind"] != "evening"))
    for each in competitions:
        state = visit.club.show(each["competition"]) if each["under_way"] else None
        each["to_play"] = _grouped(state, state.to_play) if state else []
        each["steps"] = visit.club.steps(each["competition"])
    return visit.render(
        "today.html",
        competitions=competitions,
        members=visit.club.members().height,
        saved=_saved(visit),
        kept_as=visit.organises and visit.in_address("kept_as"),
        disputes=visit.club.disputes(),
    )


def competition(visit: Visit) -> Response:
    rounds = visit.club.rounds(visit.competition)
    state = visit.club.show(visit.competition, round=visit.in_address("round")) if rounds else None
    steps = visit.club.steps(visit.competition)
    return visit.render(
        "competition.html",
        state=state,
        rounds=rounds,
        round=visit.in_address("round") or (rounds[-1] if rounds else ""),
        chat=chat_tables(state.description) if state else {},
        body=state and Body(state.description, _players_pages(state) if visit.organises else {}),
        steps=steps,
        next_round=NEXT_ROUND.get((visit.kind, steps.next_kind), "Next round"),
    )


def fixtures(visit: Visit) -> Response:
    state = visit.club.show(visit.competition, round=visit.in_address("round"))
    return visit.render("fixtures.html", state=state, groups=_grouped(state, state.fixtures))


def _saved(visit: Visit) -> FixtureState | None:
    """The fixture whose score has just been sent."""
    with suppress(NetcordError):
        if (fixture := visit.whole("saved")) is not None:
            return visit.club.fixture(fixture)
    return None


def _grouped(state: RoundState, fixtures: pl.DataFrame) -> list[tuple[str, list[dict[str, Any]]]]:
    """Under the heading of their box, from the top, or of their round of an evening."""
    turn = pl.when(pl.col("court").is_not_null()).then(pl.format("Round {}", "turn"))
    heading = turn.otherwise(division_name(state.division_word)).fill_null("")
    groups = fixtures.with_columns(VERB, heading=heading).partition_by("heading")
    places = {each: at for at, each in enumerate(state.table.get_column("division", default=[]))}
    groups.sort(key=lambda own: places.get(own["division"][0], len(state.table)))
    return [(own["heading"][0], own.to_dicts()) for own in groups]


def _players_pages(state: RoundState) -> dict[str, str]:
    """Only someone who has played singles is sure to have a page."""
    played = state.fixtures.drop_nulls("score")
    names = (name for name in (*played["a"], *played["b"]) if PAIR not in name)
    return {name: address_of_name("player", name) for name in names}
