"""Every public name, and where it lives. Nothing is imported until it is used."""

from typing import NamedTuple


class Entry(NamedTuple):
    """A function marked `@question`, which is both a library call and a command."""

    name: str
    module: str
    summary: str
    """Its line in the list of commands."""
    under: str = ""
    """The command, if not its own name."""
    chosen_by: str = ""
    """If it shares its command with another question, the option that asks this one. If the
    question has no such argument, that is a flag."""
    implies: tuple[tuple[str, object], ...] = ()
    """Options of the command's other questions, with the values that they always have here."""
    writes: bool = False
    """Whether asking it changes files. Its answer is never cached, and the app needs a post."""
    writes_with: str = ""
    """An option with which it changes files."""
    in_app: bool = True
    """False if it takes the path of a club file, which no request may name."""

    @property
    def command(self) -> str:
        return self.under or self.name.replace("_", "-")

    @property
    def title(self) -> str:
        """Its name in the app."""
        return _TITLES.get(self.name, self.name.replace("_", " ").capitalize())

    @property
    def topic(self) -> str:
        """The heading under which the app lists it."""
        return TOPICS.get(self.module.partition(".")[0], TOPICS["data"])


def _of_club(name: str, summary: str, under: str = "", *, writes: bool = False) -> Entry:
    return Entry(name, "club.questions", summary, under, writes=writes, in_app=False)


QUESTIONS = (
    Entry("fetch", "download.fetching", "Download current results from TennisMyLife.", writes=True),
    Entry(
        "check",
        "data.loading",
        "Show how your files were read, row by row.",
        writes_with="save_reading",
    ),
    Entry("list_matches", "records.listing", "List matches as they were understood.", "matches"),
    Entry("rate", "rating.season", "Rate a season on games won and lost: z, Melo and Melog."),
    Entry("compare", "rating.comparison", "Say how likely it is that A is really better than B."),
    Entry("curves", "rating.careers", "Follow players' ratings through their careers."),
    Entry("stats", "records.stats.ranking", "Rank any statistic: titles, aces, holds and more."),
    Entry("list_statistics", "records.stats.glossary", "List every statistic.", "stats", "list"),
    Entry("careers", "records.stats.side_by_side", "Set careers side by side, by date or age."),
    Entry("event", "records.stats.event", "Give an event's champions, records and court speed."),
    Entry("player", "records.profile", "Profile a career: records, titles, peak and style."),
    Entry("h2h", "records.meetings", "List two players' meetings, and give the chance today."),
    Entry("leaders", "records.leaders", "List the greatest seasons, peaks, careers and more."),
    Entry("upsets", "records.upsets", "List the wins that the forecast least expected."),
    Entry("runs", "records.runs", "List the longest runs of wins."),
    Entry("against_ranking", "records.official_ranking", "Set Melo beside the official ranking."),
    Entry("styles", "style.traits", "Measure serve and return traits, and the speed of courts."),
    Entry("similar", "style.similarity", "Find the players who are nearest in style to one."),
    Entry("cluster", "clustering.season", "Group players and events by their play and entries."),
    Entry(
        "cluster_seasons",
        "clustering.types",
        "Find types of player that last over several seasons.",
        "cluster",
        "seasons",
        (("attributes", "style"), ("resamples", 0)),
    ),
    Entry(
        "cluster_entries",
        "clustering.two_mode",
        "Group players and events from a table of who entered what.",
        "cluster",
        "entries",
    ),
    Entry("form", "forecast.forecasting", "Rank active players by current skill, with intervals."),
    Entry("predict", "forecast.forecasting", "Forecast a match, before it or live."),
    Entry(
        "predict_fixtures",
        "forecast.forecasting",
        "Forecast a list of matches.",
        "predict",
        "fixtures",
    ),
    Entry("draw", "forecast.forecasting", "Give each player's chances in each round of a draw."),
    Entry("backtest", "forecast.backtest.backtesting", "Score past forecasts, beside others."),
    Entry("tune", "forecast.tuning", "Fit the forecast's parameters to your matches."),
    Entry("standings", "organise.standings", "Give a league table for each event or division."),
    Entry("seed", "organise.seeding", "Make a bracket with seeds and byes."),
    Entry("boxes", "organise.boxes", "Plan next round's boxes, with their fixtures."),
    Entry("pairings", "organise.pairings", "Plan an evening of even social doubles."),
    _of_club("new_club", "Start a club file, which keeps members and competitions.", writes=True),
    _of_club("import_results", "Add a sheet's results to a club file.", "import", writes=True),
    _of_club("show_competition", "Show a club file's table or draw.", "competition"),
    _of_club("export", "Give a club file's results and members as a workbook."),
    _of_club("club_log", "List a club file's changes.", "log"),
    _of_club("undo", "Undo a change to a club file.", writes=True),
    Entry("report", "season_report.report", "Write a season's report, as one offline page."),
)

IN_APP = tuple(entry for entry in QUESTIONS if entry.in_app)
"""Those that the app gives a form."""

# The questions whose names would not do as headings.
_TITLES = {
    "fetch": "Download results",
    "check": "Check the data",
    "list_matches": "Matches",
    "rate": "Ratings",
    "compare": "Who is better?",
    "curves": "Career curves",
    "stats": "Statistics",
    "list_statistics": "What the statistics mean",
    "careers": "Careers side by side",
    "h2h": "Head to head",
    "runs": "Winning runs",
    "against_ranking": "Ratings against the ranking",
    "styles": "Playing styles",
    "similar": "Similar players",
    "cluster": "Clusters",
    "cluster_seasons": "Types of player",
    "cluster_entries": "Clusters of your own entries",
    "form": "Current form",
    "predict": "Forecast a match",
    "predict_fixtures": "Forecast fixtures",
    "draw": "Forecast a draw",
    "backtest": "Test the forecasts",
    "tune": "Tune the forecasts",
    "seed": "Seed a bracket",
    "pairings": "Social doubles",
    "report": "Season report",
}
TOPICS = {
    "season_report": "Ratings",
    "rating": "Ratings",
    "records": "Players and records",
    "forecast": "Forecasts",
    "style": "Styles and clusters",
    "clustering": "Styles and clusters",
    "organise": "Organising",
    "data": "The data",
}
"""By package, in the order of the app's list."""
PAGE_OF = {"player": "player", "event": "event"}
"""The question that a name leads to in the app."""
DOWNLOADS = "fetch"
"""The question that fills the data folder."""

MODULES = {
    "load": "data.loading",
    "readings": "data.sheet_readings",
    "demo": "simulation.tour",
    "demo_club": "simulation.club",
    **{entry.name: entry.module for entry in QUESTIONS},
    "forecaster": "forecast.forecasting",
    "page": "results",
    "Club": "club.file",
    "Matches": "matches.table",
    "Selection": "matches.selection",
    "Format": "tennis.formats",
    "NetcordError": "errors",
}
