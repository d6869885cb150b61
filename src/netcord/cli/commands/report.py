"""`netcord report`: a season as one page."""

from pathlib import Path
from typing import Annotated

import typer

from netcord.cli import options, terminal
from netcord.cli.source import Source, reads_matches
from netcord.errors import NetcordError

Page = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="The page: report.html by default."),
]
Figures = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Also write each chart here, as SVG and PNG.")
]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="What to call the tour or club.")]
MinMatches = Annotated[
    int, typer.Option(metavar="N", help="Matches that a player needs for a style and a cluster.")
]
_DEFAULT_PAGE = Path("report.html")
_OWN_MARK = b'<meta name="generator" content="netcord'


@reads_matches
def report(
    source: Source,
    season: options.Season = None,
    end: options.End = None,
    output: Page = None,
    figures: Figures = None,
    title: Title = None,
    min_matches: MinMatches = 10,
    parameters: options.ParametersFile = None,
    seed: options.Seed = 0,
) -> None:
    """Write a season's report: one page that opens offline.

    With no season, a tour's latest that is well under way, or a club's last 52 weeks.
    """
    from netcord.reporting import report as library

    page = output or _default_page()
    library.check_destinations(page, figures)
    result = library.report(
        source.load(),
        season,
        end=end,
        title=title,
        min_matches=min_matches,
        parameters=parameters,
        seed=seed,
    )
    result.save(page, figures=figures)
    terminal.say(*result.notes)
    terminal.show(f"{result.title}: {result.headline}.")
    drawn = f", and {len(result.specs)} figures in {figures}" if figures else ""
    terminal.say(f"Wrote {page}{drawn}. Open the page in any browser.")


def _default_page() -> Path:
    """Unasked, only an earlier report is replaced."""
    if _DEFAULT_PAGE.is_file() and _OWN_MARK not in _DEFAULT_PAGE.read_bytes():
        raise NetcordError(
            f"{_DEFAULT_PAGE} exists and is not a netcord report. Name the page with -o FILE."
        )
    return _DEFAULT_PAGE
