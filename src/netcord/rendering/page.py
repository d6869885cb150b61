"""A description as one file of HTML that can load nothing else."""

import hashlib
import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

import polars as pl
from jinja2 import Environment

from netcord import wording
from netcord.charting.figure import Figure, Spec
from netcord.description import BYE, Description, Section, Table, Template
from netcord.messages import for_readers
from netcord.output import encode_table
from netcord.rendering.assets import escaping_templates, package_text
from netcord.rendering.markup import Markup, classes_of
from netcord.rendering.vega import vega_script
from netcord.spelling import name_words

MOST_ROWS = 2000
"""The rows of a table that a page shows."""
MOST_EMBEDDED_ROWS = 100_000
"""A saved page holds no CSV of a longer table, which would make it too large to open."""
_WORTH_SORTING, _WORTH_SEARCHING, _MANY_TABLES = 12, 25, 4
_STYLES = ("page", "controls", "tables", "charts", "brackets")
_SCRIPTS = ("page", "address", "search", "tables", "charts", "marks")
# A table's later rows are packed with the scripts' data, at a sixth of their size.
_UNPACKED_ROWS = 100
# The browser can take accents off by itself, but not find the plain form of these.
_LETTERS = {letter: name_words(letter)[0] for letter in "øđłæœıß"}


class Site(NamedTuple):
    """What a page can link to when it is served, and is not a file on its own."""

    events: Mapping[str, str]
    """The address that an event's name leads to."""
    csv_of: Callable[[Table], str]
    """The address of a table's rows."""


class Body:
    """A description as markup, with the styles, scripts and data that the markup needs.

    `links` gives the address that a player's name leads to, in tables and charts alike. On a
    `site`, names in sentences are links too.
    """

    def __init__(
        self, description: Description, links: Mapping[str, str], site: Site | None = None
    ) -> None:
        self.description, self.links, self.site = description, links, site
        self.markup = Markup(links, site.events if site else None)
        self.sections = [section for section in description.sections if _has_content(section)]
        self.searched_together = _searched_together(self.sections)
        self.charts: dict[str, Spec] = {}
        self.rows: dict[str, str] = {}
        self.html = _render("body.html", page=self, description=description)

    @property
    def templates(self) -> list[Template]:
        return [section.template for section in self.sections if section.template]

    @property
    def style(self) -> str:
        paths = [f"rendering/static/styles/{name}.css" for name in _STYLES]
        paths += [path for template in self.templates for path in template.styles]
        return package_text(*paths, "rendering/static/styles/print.css")

    @property
    def scripts(self) -> list[str]:
        paths = [f"rendering/static/scripts/{name}.js" for name in _SCRIPTS]
        paths += [path for template in self.templates for path in template.scripts]
        own = package_text(*paths) + "\nfollowAddress();\n"
        return [vega_script(), own] if self.charts else [own]

    @property
    def data(self) -> str:
        """Deflated JSON in base 64: half the size, and no text in it can end its element."""
        data = {name: value for each in self.templates for name, value in each.data.items()}
        named = dict.fromkeys([*self.description.links, *_players_in(self.charts)])
        links = [(name, self.links[name]) for name in named if name in self.links]
        data |= {"charts": self.charts, "rows": self.rows, "links": links}
        data |= {"letters": _LETTERS, "file": self.file_name("")}
        text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        # A served page is soon gone, so speed matters more than size.
        return b64encode(zlib.compress(text.encode(), 1 if self.site else 6)).decode()

    def embed(self, figure: Figure) -> str:
        """Keep a figure as it is downloaded, with its title, legend and source. Gives its name."""
        source = [f"{self.description.title}. Drawn by netcord.", *self.description.credits]
        self.charts[figure.name] = figure.standalone(" ".join(source))
        return figure.name

    def csv_of(self, table: Table) -> str | None:
        if self.site:
            return self.site.csv_of(table)
        return _download(table) if table.frame.height <= MOST_EMBEDDED_ROWS else None

    def file_name(self, name: str) -> str:
        """A download's name, which starts with the page's."""
        return "-".join([*name_words(self.description.title)[:8], name])


def page_html(description: Description) -> str:
    """The body inside a shell that holds everything it needs."""
    body = Body(description, description.links)
    scripts = body.scripts
    return _render(
        "shell.html",
        page=body,
        description=description,
        scripts=scripts,
        policy=_policy(scripts),
        version=version("netcord"),
    )


def _has_content(section: Section) -> bool:
    parts = (section.template, section.brackets, section.filled_tables, section.left_out)
    return section.on_page and (any(parts) or bool(section.drawn_figures))


def _searched_together(sections: Iterable[Section]) -> list[Table]:
    """Many tables of players with the same columns, as of a club's divisions, share one search."""
    alike = defaultdict(list)
    for table in (table for section in sections for table in section.filled_tables):
        if any(column.kind == "player" for column in table.filled_columns):
            alike[tuple(table.frame.columns)].append(table)
    tables = [table for group in alike.values() if len(group) >= _MANY_TABLES for table in group]
    return tables if sum(table.frame.height for table in tables) > _WORTH_SEARCHING else []


def _players_in(spec: object) -> Iterator[str]:
    """The `player` of each row of a chart's data, wherever in the chart the rows are."""
    if isinstance(spec, dict):
        for row in rows if isinstance(rows := spec.get("values"), list) else ():
            if isinstance(row, dict) and isinstance(row.get("player"), str):
                yield row["player"]
        yield from _players_in([part for key, part in spec.items() if key != "values"])
    elif isinstance(spec, list):
        for part in spec:
            yield from _players_in(part)


def _render(name: str, **context: Any) -> str:
    return _environment().get_template(f"rendering/templates/{name}").render(context)


@cache
def _environment() -> Environment:
    templates = escaping_templates(extensions=["jinja2.ext.do"])
    templates.filters.update(counted=wording.count, for_readers=for_readers, classes=classes_of)
    templates.tests.update(
        sortable=lambda table: not table.fixed and table.frame.height > _WORTH_SORTING,
        searchable=lambda table: not table.fixed and table.frame.height > _WORTH_SEARCHING,
    )
    templates.globals.update(zip=zip, BYE=BYE, UNPACKED_ROWS=_UNPACKED_ROWS, MOST_ROWS=MOST_ROWS)
    return templates


def _download(table: Table) -> str:
    """Every row as CSV, in a link's address."""
    rounded = table.frame.with_columns(pl.selectors.float().round_sig_figs(6))
    return f"data:text/csv;charset=utf-8;base64,{b64encode(encode_table(rounded, 'csv')).decode()}"


def _policy(scripts: list[str]) -> str:
    """No request of any kind, and no script but these."""
    digests = (b64encode(hashlib.sha256(each.encode()).digest()).decode() for each in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
