"""A page as one file of HTML that can load nothing else."""

import hashlib
import json
import re
import zlib
from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any
from urllib.parse import quote_plus

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from netcord import wording
from netcord.charting.figure import Figure, Spec
from netcord.data.cache import kept
from netcord.errors import NetcordError
from netcord.matches.names import name_words
from netcord.matches.table import PAIR
from netcord.output import PathLike, as_path
from netcord.reporting.brackets import BYE
from netcord.reporting.tables import written
from netcord.reporting.terms import TERMS

_STYLES = ("page", "controls", "tables", "charts", "players", "brackets", "print")
_SCRIPTS = ("page", "address", "search", "tables", "charts", "marks")
# A table's later rows are packed with the scripts' data, at a sixth of their size.
_UNPACKED_ROWS = 100
# The browser can take accents off by itself, but not find the plain form of these.
_LETTERS = {letter: name_words(letter)[0] for letter in "øđłæœıß"}


@dataclass(frozen=True, kw_only=True)
class Document:
    """What every page has, whatever its template."""

    title: str
    description: str
    credits: Sequence[str] = ()
    sections: Mapping[str, str] = field(default_factory=dict)
    """The links of the bar at the top: words by id."""
    carded: Collection[str] = ()
    """The players whose names link to a card."""
    scripts: Sequence[str] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    """What those further scripts read."""

    def standalone(self, figure: Figure) -> Spec:
        """A figure as it is downloaded, with its title, legend and source."""
        return figure.standalone(" ".join([f"{self.title}. Drawn by netcord.", *self.credits]))

    def render(self, template: str, **context: Any) -> str:
        charts: dict[str, Spec] = {}
        rows: dict[str, str] = {}

        def embedded(figure: Figure) -> str:
            charts[figure.name] = self.standalone(figure)
            return figure.name

        def packed_rows(table: str, markup: str) -> str:
            rows[table] = markup
            return ""

        templates = _templates()
        templates.globals.update(
            document=self, embedded=embedded, packed_rows=packed_rows, file_name=self._file_name
        )
        body = templates.get_template(template).render(context)
        own = _joined("scripts", [*_SCRIPTS, *self.scripts], "js") + "\nfollowAddress();\n"
        scripts = [_vega(), own] if charts else [own]
        data = {
            **self.data,
            "charts": charts,
            "rows": rows,
            "letters": _LETTERS,
            "file": self._file_name(""),
        }
        return templates.get_template("page.html").render(
            body=body,
            version=version("netcord"),
            policy=_policy(scripts),
            style=_joined("styles", _STYLES, "css"),
            scripts=scripts,
            data=_packed(data),
        )

    def _file_name(self, name: str) -> str:
        """A download's name, which starts with the page's."""
        return "-".join([*name_words(self.title)[:8], name])


def require_page_path(path: PathLike) -> None:
    """Refuse a place that a page cannot go. Call it before the work, to refuse it early."""
    if as_path(path).suffix.lower() not in (".html", ".htm") or as_path(path).is_dir():
        raise NetcordError(f"Cannot write the page to {path}: name a file that ends in .html.")


def dates_in_words(text: str) -> str:
    """Text with 2025-12-06 written as 6 December 2025."""

    def in_words(found: re.Match[str]) -> str:
        with suppress(ValueError):
            return wording.day(date.fromisoformat(found[0]))
        return found[0]

    return re.sub(r"\b\d{4}-\d\d-\d\d\b", in_words, text)


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("netcord.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    templates.filters.update(
        day=wording.day,
        counted=wording.count,
        listed=wording.listed,
        capital=wording.capital,
        written=written,
        quoted=quote_plus,
        prose=_prose,
    )
    templates.globals.update(zip=zip, PAIR=PAIR, BYE=BYE, TERMS=TERMS, UNPACKED_ROWS=_UNPACKED_ROWS)
    return templates


def _prose(notes: Sequence[str]) -> str:
    """Notes without their sentences on options and arguments, which a reader cannot set."""
    sentences = re.split(r"(?<=[.!?]) ", " ".join(notes))
    return dates_in_words(" ".join(s for s in sentences if not re.search(r"--\w|`|\w=", s)))


def _joined(folder: str, names: Sequence[str], ending: str) -> str:
    static = files("netcord.reporting") / "static" / folder
    return "\n".join(static.joinpath(f"{name}.{ending}").read_text("utf-8") for name in names)


@cache
def _vega() -> str:
    """Vega, Vega-Lite and Vega-Embed as one script, which takes seconds to bundle."""

    def bundle() -> dict[str, pl.DataFrame]:
        import vl_convert

        script = vl_convert.javascript_bundle()  # type: ignore[call-arg]
        return {"bundle": pl.DataFrame({"script": [script]})}

    return str(kept(f"Vega of vl-convert {version('vl-convert-python')}", bundle)["bundle"].item())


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
