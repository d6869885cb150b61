"""The page as one file of HTML that can load nothing else."""

import hashlib
import json
import zlib
from base64 import b64encode
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import vl_convert
from jinja2 import Environment, PackageLoader, StrictUndefined

from netcord import wording as words
from netcord.charting.theme import CONFIG
from netcord.reporting.cards import card_data
from netcord.reporting.contents import Contents
from netcord.reporting.coverage import days_of
from netcord.reporting.findings import Findings

_STYLES = ("page", "tables", "charts", "players")
_SCRIPTS = ("page", "charts", "tables", "cards", "map", "head_to_head")


def render(found: Findings, contents: Contents, title: str, settings: dict[str, Any]) -> str:
    templates = Environment(
        loader=PackageLoader("netcord.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    templates.filters.update(day=words.day, counted=words.count, listed=words.listed)
    places = {name: at for at, name in enumerate(found.players["player"])}
    templates.globals.update(places=places, simulated=found.known.simulated, zip=zip)
    scripts = [_vega(), _joined(_SCRIPTS, "js")]
    data = {
        **card_data(found),
        "charts": {name: figure.spec for name, figure in contents.figures.items()},
        "config": CONFIG,
        "forecasts": asdict(found.forecasts),
    }
    return templates.get_template("page.html").render(
        vars(contents),
        found=found,
        period=found.period,
        days=days_of(found.period),
        matches=found.known,
        totals=_totals(found),
        title=title,
        settings=settings,
        version=version("netcord"),
        policy=_policy(scripts),
        style=_joined(_STYLES, "css"),
        scripts=scripts,
        data=_packed(data),
    )


def _totals(found: Findings) -> list[str]:
    matches, present = found.counted.table, found.counted.appearances()["key"].n_unique()
    players = found.ratings.table.height if found.ratings else present
    totals = [words.count(matches.height, "match", "matches"), words.count(players, "player")]
    events = matches["event_key"].n_unique()
    return [*totals, words.count(events, "event")] if found.has_events else totals


def _joined(names: tuple[str, ...], ending: str) -> str:
    static = files("netcord.reporting") / "static"
    return "\n".join((static / f"{name}.{ending}").read_text("utf-8") for name in names)


@cache
def _vega() -> str:
    """Vega, Vega-Lite and Vega-Embed as one script, which takes seconds to bundle."""
    return vl_convert.javascript_bundle()  # type: ignore[call-arg]


def _packed(data: dict[str, Any]) -> str:
    """Deflated JSON in base 64: half the size, and no text in it can end the script element."""
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return b64encode(zlib.compress(text.encode())).decode()


def _policy(scripts: list[str]) -> str:
    """No request of any kind, and no script but these."""
    digests = (b64encode(hashlib.sha256(each.encode()).digest()).decode() for each in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
