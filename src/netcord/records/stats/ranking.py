"""`stats`: any statistics, for any matches, grouped in any way."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

import polars as pl

from netcord.errors import NetcordError, require_whole
from netcord.matches.names import side_name
from netcord.matches.sample import require_singles
from netcord.matches.selection import ALL, BySide, Selected
from netcord.matches.table import Matches
from netcord.messages import Note, setting
from netcord.options import Hint
from netcord.questions import question
from netcord.records.career_span import span_words
from netcord.records.stats.milestones import Milestone
from netcord.records.stats.ranking_result import Ranking
from netcord.statistics.adjustment import SERVE_COLUMNS, adjusted_rows, is_adjustable
from netcord.statistics.definitions import find_statistics
from netcord.statistics.groupings import GROUPINGS, find_groupings, keys_of, with_names
from netcord.statistics.rows import require_rows, rows_for, why_unknown
from netcord.statistics.statistic import Statistic
from netcord.statistics.totals import ranked, totals, usual_minimum
from netcord.wording import capital, count, listed

StatisticNames = Annotated[
    str | Iterable[str],
    Hint("Statistics, as in wins,titles.", placeholder="NAME,...", names="statistic"),
]
_OF_A_MATCH = ("date", "event", "round", "opponent", "score", "date_is")


@question
def stats(
    matches: Matches,
    names: StatisticNames,
    *,
    among: BySide = ALL,
    by: Annotated[
        str | Iterable[str],
        Hint(
            f"What a row is: any of {listed([*GROUPINGS], 'or')}.",
            placeholder="GROUP,...",
            usual=True,
        ),
    ] = "player",
    youngest: bool = False,
    oldest: bool = False,
    quickest: bool = False,
    reach: int | None = None,
    longest_run: bool = False,
    adjusted: bool = False,
    min_matches: int | None = None,
    reverse: bool = False,
) -> Ranking:
    """A column for each statistic named, with the rows ranked by the first.

    By default it counts all the matches that the tours count in a player's record, if there are
    any. A value that the data cannot give is blank, and never zero.

    Args:
        youngest: rank by the age at which the first count reached 1, or another number.
        oldest: rank by the age at which it last rose, or reached a number.
        quickest: rank by the matches that it took to reach a number.
        reach: that number.
        longest_run: rank by the most matches in a row that each added to the first count. For
            titles, finals and the like, it is events in a row.
        adjusted: give serve and return rates as against average opponents on an average court.
        min_matches: the matches needed for a rank. For a rate, by default a third of what the
            busiest have, from 5 up to 100.
        reverse: rank from the other end.

    >>> netcord.stats(netcord.demo(), "titles,wins", levels="slam").table.columns
    ['rank', 'player', 'titles', 'wins', 'matches']
    """
    statistics = find_statistics(names)
    first, groups = statistics[0], find_groupings(by, with_player=among.player is not None)
    ways = {
        "youngest": youngest,
        "oldest": oldest,
        "quickest": quickest,
        "longest_run": longest_run,
    }
    milestone = Milestone.asked(ways, reach, first, groups)
    if min_matches is not None:
        require_whole("min_matches", min_matches, 0)
    selected = among.apply(matches, usual_levels="official")
    if "match" in groups and selected.known.is_doubles:
        groups = find_groupings(["partner", *groups])
    # One player's total is ranked among everyone's.
    among_all = groups == ["player"] and among.player is not None and len(selected.sides[0]) == 1
    counted = selected.for_sides((), *selected.sides[1:]) if among_all else selected
    rows = _grouped_rows(counted, statistics, groups, milestone, adjusted=adjusted)
    require_rows(selected, rows.filter(key=selected.keys[0]) if among_all else rows)

    keys = [*keys_of(groups)]
    table = _totals(selected, rows, statistics, keys, milestone, adjusted=adjusted)
    least = usual_minimum(table, first) if min_matches is None else min_matches
    if milestone:
        table = milestone.ranked(table, least, reverse=reverse)
    else:
        table = ranked(table, first, least, reverse=reverse)
    unknown = [each for each in statistics if table.height and not table[each.name].count()]
    table = table.filter(key=selected.keys[0]) if among_all else table
    table = with_names(_in_order(table, first, keys, reverse=reverse), selected.period.matches)
    if among.player is not None:
        table = table.with_columns(player=pl.lit(side_name(selected.sides[0])))
    tidy = _tidied(table, statistics, groups, milestone)

    notes = [*selected.notes, *(why_unknown(each, rows) for each in unknown)]
    since = _measured_since(selected, rows, first) if f"{first.name}_coverage" in tidy else None
    if since:
        notes.append(f"The data give {first.heading.lower()} for few matches before {since}.")
    notes += _whose_serve(selected, statistics, unknown)
    notes += _notes(table, statistics, least, milestone, adjusted=adjusted)
    rivals = f"against {side_name(selected.sides[-1])} " if among.against else ""
    return Ranking(
        title=selected.title(_subject(statistics, groups, milestone)),
        notes=tuple(notes),
        table=tidy,
        statistics=tuple(statistics),
        groups=tuple(groups),
        milestone=milestone,
        reverse=bool(reverse),
        span=(rivals + span_words(selected, with_data_span=not since)).strip(),
        named=among.player is not None,
    )


def _grouped_rows(
    selected: Selected,
    statistics: Sequence[Statistic],
    groups: Sequence[str],
    milestone: Milestone | None,
    *,
    adjusted: bool,
) -> pl.DataFrame:
    """The appearances, with all that is read of them and with their groups' keys."""
    keys = keys_of(groups)
    read = [name for key in keys.values() for name in key.meta.root_names()]
    if milestone:
        read += milestone.columns
    if adjusted:
        read += ["season", *SERVE_COLUMNS]
    rows = rows_for(selected, statistics, *read).with_columns(**keys)
    for name in groups:
        if rows.height and not rows[next(iter(keys_of([name])))].count():
            raise NetcordError(f"These matches give no {name} to group by.")
    return rows


def _totals(
    selected: Selected,
    rows: pl.DataFrame,
    statistics: Sequence[Statistic],
    keys: Sequence[str],
    milestone: Milestone | None,
    *,
    adjusted: bool,
) -> pl.DataFrame:
    """Each group's figures, over the stretch of matches that a milestone asks for."""
    stretches, measures = milestone.stretches(rows, keys) if milestone else (rows, [])
    if "opponent" in keys:
        measures.append(pl.sum("won"))
    table, first = totals(stretches, statistics, keys, *measures), statistics[0]
    if not (table[first.name].count() if table.height else rows.select(first.known.any()).item()):
        raise NetcordError(why_unknown(first, rows))
    if not adjusted:
        return table
    rates = _adjustable(statistics, selected)
    own = totals(adjusted_rows(selected, stretches), rates, keys)
    return table.drop(set(own.columns) - {*keys}).join(own, keys, nulls_equal=True)


def _subject(
    statistics: Sequence[Statistic], groups: list[str], milestone: Milestone | None
) -> str:
    subject = capital(listed([each.heading.lower() for each in statistics], most=4))
    if groups != ["player"]:
        subject += f" by {listed(groups)}"
    return f"{subject} ({milestone.subject})" if milestone else subject


def _adjustable(statistics: Sequence[Statistic], selected: Selected) -> list[Statistic]:
    require_singles(selected.known, "Adjusting")
    if not (rates := [each for each in statistics if is_adjustable(each)]):
        raise NetcordError(
            setting("adjusted") + " is for rates of serve and return, as ace_rate or hold_rate.",
            kind="usage",
        )
    return rates


def _in_order(
    table: pl.DataFrame, first: Statistic, keys: Sequence[str], *, reverse: bool
) -> pl.DataFrame:
    """By rank. Of equal rates the larger sample leads, and of two rivals the one ahead."""
    order = [pl.col("rank"), pl.col(first.name) * (1 if first.lowest_first != reverse else -1)]
    order += [-pl.col(f"{first.name}_sample")] * first.is_rate
    order += [-pl.col("won").cast(pl.Int64)] * ("opponent" in keys)
    labels = pl.col(pl.Categorical).cast(pl.String)
    return table.with_columns(labels).sort(*order, *keys, nulls_last=True)


def _tidied(
    table: pl.DataFrame,
    statistics: Sequence[Statistic],
    groups: Sequence[str],
    milestone: Milestone | None,
) -> pl.DataFrame:
    columns = ["rank", *(GROUPINGS[name].column.fields[0] for name in groups)]
    columns += [milestone.measure] if milestone else []
    columns += [each.name for each in statistics]
    for each in statistics:
        columns += [f"{each.name}_{part}" for part in ("low", "high", "sample") if each.is_rate]
        measured = pl.col(f"{each.name}_matches")
        if table.select((measured < pl.col("matches")).any()).item():
            coverage = (measured / pl.col("matches")).fill_nan(None)
            table = table.with_columns(coverage.alias(f"{each.name}_coverage"))
            columns.append(f"{each.name}_coverage")
    columns += ["matches", *(_OF_A_MATCH if "match" in table.columns else ())]
    return table.select(list(dict.fromkeys(columns))).cast({pl.Enum: pl.String})


def _measured_since(selected: Selected, rows: pl.DataFrame, first: Statistic) -> int | None:
    """The season in which a statistic begins, if that is long after the results do."""
    # The first percentile passes over a few stray early matches.
    every, known = pl.col("match"), pl.col("match").filter(first.known).alias("known")
    earliest = rows.select(each.quantile(0.01).cast(pl.Int64) for each in (every, known))
    start, since = selected.period.matches.table["season"].gather([*earliest.row(0)])
    return since if start and since and since > start + 1 else None


def _whose_serve(
    selected: Selected, statistics: Sequence[Statistic], unknown: Sequence[Statistic]
) -> Iterator[str]:
    read = {name for each in statistics if each not in unknown for name in each.columns}
    if selected.known.is_doubles and read & {*SERVE_COLUMNS}:
        yield "In doubles, serve and return figures are the pair’s, and count for both partners."


def _notes(
    table: pl.DataFrame,
    statistics: Sequence[Statistic],
    least: int,
    milestone: Milestone | None,
    *,
    adjusted: bool,
) -> Iterator[str]:
    if least > 1 and table["rank"].count() < table[statistics[0].name].count():
        yield Note(
            f"A rank needs {count(least, 'match', 'matches')} that count towards "
            f"{statistics[0].heading.lower()}.",
            "Change that with " + setting("min_matches") + ".",
        )
    if adjusted:
        yield "Serve and return rates are as against the season’s average opponent and court."
        if others := [each.heading.lower() for each in statistics if not is_adjustable(each)]:
            yield f"Not adjusted: {listed(others)}."
    if milestone:
        yield milestone.note
