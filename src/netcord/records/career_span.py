"""The words that keep a headline on part of a career from reading as the whole of it."""

from collections.abc import Iterable
from datetime import date

import polars as pl

from netcord.matches.names import side_name
from netcord.matches.period import YEAR
from netcord.matches.seasons import name_seasons
from netcord.matches.selection import Selected
from netcord.matches.table import Matches, appearances

# Hardly anyone has played on tour before this age.
_DEBUT_AGE = 16


def span_words(selected: Selected, *, with_data_span: bool = True) -> str:
    """What a headline's matches are limited to, as in "on clay since 2017". Empty if nothing."""
    asked = selected.selection
    from_the_start = with_data_span and not (asked.season or asked.start)
    since = data_span(selected.known, selected.keys) if from_the_start else ""
    return " ".join(filter(None, [*selected.filters, since, selected.dates]))


def list_title(subject: str, selected: Selected) -> str:
    """As in "Upsets since 2017, ATP, …", for a list that goes back as far as the data do."""
    whole = not (selected.selection.season or selected.selection.start or selected.sides)
    return selected.title(f"{subject} {data_span(selected.known)}".strip() if whole else subject)


def career_title(selected: Selected) -> str:
    """As in "Roger Federer: ATP, 1998 to 2021". Unless dates were chosen, the years are theirs."""
    years = selected.appearances("season")["season"].drop_nulls().unique().sort().cast(pl.String)
    own = " to ".join(dict.fromkeys([*years.head(1), *years.tail(1)]))
    about = [selected.known.label, selected.dates.removeprefix("in ") or own, *selected.filters]
    return f"{' and '.join(map(side_name, selected.sides))}: {', '.join(filter(None, about))}"


def data_span(matches: Matches, keys: Iterable[int] = ()) -> str:
    """As in "since 2017", if the data may lack earlier matches between these players.

    It is empty if one of them began playing after the data begin, since nothing is then missing.
    With no players, it speaks of the data as a whole.
    """
    seasons = matches.season_starts
    if not seasons:
        return ""
    careers = [_career(matches, key) for key in keys]
    played = [career["season"] for career in careers if career.height]
    first = max((int(each[0]) for each in played), default=min(seasons))
    last = min((int(each[-1]) for each in played), default=max(seasons))
    # Files of seasons long before these players' own, with a gap after them, do not count.
    while first - 1 in seasons:
        first -= 1
    covered = [season for season in sorted(seasons) if season >= first]
    if not covered:
        return ""
    if set(range(covered[0], min(last, covered[-1]))) - set(seasons):
        return f"in {name_seasons(covered)}"
    begins = seasons[covered[0]]
    if any(_began_after(career, begins) for career in careers):
        return ""
    in_mid_season = begins.year == covered[0] and begins.month > 1
    return f"since {begins:%B %Y}" if in_mid_season else f"since {covered[0]}"


def _career(matches: Matches, key: int) -> pl.DataFrame:
    played = matches.rows_of(key)
    rows = appearances(played, "season", "date", "age", doubles=matches.is_doubles)
    own = rows.filter(key=key)
    return own.drop_nulls(["season", "date"]).sort("date")


def _began_after(career: pl.DataFrame, begins: date) -> bool:
    """By their age on that day. Without ages, by their having no match in the year after it."""
    if career.is_empty():
        return False
    years_later = (pl.col("date") - begins) / YEAR
    age_then = career.select((pl.col("age") - years_later).median()).item()
    starts_later = bool(career["date"][0] - begins > YEAR)
    return starts_later and (age_then is None or age_then < _DEBUT_AGE)
