"""The organiser's screens for a competition: its rules, its next round, and who is in it."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from typing import Any, cast

from starlette.exceptions import HTTPException
from starlette.responses import Response

from netcord.app.club.membership import add_typed
from netcord.app.club.visits import Visit
from netcord.app.club.words import FORMATS, KINDS, NEXT_ROUND, RULES
from netcord.club.rules import RULES_OF, Kind, Rules, usual_rules
from netcord.club.store import as_name
from netcord.club.views import RoundState
from netcord.errors import NetcordError
from netcord.lists.entrants import read_entries, tidy_name
from netcord.messages import setting
from netcord.spelling import PAIR
from netcord.tennis.formats import Format

_BOX_OF, _PROPOSED_FOR, _PLACE_OF = "box:", "proposed:", "place:"
_LEFT_OUT = 0


def new_form(visit: Visit) -> Response:
    if not visit.in_address("kind"):
        return visit.render("kinds.html", kinds=KINDS)
    kind = _new_kind(visit)
    return _rules_form(visit, kind, usual_rules(kind), KINDS[kind][0], is_new=True)


def add(visit: Visit) -> str:
    kind, name = _new_kind(visit), as_name("name", visit.text("name"))
    change = visit.club.add_competition(name, kind, **_typed_rules(visit, kind))
    return visit.after(change, "competition" if kind == "matches" else "start", of=name)


def rules_form(visit: Visit) -> Response:
    rules = visit.club.rules(visit.competition)
    return _rules_form(visit, visit.kind, rules, visit.competition, is_new=False)


def change_rules(visit: Visit) -> str:
    name, before = as_name("name", visit.text("name")), asdict(visit.club.rules(visit.competition))
    typed = _typed_rules(visit, visit.kind)
    changes = {rule: value for rule, value in typed.items() if value != before[rule]}
    new_name = None if name == visit.competition else name
    change = visit.club.change_competition(
        visit.competition, name=new_name, closed_rounds=bool(visit.text("closed_rounds")), **changes
    )
    return visit.after(change, "competition", of=name)


def close(visit: Visit) -> str:
    _require_same_round(visit)
    change = visit.club.close_round(visit.competition)
    return visit.after(change, "competition", of=visit.competition)


def start_form(visit: Visit) -> Response:
    club, name, kind = visit.club, visit.competition, visit.kind
    rounds, steps = club.rounds(name), club.steps(name)
    latest = club.show(name) if rounds else None
    shared = {"kind": kind, "rounds": rounds, "latest": latest, "members": _members(visit)}
    if kind == "boxes":
        return visit.render("boxes.html", **shared, **_proposal(visit))
    if kind == "ladder" and (order := _order(visit, latest)):
        return visit.render("order.html", **shared, order=order)
    return visit.render(
        "start.html",
        **shared,
        goes_on=steps.goes_on,
        heading=NEXT_ROUND.get((kind, steps.next_kind), "Start a round"),
        before=club.entrants(name) if rounds and kind == "teams" else [],
    )


def start(visit: Visit) -> str:
    _require_same_round(visit)
    if visit.text("do") == "propose":
        return _propose(visit)
    chosen: dict[str, Any] = {"name": visit.text("name") or None}
    if visit.kind == "boxes":
        boxes = defaultdict(list)
        for name, box in _numbered(visit, _BOX_OF).items():
            boxes[box].append(name)
        chosen["without"] = boxes.pop(_LEFT_OUT, [])
        chosen["boxes"] = [boxes[box] for box in sorted(boxes)]
    elif visit.kind == "teams":
        chosen["entrants"] = visit.lines("teams")
    elif order := _order_typed(visit):
        chosen |= {"entrants": order, "by": "order"}
    else:
        chosen["entrants"] = _entrants(visit, "entrants")
    change = visit.club.start_round(visit.competition, **chosen)
    return visit.after(change, "competition", of=visit.competition)


def replan_form(visit: Visit) -> Response:
    club, name = visit.club, visit.competition
    return visit.render(
        "replan.html",
        members=_members(visit),
        present=club.entrants(name),
        turns=len(club.show(name).sitting_out),
        courts=club.rules(name).courts,
    )


def replan(visit: Visit) -> str:
    numbers = {name: visit.whole(name) for name in ("after", "rounds", "courts")}
    present = _entrants(visit, "present")
    change = visit.club.replan(visit.competition, present, **numbers, seed=0)
    return visit.after(change, "competition", of=visit.competition)


def entrants_form(visit: Visit) -> Response:
    state = visit.club.show(visit.competition)
    divisions = state.table.get_column("division", default=[])
    return visit.render(
        "entrants.html",
        steps=visit.club.steps(visit.competition),
        entrants=visit.club.entrants(visit.competition),
        members=_members(visit),
        divisions=[*dict.fromkeys(filter(None, divisions))],
    )


def change_entrants(visit: Visit) -> str:
    club, name = visit.club, visit.competition
    match visit.text("do"):
        case "challenge":
            change = club.challenge(name, visit.text("a"), visit.text("b"))
        case "withdraw" if not visit.text("leaver"):
            raise NetcordError(setting("leaver") + " needs a name.")
        case "withdraw":
            change = club.withdraw(name, visit.text("leaver"))
        case _:
            change = club.join(name, visit.text("entrant"), visit.text("division") or None)
    return visit.after(change, "competition", of=name)


def _new_kind(visit: Visit) -> Kind:
    if visit.in_address("kind") not in KINDS:
        raise HTTPException(404)
    return cast(Kind, visit.in_address("kind"))


def _members(visit: Visit) -> dict[str, list[str]]:
    members = visit.club.members()
    return {each: members.filter(status=each)["member"].to_list() for each in ("active", "away")}


def _rules_form(visit: Visit, kind: Kind, rules: Rules, name: str, *, is_new: bool) -> Response:
    return visit.render(
        "rules.html",
        kind=KINDS[kind],
        name=name,
        is_new=is_new,
        has_rounds=not is_new and bool(visit.club.rounds(name)),
        rules={rule: getattr(rules, rule) for rule in RULES_OF[kind]},
        formats=FORMATS | {rules.match_format: FORMATS.get(rules.match_format, rules.match_format)},
        help={rule: text for rule, (_, text) in RULES.items()},
    )


def _typed_rules(visit: Visit, kind: Kind) -> dict[str, Any]:
    """An empty field stands for the usual rule."""
    usual, typed = asdict(usual_rules(kind)), dict[str, Any]()
    for rule in RULES_OF[kind]:
        if isinstance(usual[rule], bool):
            typed[rule] = bool(visit.text(rule))
        elif not visit.text(rule):
            typed[rule] = usual[rule]
        else:
            typed[rule] = visit.text(rule) if isinstance(usual[rule], str) else visit.whole(rule)
    if own := visit.text("own_format"):
        try:
            typed["match_format"] = str(Format.parse(own))
        except NetcordError as error:
            raise error.at(setting("own_format")) from None
    return typed


def _require_same_round(visit: Visit) -> None:
    """A form left open, or sent again after a restart, must not end a later round."""
    if visit.whole("rounds_seen") != len(visit.club.rounds(visit.competition)):
        raise NetcordError("The rounds have changed since this page was opened. Check it again.")


def _entrants(visit: Visit, field: str) -> list[str]:
    """Those ticked, the pairs typed, and any newcomers, who become members or guests."""
    ticked, pairs = visit.ticked(field), [*map(tidy_name, visit.lines("pairs"))]
    if ticked and pairs:
        raise NetcordError(setting("pairs") + " is for doubles. Untick the single players.")
    newcomers = (
        [each.name for each in read_entries(typed)] if (typed := visit.lines("names")) else []
    )
    if newcomers:
        add_typed(visit.club, visit, guests=visit.kind == "evening")
    return [*dict.fromkeys([*ticked, *pairs, *newcomers])]


def _numbered(visit: Visit, prefix: str) -> dict[str, int]:
    """The number beside each name, from the fields that are called by a prefix and that name."""
    fields = (field for field in visit.typed if field.startswith(prefix))
    try:
        return {field.removeprefix(prefix): int(visit.text(field)) for field in fields}
    except ValueError:
        raise NetcordError("Each name needs a whole number beside it.") from None


def _moved(visit: Visit) -> dict[str, int]:
    """The boxes that were chosen by hand."""
    proposed = _numbered(visit, _PROPOSED_FOR)
    return {
        name: box for name, box in _numbered(visit, _BOX_OF).items() if box != proposed.get(name)
    }


def _propose(visit: Visit) -> str:
    """The address of a proposal for the form's entrants, which keeps what was chosen by hand."""
    entrants = _entrants(visit, "entrants")
    visit.club.propose_order(entrants)  # A mistake is shown beside the names as they were typed.
    if not entrants and visit.kind == "ladder":
        raise NetcordError(setting("entrants") + ": nobody is ticked.")
    return visit.address_of(
        "start",
        of=visit.competition,
        entrants=[each for each in entrants if PAIR not in each],
        pairs="\n".join(each for each in entrants if PAIR in each),
        name=visit.text("name"),
        **{_BOX_OF + name: str(box) for name, box in _moved(visit).items()},
    )


def _listed(visit: Visit) -> list[str]:
    """The players or pairs that the address asks a proposal for."""
    pairs = (visit.in_address("pairs") or "").splitlines()
    return [*visit.request.query_params.getlist("entrants"), *pairs]


def _proposal(visit: Visit) -> dict[str, Any]:
    """The proposed boxes, with those who were moved by hand where they were put."""
    try:
        proposed, moved = visit.club.propose_boxes(visit.competition, _listed(visit)), _moved(visit)
    except NetcordError as error:
        visit.error = visit.error or error
        return {"boxes": {}, "rows": [], "notes": []}
    rows = proposed.table.to_dicts()
    boxes = {row["box"]: row["division"] for row in rows}
    boxes |= {len(boxes) + 1: "A new box", _LEFT_OUT: "Leave out"}
    for row in rows:
        if moved.get(row["player"]) in boxes:
            row |= {"box": moved[row["player"]], "move": "moved by hand", "by_hand": True}
    return {"boxes": boxes, "rows": rows, "notes": proposed.notes}


def _order_typed(visit: Visit) -> list[str]:
    places = _numbered(visit, _PLACE_OF)
    return sorted(places, key=places.__getitem__)


def _order(visit: Visit, latest: RoundState | None) -> list[str]:
    """A ladder's order: as it was typed, as it stands, or as it is proposed for those listed."""
    with suppress(NetcordError):  # The mistake is already the form's.
        if typed := _order_typed(visit):
            return typed
    if latest:
        return latest.table["player"].to_list()
    return visit.club.propose_order(listed) if (listed := _listed(visit)) else []
