"""Everything that goes on the page, section by section."""

from dataclasses import dataclass

from netcord.charting.figure import Figure
from netcord.clustering.charts import network
from netcord.forecast.form_charts import form_panels
from netcord.rating.charts import leaders
from netcord.reporting import listings
from netcord.reporting.findings import Findings
from netcord.reporting.maps import MapView, map_views
from netcord.reporting.paper_tables import paper_tables
from netcord.reporting.stories import Overview, overview
from netcord.reporting.tables import Table
from netcord.style.charts import court_speed


@dataclass(frozen=True, eq=False)
class Contents:
    overview: Overview
    maps: list[MapView]
    figures: dict[str, Figure]
    tables: dict[str, Table]
    left_out: dict[str, str]
    """Why a part of the page is missing, by part."""


def contents_of(found: Findings) -> Contents:
    stories, maps = overview(found), map_views(found)
    figures: list[Figure | None] = [form_panels(found.history, found.players["player"])]
    tables = [listings.form_table(found), *(story.table for story in stories.stories)]
    if found.ratings:
        figures.insert(0, leaders(found.ratings.table))
        tables.insert(0, listings.ratings_table(found.ratings))
    figures += [view.figure for view in maps]
    if found.styles:
        figures.append(court_speed(found.styles.events))
        tables += [listings.traits_table(found.styles), listings.courts_table(found.styles)]
    if paper := found.paper:
        figures += paper.paper_figures()
        tables += [listings.blocks_table(paper), *paper_tables(paper)]
    drawn = {figure.name: figure for figure in figures if figure}
    filled = {
        each.name: each for each in (*tables, *listings.file_tables(found)) if each.frame.height
    }
    return Contents(stories, maps, drawn, filled, _left_out(found, bool(maps), drawn))


def _left_out(found: Findings, mapped: bool, figures: dict[str, Figure]) -> dict[str, str]:
    why, lines = found.left_out, {}
    if not found.ratings:
        lines["ratings"] = f"Season ratings are left out. {why['ratings']}"
    if not mapped:
        reason = why.get("paper", "The players’ attributes vary in too few ways to draw.")
        lines["map"] = f"The map of players is left out. {reason}"
    elif not found.style:
        lines["map"] = (
            f"Players are grouped by raw percentages only. {why['style']} Without them, clusters "
            "mostly show how strong players are, not how they play."
        )
    if "court-speed" not in figures:
        lines["courts"] = (
            "Court speed is left out: it takes regular players’ serve statistics at two events."
        )
    if "figure-2-densities" not in figures:
        lines["network"] = (
            "The calendar and the network are left out: they take regular players who enter "
            "different events."
        )
    elif "figure-1-entries" not in figures:
        lines["network"] = f"Figure 1 is left out: it draws up to {network.MOST_ENTRIES:,} entries."
    elif "calendar" not in figures:
        lines["network"] = "The calendar is left out: the events have no dates."
    if not found.paper:
        lines["paper"] = "The paper’s tables and figures are left out, as there are no clusters."
    return lines
