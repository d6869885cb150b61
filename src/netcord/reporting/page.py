"""`report`: a season as one page that opens offline."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
import vl_convert

from netcord.charting.figure import Spec, as_altair
from netcord.errors import NetcordError, require_whole
from netcord.forecast.arguments import files_among
from netcord.forecast.forecasting import Forecaster
from netcord.forecast.models.parameters import Parameters
from netcord.matches.period import DateLike
from netcord.matches.table import Matches
from netcord.output import PathLike, write_files
from netcord.progress import track
from netcord.reporting.contents import contents_of
from netcord.reporting.coverage import choose_period, days_of
from netcord.reporting.findings import investigate
from netcord.reporting.markup import render
from netcord.results import Result
from netcord.wording import capital

if TYPE_CHECKING:
    from altair import TopLevelMixin

_DOTS_PER_INCH = 216


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Report(Result):
    """A season's page, with the tables and charts that are on it."""

    headline: str
    html: str
    frames: dict[str, pl.DataFrame]
    specs: dict[str, Spec]
    """Each chart in Vega-Lite, with its title and source."""

    def tables(self) -> dict[str, pl.DataFrame]:
        return dict(self.frames)

    def charts(self) -> "dict[str, TopLevelMixin]":
        return {name: as_altair(spec) for name, spec in self.specs.items()}

    def save(self, path: PathLike, *, figures: PathLike | None = None) -> None:
        """Write the page and, in the folder `figures`, each chart as SVG and PNG: all or none."""
        check_destinations(path, figures)
        contents = {Path(path): self.html.encode()}
        if figures is not None:
            for name in track(self.specs, "Drawing figures", len(self.specs)):
                svg = vl_convert.vegalite_to_svg(self.specs[name], allowed_base_urls=[])
                contents[Path(figures, f"{name}.svg")] = svg.encode()
                contents[Path(figures, f"{name}.png")] = vl_convert.svg_to_png(
                    svg, ppi=_DOTS_PER_INCH
                )
        write_files(contents, inputs=self.inputs)


def report(
    matches: Matches,
    season: int | None = None,
    *,
    end: DateLike | None = None,
    title: str | None = None,
    min_matches: int = 10,
    parameters: Parameters | PathLike | None = None,
    seed: int = 0,
) -> Report:
    """Ratings, styles, clusters and forecasts of a season, using no later match.

    Args:
        season: by default the latest that is well under way; for a club, the last 52 weeks.
        end: a cut-off. Nothing played after this day is used.
        title: what to call the tour or club.
        min_matches: the main-draw matches that a player needs for a style and a cluster.
        parameters: the forecast model's, as from `tune`.
        seed: the same seed gives the same page.
    """
    require_whole("min_matches", min_matches, 1)
    require_whole("seed", seed, 0)
    period, notes = choose_period(matches, season, end)
    found = investigate(period, Forecaster(period.known, parameters=parameters), min_matches, seed)
    contents = contents_of(found)
    name = " ".join("".join(c if c.isprintable() else " " for c in title or "").split())
    if name and matches.simulated:
        name += f" ({matches.label})"
    heading = f"{name or capital(matches.label)}, {period.season or days_of(period)}"
    source = " ".join([f"{heading}. Drawn by netcord.", *matches.credits])
    settings = {"min_matches": min_matches, "seed": seed, "tuned": parameters is not None}
    return Report(
        title=heading,
        notes=(*notes, *contents.left_out.values()),
        inputs=(*matches.inputs, *files_among(parameters)),
        headline=contents.overview.headline,
        html=render(found, contents, heading, settings),
        frames={name: table.frame for name, table in contents.tables.items()},
        specs={name: figure.standalone(source) for name, figure in contents.figures.items()},
    )


def check_destinations(path: PathLike, figures: PathLike | None) -> None:
    """Refuse places that a report cannot go. Call it before the work, to refuse them early."""
    page = Path(path)
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir():
        raise NetcordError(f"Cannot write the page to {page}: name a file that ends in .html.")
    if figures is not None:
        folder = Path(figures).resolve()
        if folder.is_file() or folder.is_relative_to(page.resolve()):
            raise NetcordError(f"Cannot write figures to {figures}: that is a file, not a folder.")
