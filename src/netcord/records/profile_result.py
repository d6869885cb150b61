"""`Profile`: what `player` finds, and how it reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

from netcord.charting.figure import Figure
from netcord.data.scores import turned
from netcord.description import (
    Column,
    Description,
    Fact,
    Section,
    Table,
    interval,
    player,
    text,
    won_lost,
)
from netcord.description.terms import TERMS, terms_line
from netcord.matches.match_columns import OCCASION, SCORE
from netcord.rating.career_charts import career_figures
from netcord.rating.careers import HINDSIGHT
from netcord.rating.members import MemberRatings
from netcord.records.breakdowns import for_reading
from netcord.records.charts import seasons_chart
from netcord.records.side_results import split_table
from netcord.results import Result
from netcord.style.words import TRAIT_WORDS
from netcord.wording import capital, count, listed, match_date

_BIG_TITLES: dict[str, tuple[str, ...]] = {
    "slam": ("major",),
    "masters": ("Masters", "Masters"),
    "finals": ("tour finals title",),
    "olympics": ("Olympic gold",),
}
# The WTA's season has ended with two championships, only one of which is its Finals.
_WTA_TITLES = {"masters": ("WTA 1000",), "finals": ("season-ending title",)}
_EXPECTED = Column("Expected wins", "{expected:.1f}")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Profile(Result):
    """Unless levels are chosen, a professional's record is that at tour level, if there is any."""

    table: pl.DataFrame
    """A row a season: won, lost, drawn, expected (wins, by the forecasts), titles, finals, hold and
    break (shares of games), tiebreaks_won, tiebreaks_lost, and lower_won and lower_lost for
    qualifying and lower levels."""
    total: pl.DataFrame
    """One row of the same columns, with the first and last date of the record, first_is and
    last_is. It has no hold or break if under a quarter of the matches have serve statistics."""
    by_surface: pl.DataFrame
    """surface, won, lost, drawn and expected; and likewise the next three."""
    by_level: pl.DataFrame
    by_opponent: pl.DataFrame
    """By the opponent's official rank on the day or, without ranks, by their form, in thirds."""
    by_partner: pl.DataFrame
    results: pl.DataFrame
    """Every match, the latest first: date, event, round, surface, level, partner, opponent,
    opponent_rank, result (won, lost, drawn or unfinished), score (the winner's or, with no winner,
    the player's), outcome, the player's chance beforehand and date_is. The next three are rows of
    it."""
    finals: pl.DataFrame
    best_wins: pl.DataFrame
    worst_losses: pl.DataFrame
    curve: pl.DataFrame
    """As in `curves`. Empty without dates."""
    peak: pl.DataFrame
    """Empty if the curve has under five matches."""
    style: pl.DataFrame | None
    """player, season, style in words and the traits, if there are enough serve statistics."""
    titles: pl.DataFrame
    """level, titles and finals."""
    majors: pl.DataFrame
    """season, event and result: W for the title, or else the last round played."""
    under_pressure: pl.DataFrame
    """situation, won, lost, and win_rate with its 90% interval."""
    serve_and_return: pl.DataFrame
    """statistic, value, low and high (its 90% interval), and the player's place among so many
    `players` with enough matches in the same seasons. Empty without enough serve statistics."""
    tour: str
    rating: pl.DataFrame | None = None
    """In a club: player, club_rank, club_rating, club_rating_low, club_rating_high, provisional."""
    members: MemberRatings | None = None
    player: str
    span: str
    """Which part of the career this is, as in "since 2017". Empty if it is the whole."""

    def describe(self) -> Description:
        total = self.total.row(0, named=True)
        splits = (self.by_surface, self.by_level, self.by_opponent, self.by_partner)
        records = [split_table(each, won_lost(each, strong=True), _EXPECTED) for each in splits]
        notable = [
            _results("best-wins", "Best wins, by the chance beforehand", self.best_wins),
            _results("worst-losses", "Worst losses, by the chance beforehand", self.worst_losses),
        ]
        finals = _results("finals", "Finals, the latest first", self.finals)
        every = _results("results", "Matches, the latest first", self.results)
        sections = [
            Section("career", "Career", figures=self._charts, wide=True),
            Section("seasons", "Seasons", [_seasons(self.table)]),
            Section("titles", "Titles and majors", [_titles(self.titles), _majors(self.majors)]),
            Section("record", "Record", [*records, _pressure(self.under_pressure)]),
            Section("serve", "Serve and return", [_serve_and_return(self.serve_and_return)]),
            Section("notable", "Best and worst", notable, wide=True),
            Section("finals", "Finals", [finals]),
            *([] if self.style is None else [_style(self.style.row(0, named=True))]),
            Section("results", "Results", [every]),
        ]
        if self.members:
            curves = partial(career_figures, self.curve, self.peak)
            meanings = terms_line({term: TERMS[term] for term in ("Melo", "Lead", "Peak")})
            intro = f"{HINDSIGHT} {meanings}" * bool(self.peak.height)
            sections[0] = Section("career", "Career", figures=lambda: [seasons_chart(self.table)])
            sections.append(Section("details", "Details", intro=intro, figures=curves, folded=True))
        drawn = f", drew {total['drawn']:,}" * bool(total["drawn"])
        summary = f"Won {total['won']:,}{drawn} and lost {total['lost']:,}"
        if total["first"] != total["last"]:
            first, last = (match_date(total[end], total[f"{end}_is"]) for end in ("first", "last"))
            summary += f", from {first} to {last}"
        terms = (
            ["Melo", "Lead", "Peak", "Chance"]
            if self.peak.height and not self.members
            else ["Chance"]
        )
        return Description(
            self._headline(total),
            sections,
            summary=f"{summary}.",
            facts=list(self._facts(total)),
            terms=(self.members.scale.terms if self.members else {})
            | {each: TERMS[each] for each in terms},
            sheets={name: table for name, table in self.tables().items() if table.height},
        )

    def _headline(self, total: dict[str, Any]) -> str:
        """As in "Federer won 103 titles, including 20 majors, 28 Masters and 6 tour finals"."""
        if not (titles := total["titles"]):
            played = count(total["won"] + total["drawn"] + total["lost"], "match", "matches")
            return f"{self.player} won {total['won']:,} of {played} {self.span}".strip()
        names = _BIG_TITLES | (_WTA_TITLES if self.tour == "wta" else {})
        won = self.titles.filter(pl.col("titles") > 0)["level", "titles"].rows()
        big = [count(number, *names[level]) for level, number in won if level in names]
        if len(big) == len(won) == 1:
            return f"{self.player} won {big[0]} {self.span}".strip()
        headline = f"{self.player} won {count(titles, 'title')} {self.span}".strip()
        return headline + f", including {listed(big)}" * bool(big)

    def _charts(self) -> list[Figure | None]:
        return [*career_figures(self.curve, self.peak), seasons_chart(self.table)]

    def _facts(self, total: dict[str, Any]) -> Iterator[Fact]:
        if self.members and self.rating is not None:
            for row in self.rating.drop_nulls("club_rating").to_dicts():
                yield self.members.fact(row, row["player"] * (self.rating.height > 1))
        record = won_lost(self.total)
        expected = f"{count(round(total['expected']), 'win')} expected"
        yield Fact(record.heading, record.template.format_map(total), f"with {expected}")
        if total["finals"]:
            yield Fact("Titles", str(total["titles"]), f"from {count(total['finals'], 'final')}")
        for label, name, games in (("Held", "hold", "service"), ("Broke", "break", "return")):
            if total[name] is not None:
                yield Fact(label, f"{total[name]:.1%}", f"of {games} games")
        if total["tiebreaks_won"] + total["tiebreaks_lost"]:
            yield Fact(
                "Tiebreaks", f"{total['tiebreaks_won']}–{total['tiebreaks_lost']}", "won–lost"
            )
        for peak in () if self.members else self.peak.to_dicts():
            label = "Peak" if peak["player"] == self.player else f"Peak of {peak['player']}"
            detail = "times the field’s Melo, {date:%B %Y} (90%: {lead_low:.2f} to {lead_high:.2f})"
            yield Fact(label, f"{peak['lead']:.2f}", detail.format_map(peak))


def _seasons(seasons: pl.DataFrame) -> Table:
    columns = [
        Column("Season", "{season}", "brief"),
        won_lost(seasons, strong=True),
        Column("Titles", "{titles}", unless_zero=True),
        Column("Finals", "{finals}", unless_zero=True),
        Column("Expected wins", "{expected:.1f}", detail=True),
        Column("Held", "{hold:.1%}", detail=True),
        Column("Broke", "{break:.1%}", detail=True),
        Column("Tiebreaks", "{tiebreaks_won}–{tiebreaks_lost}", detail=True, unless_zero=True),
        Column("At lower levels", "{lower_won}–{lower_lost}", detail=True, unless_zero=True),
    ]
    note = "Expected wins are the sum of the chances forecast before each match."
    return Table("seasons", "Season by season", seasons, columns, note, top=None)


def _titles(titles: pl.DataFrame) -> Table:
    columns = [
        Column("Level", "{level:level}", "text"),
        Column("Titles", "{titles}", strong=True),
        Column("Finals", "{finals}"),
    ]
    # A single level would only repeat the total.
    return Table("titles", "By level", titles if titles.height > 1 else titles.clear(), columns)


def _majors(majors: pl.DataFrame) -> Table:
    events = majors["event"].unique(maintain_order=True)
    grid = majors.pivot("event", index="season", values="result").sort("season")
    columns = [text("Season", "season", "brief"), *(text(name, name) for name in events)]
    note = "W is the title. Otherwise, the last round played."
    return Table("majors", "At the majors", grid, columns, note, fixed=True)


def _pressure(records: pl.DataFrame) -> Table:
    columns = [
        text("Situation", "situation"),
        won_lost(records, strong=True),
        Column("Win rate", "{win_rate:.0%}"),
        interval("90% interval", "win_rate_", ".0%"),
    ]
    return Table("pressure", "Under pressure", records, columns, fixed=True)


def _serve_and_return(figures: pl.DataFrame) -> Table:
    columns = [
        text("Statistic", "statistic"),
        Column("Figure", "{value}", strong=True),
        interval("90% interval", ""),
        Column("Place", "{place:,} of {players:,}", "place"),
    ]
    note = "The place is among the players with enough matches in the same seasons, the best first."
    shown = for_reading(figures, "value", "low", "high")
    return Table(
        "serve", "Serve and return figures", figures, columns, note, fixed=True, shown=shown
    )


def _results(name: str, title: str, results: pl.DataFrame) -> Table:
    scores = results.select("score", "result").rows()
    own = [turned(score) if score and result == "lost" else score for score, result in scores]
    columns = [
        *OCCASION,
        text("Partner", "partner", detail=True),
        Column("Result", "{result:words}", "brief"),
        player("Opponent", "opponent"),
        Column("Opponent’s rank", "{opponent_rank}", "place", detail=True),
        SCORE,
        Column("Chance", "{chance:chance}", detail=name in ("finals", "results")),
    ]
    frame = results.with_columns(score=pl.Series(own, dtype=pl.String))
    return Table(name, title, frame, columns, "Scores are from the player’s side.", top=5)


def _style(style: dict[str, Any]) -> Section:
    traits = pl.DataFrame(
        {"trait": words.label, "standard_deviations": style[trait]}
        for trait, words in TRAIT_WORDS.items()
    )
    columns = [text("Trait", "trait"), Column("Standard deviations", "{standard_deviations:+.1f}")]
    note = "In all matches, against the season’s regular players. About one in six is above +1."
    when = f" in {style['season']}" if style["season"] else ""
    table = Table("traits", f"Serve and return{when}", traits, columns, note)
    return Section("style", "Style", [table], intro=f"{capital(style['style'])}.")
