"""The organiser's screens for a competition: its rules, its next round, and who is in it."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any, cast

from starlette.exceptions import HTTPException
from starlette.responses import Response

from netcord.app.club.membership import add_typed
from netcord.app.club.visits import Visit
from netcord.app.club.words import FORMATS, KINDS, RULES
from netcord.club.rules import RULES_OF, Kind, Rules, usual_rules
from netcord.errors import NetcordError
from netcord.lists.entrants import read_entries, tidy_name
from netcord.messages import setting
from netcord.tennis.formats import Format

_BOX_OF = "box:"


def new_form(visit: Visit) -> Response:
    if not visit.in_address("kind"):
        return visit.render("kinds.html", kinds=KINDS)
    kind = _new_kind(visit)
    return _rules_form(visit, kind, usual_rules(kind), KINDS[kind][0], is_new=True)


def add(visit: Visit) -> str:
    kind, name = _new_kind(visit), visit.text("name")
    change = visit.club.add_competition(name, kind, **_typed_rules(visit, kind))
    return visit.after(change, "competition" if kind == "matches" else "start", of=_tidy(name))


def rules_form(visit: Visit) -> Response:
    rules = visit.club.rules(visit.competition)
    return _rules_form(visit, visit.kind, rules, visit.competition, is_new=False)


def change_rules(visit: Visit) -> str:
    name, before = _tidy(visit.text("name")), asdict(visit.club.rules(visit.competition))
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
    rounds = club.rounds(name)
    latest = club.show(name) if rounds else None
    shared = {"kind": kind, "rounds": rounds, "latest": latest, "members": _members(visit)}
    if kind == "boxes":
        return visit.render("boxes.html", **shared, **_proposal(visit))
    goes_on = kind == "matches" or (latest and latest.kind in ("ladder", "groups"))
    before = club.entrants(name) if rounds and kind == "teams" else []
    return visit.render("start.html", **shared, goes_on=goes_on, before=before)


def start(visit: Visit) -> str:
    _require_same_round(visit)
    chosen: dict[str, Any] = {"name": visit.text("name") or None}
    if visit.kind == "boxes":
        placed = _placed(visit)
        chosen["without"] = placed.pop(0, [])
        chosen["boxes"] = [placed[box] for box in sorted(placed)]
    elif visit.kind == "teams":
        chosen["entrants"] = visit.lines("teams")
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
    divisions = [] if state.kind == "ladder" else state.table.get_column("division", default=[])
    return visit.render(
        "entrants.html",
        state=state,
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


def _tidy(name: str) -> str:
    return " ".join(name.split())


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
    """Those ticked, the pairs typed, and any newcomers, who become members."""
    ticked, pairs = visit.ticked(field), [*map(tidy_name, visit.lines("pairs"))]
    if ticked and pairs:
        raise NetcordError(setting("pairs") + " is for doubles. Untick the single players.")
    newcomers = (
        [each.name for each in read_entries(typed)] if (typed := visit.lines("names")) else []
    )
    if newcomers:
        add_typed(visit.club, visit)
    return [*dict.fromkeys([*ticked, *pairs, *newcomers])]


def _placed(visit: Visit) -> dict[int, list[str]]:
    """The names in each box of the form. Box 0 is for those left out."""
    boxes = defaultdict(list)
    for field in visit.typed:
        if field.startswith(_BOX_OF):
            boxes[visit.whole(field) or 0].append(field.removeprefix(_BOX_OF))
    return dict(boxes)


def _proposal(visit: Visit) -> dict[str, Any]:
    """The proposed boxes, or as they were adjusted if the form came back with a mistake."""
    query = visit.request.query_params
    pairs = [tidy_name(line) for line in query.get("pairs", "").splitlines() if line.strip()]
    try:
        proposed = visit.club.propose_boxes(visit.competition, [*query.getlist("entrants"), *pairs])
    except NetcordError as error:
        visit.error = visit.error or error
        return {"boxes": {}, "rows": [], "notes": []}
    rows = proposed.table.to_dicts()
    boxes = {row["box"]: row["division"] for row in rows}
    boxes |= {len(boxes) + 1: "A new box", 0: "Leave out"}
    adjusted = {name: box for box, own in _placed(visit).items() for name in own if box in boxes}
    rows = [row | {"box": adjusted.get(row["player"], row["box"])} for row in rows]
    return {"boxes": boxes, "rows": rows, "notes": proposed.notes}
