"""Entering, correcting and removing a score."""

from itertools import chain
from operator import contains
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from netcord.app.club.visits import Visit
from netcord.club.entering import ResultConflict
from netcord.club.fixtures import FixtureState
from netcord.club.usual_scores import TIMED_GAMES, usual_scores
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.spelling import PAIR

ENDINGS = {"": "Played to the end", "ret": "Retired", "w/o": "Walkover", "unfinished": "Unfinished"}
_GAMES = ("games_a", "games_b")


def fixture_form(visit: Visit) -> Response:
    fixture = _fixture(visit)
    others = [other for each, other in visit.club.disputes() if each.id == fixture.id]
    if visit.organises and fixture.result and not visit.error:
        visit.typed = {name: [value] for name, value in _filled_in(fixture).items()}
    return _form(visit, fixture.competition, (fixture.a, fixture.b), fixture, others)


def enter_result(visit: Visit) -> str:
    club, fixture = visit.club, _fixture(visit)
    # The organiser replaces only the result that their form showed.
    corrects = visit.organises and visit.text("seen") == fixture.result
    if visit.organises and visit.text("do") in ("remove", "keep"):
        if not corrects:
            raise _changed_meanwhile(fixture)
        change = club.remove_result(fixture.id) if visit.text("do") == "remove" else None
        club.settle_dispute(fixture.id)
        return visit.after(change)
    if fixture.closed and not visit.organises:
        raise NetcordError("This round is closed. Give your score to the organiser.")
    # An imported result may have no score, and its day can still be corrected.
    needs_score = not (corrects and fixture.result and not fixture.score)
    entered = _entered(visit, (fixture.a, fixture.b), needs_score=needs_score)
    try:
        correct = corrects and bool(fixture.result or fixture.closed)
        change = club.enter_result(fixture.id, **entered, correct=correct)
    except ResultConflict:
        fixture = club.fixture(fixture.id)
        if visit.organises:
            raise _changed_meanwhile(fixture) from None
        club.dispute(fixture.id, entered["score"], winner=entered["winner"])
        raise NetcordError(
            f"A different score was entered first: {fixture.result}.",
            "That one stands for now. The organiser will see yours beside it, and decide.",
        ) from None
    if corrects or change:
        club.settle_dispute(fixture.id)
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
        timed_games=TIMED_GAMES,
        endings=ENDINGS,
        last_change=visit.club.changes(1)[0].id,
    )


def _filled_in(fixture: FixtureState) -> dict[str, str]:
    """The fields that `_entered` reads back as this result: taps, if they can say it."""
    parts, sets = fixture.score.split(), usual_scores(fixture.rules)
    ending = parts.pop() if parts and parts[-1] in ENDINGS else ""
    fields = {"score": " ".join(parts)}
    games = fields["score"].split("-")
    offered = [{each.level, *chain(*each.won)} for each in sets]
    if len(parts) <= len(sets) and all(map(contains, offered, parts)):
        fields = {f"set{number}": part for number, part in enumerate(parts, 1)}
    elif not sets and len(games) == 2 and set(games) <= set(map(str, TIMED_GAMES)):
        fields = dict(zip(_GAMES, games, strict=True))
    winner = {fixture.a: "a", fixture.b: "b", None: ""}[fixture.winner]
    return fields | {"ending": ending, "winner": winner, "day": str(fixture.day or "")}


def _entered(visit: Visit, sides: tuple[str, str], *, needs_score: bool = True) -> dict[str, Any]:
    """The arguments that the score's form stands for."""
    both = [*map(visit.text, _GAMES)]
    if any(both) and not all(both):
        raise NetcordError(setting("score") + f" also needs the games of {sides[both.index('')]}.")
    games = "-".join(filter(None, both))
    sets = [visit.text(name) for name in sorted(visit.typed) if name.startswith("set")]
    tapped = " ".join(filter(None, [*sets, games]))
    if tapped and visit.text("score"):
        raise NetcordError(setting("score") + " was both tapped and typed. Keep only one.")
    score = f"{tapped or visit.text('score')} {visit.text('ending')}".strip()
    if needs_score and not score:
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
