"""Entering, correcting and removing a score."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from netcord.app.club.disputes import Disputes
from netcord.app.club.visits import Visit
from netcord.club.entering import ResultConflict
from netcord.club.fixtures import FixtureState, usual_scores
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.spelling import PAIR

ENDINGS = {"": "Played to the end", "ret": "Retired", "w/o": "Walkover", "unfinished": "Unfinished"}


def fixture_form(visit: Visit) -> Response:
    fixture = _fixture(visit)
    others = [other for each, other in Disputes(visit.club).open() if each.id == fixture.id]
    return _form(visit, fixture.competition, (fixture.a, fixture.b), fixture, others)


def enter_result(visit: Visit) -> str:
    club, fixture, disputes = visit.club, _fixture(visit), Disputes(visit.club)
    # The organiser replaces only the result that their form showed.
    corrects = visit.organises and visit.text("seen") == fixture.result
    if visit.organises and visit.text("do") in ("remove", "keep"):
        if not corrects:
            raise _changed_meanwhile(fixture)
        change = club.remove_result(fixture.id) if visit.text("do") == "remove" else None
        disputes.settle(fixture.id)
        return visit.after(change)
    if fixture.closed and not visit.organises:
        raise NetcordError("This round is closed. Give your score to the organiser.")
    entered = _entered(visit, (fixture.a, fixture.b))
    try:
        correct = corrects and bool(fixture.result or fixture.closed)
        change = club.enter_result(fixture.id, **entered, correct=correct)
    except ResultConflict:
        fixture = club.fixture(fixture.id)
        if visit.organises:
            raise _changed_meanwhile(fixture) from None
        disputes.add(fixture, entered["score"], visit.text("winner") if entered["winner"] else "")
        raise NetcordError(
            f"A different score was entered first: {fixture.result}.",
            "That one stands for now. The organiser will see yours beside it, and decide.",
        ) from None
    if corrects or change:
        disputes.settle(fixture.id)
    if visit.organises and change:
        return visit.after(change)
    return visit.address_of(saved=fixture.id)


def match_form(visit: Visit) -> Response:
    """A match that is no fixture: first who played, and then the score."""
    if visit.in_address("a") and visit.in_address("b"):
        return _form(visit, visit.competition, _sides(visit), None, [])
    club, name = visit.club, visit.competition
    teams = club.entrants(name) if visit.kind == "teams" else []
    members = club.members().filter(status="active")["member"]
    return visit.render("match.html", members=members, teams=teams)


def enter_match(visit: Visit) -> str:
    sides, teams = _sides(visit), visit.request.query_params.getlist("teams")
    if visit.text("rematch"):
        _require_no_change_since_form(visit)
    try:
        change = visit.club.enter_match(
            visit.competition,
            *sides,
            **_entered(visit, sides),
            teams=teams or None,
            rematch=bool(visit.text("rematch")),
        )
    except ResultConflict as error:
        remedy = "Correct it under “Scores”, or tick that they played twice."
        raise NetcordError(error.text, remedy) from None
    return visit.after(change, "competition", of=visit.competition)


def _fixture(visit: Visit) -> FixtureState:
    if visit.right == "view":
        raise HTTPException(403, "This link is for viewing. Ask for the one that enters scores.")
    return visit.club.fixture(visit.request.path_params["fixture"])


def _sides(visit: Visit) -> tuple[str, str]:
    names = ([visit.in_address(seat), visit.in_address(f"{seat}_partner")] for seat in "ab")
    a, b = (PAIR.join(filter(None, each)) for each in names)
    return a, b


def _form(
    visit: Visit, name: str, sides: tuple[str, str], fixture: FixtureState | None, others: list[str]
) -> Response:
    rules = fixture.rules if fixture else visit.club.rules(name)
    return visit.render(
        "score.html",
        competition=name,
        sides=sides,
        fixture=fixture,
        others=others,
        sets=usual_scores(rules),
        endings=ENDINGS,
        last_change=visit.club.changes(1)[0].id,
    )


def _entered(visit: Visit, sides: tuple[str, str]) -> dict[str, Any]:
    """The arguments that the score's form stands for."""
    games = "-".join(filter(None, [visit.text("games_a"), visit.text("games_b")]))
    sets = [visit.text(name) for name in sorted(visit.typed) if name.startswith("set")]
    tapped = " ".join(filter(None, [*sets, games]))
    if tapped and visit.text("score"):
        raise NetcordError(setting("score") + " was both tapped and typed. Keep only one.")
    if not (score := f"{tapped or visit.text('score')} {visit.text('ending')}".strip()):
        raise NetcordError(setting("score") + " is missing. Tap it, or type it.")
    winner = dict(zip("ab", sides, strict=True)).get(visit.text("winner"))
    return {"score": score, "winner": winner, "day": visit.text("day") or None}


def _require_no_change_since_form(visit: Visit) -> None:
    """A second match looks just like the first, so a form resent after a restart would add one."""
    for last in visit.club.changes(1):
        if last.id != visit.whole("change_seen"):
            raise NetcordError(
                f"This match may be saved already. The club's last change was: {last.text}.",
                "If it is not saved, send it again.",
            )


def _changed_meanwhile(fixture: FixtureState) -> NetcordError:
    return NetcordError(
        f"Someone else changed this match meanwhile: {fixture.result or 'it has no result now'}.",
        "Nothing was saved. To replace that, send yours again.",
    )
