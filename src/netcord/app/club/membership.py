"""The organiser's screens for the members."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from netcord.app.club.visits import Visit
from netcord.app.forms import Form
from netcord.club.file import Club
from netcord.club.log import Change
from netcord.errors import NetcordError
from netcord.messages import setting


def members(visit: Visit) -> Response:
    return visit.render("members.html", members=visit.club.members().to_dicts())


def add(visit: Visit) -> str:
    if not visit.lines("names"):
        raise NetcordError(setting("names") + " needs a name on each line.")
    if (change := add_typed(visit.club, visit)) is None:
        raise NetcordError(setting("names") + ": they are all members already.")
    return visit.after(change, "members")


def add_typed(club: Club, form: Form, *, guests: bool = False) -> Change | None:
    """Add the form's `names`, which is then the field that any mistake is about."""
    try:
        return club.add_members(form.lines("names"), guests=guests)
    except NetcordError as error:
        raise error.at(setting("names")) from None


def member(visit: Visit) -> Response:
    everyone = visit.club.members()
    own = everyone.filter(member=visit.in_address("who") or "").to_dicts()
    if not own:
        raise HTTPException(404)
    others = [name for name in everyone["member"] if name != own[0]["member"]]
    return visit.render("member.html", member=own[0], others=others)


def change(visit: Visit) -> str:
    club, who = visit.club, visit.in_address("who") or ""
    match visit.text("do"):
        case "rename":
            done = club.rename(who, visit.text("name"))
        case "merge":
            done = club.merge(who, visit.text("into"))
        case "anonymise":
            club.anonymise(who)
            done = None
        case _:
            facts: dict[str, Any] = {name: visit.text(name) or None for name in ("sex", "spelling")}
            level, active = visit.number("level") or 0, not visit.text("away")
            done = club.change_member(who, active=active, level=level, **facts)
    return visit.after(done, "members")
