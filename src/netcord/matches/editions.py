"""Telling apart the editions of a league: the rounds or seasons that each get their own tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise

import polars as pl

from netcord.matches.schema import SIDES
from netcord.matches.table import appearances

# With fewer matches a player may be a substitute, and a single mover may be a typing error.
_MATCHES_OF_A_MEMBER, _MOVERS = 2, 2
_MOST_SUBSTITUTES = 0.05
BREAK_DAYS = 120
"""A longer pause ends a round."""
_RECENT_DAYS = 28
_EPOCH = date(1970, 1, 1)
_MONTHS = (
    *("jan(uary)?|winter", "feb(ruary)?", "mar(ch)?", "apr(il)?|spring", "may", "june?"),
    *("july?|summer", "aug(ust)?", "sep(t|tember)?", "oct(ober)?|autumn|fall"),
    *("nov(ember)?", "dec(ember)?"),
)
HAS_TEAMS = pl.col("winner_team").is_not_null() & pl.col("loser_team").is_not_null()
_EVENT, _DIVISION = pl.col("event").cast(pl.String), pl.col("division").cast(pl.String)
_OWN_EVENT = pl.when(_EVENT.ne_missing(_DIVISION)).then(_EVENT)


def with_editions(table: pl.DataFrame, round_start: date | None = None) -> pl.DataFrame:
    """Add `league`, `edition`, `moment` (when, as a number) and `round_name` to rows of matches.

    An edition ends at a long break, or where members change division. Where each division is an
    event of its own, they are one league. Matches `in_teams` are a league apart from the others.
    `round_start` is the first day of the latest edition, if it is known. If it is not, `doubt` has
    the day of any recent match that may belong to a new one.
    """
    # Singles and doubles number their events apart, so only the name can join a team's matches.
    event = pl.when(pl.col("level") == "club").then(_OWN_EVENT.str.to_lowercase())
    tour_event = pl.when(pl.col("level") != "club").then("event_key")
    files = table["file"].unique().cast(pl.String)
    tabs = files.str.extract(r"([^/\\\[]+?)(?:\]|\.\w+)?$")
    tab = pl.col("file").cast(pl.String).replace_strict(files, tabs)
    names = pl.when(tabs.n_unique() > 1).then(tab), pl.col("league_round").cast(pl.String)
    table = table.with_columns(
        league=pl.struct(event, tour_event, "in_teams").rank("dense"),
        round_name=pl.concat_str(names, separator=" ", ignore_nulls=True).replace("", None),
        moment=pl.col("date").cast(pl.Int64),
    )
    if not table["date"].count():
        label = pl.concat_str(_OWN_EVENT, "round_name", separator=" ", ignore_nulls=True)
        table = table.with_columns(moment=_in_order(table.select(label).to_series()))
    on_tour = table.filter(pl.col("level") != "club")
    leagues = [_cut(own, round_start) for own in table.filter(level="club").partition_by("league")]
    leagues.append(on_tour.with_columns(part=pl.lit(0, pl.Int64), doubt=pl.lit(None, pl.Date)))
    edition = pl.struct("league", "part").rank("dense")
    return pl.concat(leagues).with_columns(edition=edition).drop("part")


def with_an_event_an_edition(table: pl.DataFrame) -> pl.DataFrame:
    """Matches of divisions, with each `event_key` divided among the editions that it spans."""
    if not table["division"].count():
        return table
    rows = table.with_row_index("row").with_columns(in_teams=HAS_TEAMS)
    editions = with_editions(rows).sort("row")
    keys = editions.select(pl.struct("event_key", "edition").rank("dense").cast(pl.UInt32) - 1)
    return table.with_columns(event_key=keys.to_series())


def with_latest(table: pl.DataFrame) -> pl.DataFrame:
    """Add `latest`, for the edition last played in and other leagues' that ran beside it.

    `previous` marks the edition before each of those.
    """
    moment, edition = pl.col("moment"), pl.col("edition")
    last = edition.sort_by("moment", "edition").last()
    began = pl.max_horizontal(moment.filter(edition == last).min(), moment.max() - _RECENT_DAYS)
    beside = (edition == last.over("league")) & (moment.max().over("edition") >= began)
    before = edition == last.over("league") - 1
    return table.with_columns(latest=beside).with_columns(
        previous=before & pl.col("latest").any().over("league")
    )


def rounds_run_together(table: pl.DataFrame) -> bool:
    """Whether matches that nothing puts in order have members in more than one division."""
    if table["moment"].n_unique() > 1 or table["date"].count():
        return False
    entries = appearances(table.filter(~pl.col("in_teams")), "edition", "division").drop_nulls(
        "division"
    )
    own = entries.group_by("edition", "key", "division").len()
    members = own.filter(pl.col("len") >= _MATCHES_OF_A_MEMBER).select("edition", "key")
    return members.height - members.n_unique() >= _MOVERS


def _in_order(labels: pl.Series) -> pl.Series:
    """Number labels such as "Round 10" or "May 2026" by their year, month and other numbers."""
    months = {label: _month(label) for label in labels.unique()}
    named = sorted(set(months.values()) - {0})
    # With no year, November comes before January: the longest gap ends the year.
    gaps = zip(named[-1:] + named, named, strict=False)
    first = max(gaps, key=lambda gap: (gap[1] - gap[0]) % 12, default=(0, 0))[1]

    def key(label: str) -> tuple[int, ...]:
        numbers = [int(each) for each in re.findall(r"\d{1,8}", label)]
        year = next((each for each in numbers if 1900 < each < 2200), 0)
        return year, months[label] if year else (months[label] - first) % 12, *numbers

    keys = {label: key(label) for label in months}
    places = {each: place for place, each in enumerate(sorted(set(keys.values())))}
    return labels.replace_strict({label: places[each] for label, each in keys.items()})


def _month(label: str) -> int:
    words = re.findall(r"[a-z]+", label.lower())
    named = (n for word in words for n, name in enumerate(_MONTHS, 1) if re.fullmatch(name, word))
    return next(named, 0)


def _cut(league: pl.DataFrame, round_start: date | None) -> pl.DataFrame:
    """One league's matches with their `part`, which counts its editions."""
    moment = pl.col("moment")
    if _names_its_rounds(league):
        # A match that is played late still belongs to its round.
        league = league.with_columns(moment.median().over("league_round").cast(pl.Int64))
    # An undated match is as late as it can be, with both its players still in its division.
    seen = appearances(league, "division", "moment").select(moment.max().over("key", "division"))
    both_seen = pl.min_horizontal(seen[: league.height, 0], seen[league.height :, 0])
    # It is not before the others of its file, and a file without any dates is the next round.
    next_round = league.select(moment.max() + 1).item()
    earliest = moment.min().over("file").fill_null(pl.lit(next_round, pl.Int64))
    undated = pl.max_horizontal(pl.coalesce(both_seen, moment.max()), earliest)
    league = league.with_columns(moment=pl.coalesce(moment, undated, 0))
    told = [] if round_start is None else [(round_start - _EPOCH).days]
    unsettled = league.filter(moment < told[0]) if told else league
    moments = unsettled["moment"].unique().sort()
    boxed = unsettled.filter(~pl.col("in_teams")).drop_nulls("division")
    starts = {*told, *moments.filter(moments.diff() > BREAK_DAYS), *_starts_of_rounds(boxed)}
    starts.update(moments.filter(moments == next_round) if next_round else ())
    doubt = None
    if not told and boxed["date"].count():
        start, doubt = _just_begun(boxed.filter(moment >= max(starts)) if starts else boxed)
        starts.update([] if start is None else [start])
    parts = pl.Series(sorted(starts), dtype=pl.Int64).search_sorted(league["moment"], "right")
    return league.with_columns(part=parts.cast(pl.Int64), doubt=pl.lit(doubt, pl.Date))


def _just_begun(boxed: pl.DataFrame) -> tuple[int | None, date | None]:
    """The start of a round too young for two members to have changed places; or a day of doubt.

    Its signs are a member in another division, and a rematch where there were none. It has begun if
    a new month has two signs, one of them a move.
    """
    if boxed["division"].n_unique() < 2:
        return None, None
    last_seen = appearances(boxed, "moment").group_by("key").agg(pl.max("moment"))["moment"]
    # Once most members have played again, their moves would have shown a new round.
    since = last_seen.sort()[(len(last_seen) - 1) // 2]
    movers, rematches = _moves_and_rematches(boxed)
    if sum(moment <= since for moment in rematches) >= _MOVERS:
        rematches = []
    moves = [moment for moment in movers.values() if moment > since]
    signs = sorted([*moves, *(moment for moment in rematches if moment > since)])
    if not signs:
        return None, None
    first = _EPOCH + timedelta(signs[0])
    month = signs[0] - first.day + 1
    return (month, None) if moves and len(signs) >= _MOVERS and month > since else (None, first)


def _moves_and_rematches(boxed: pl.DataFrame) -> tuple[dict[int, int], list[int]]:
    """When each member left their division without coming back, and when each rematch was."""
    divisions = defaultdict[int, Counter[str]](Counter)
    movers: dict[int, int] = {}
    met, rematches = set(), []
    rows = boxed.select("moment", _DIVISION, "winner_key", "loser_key")
    for moment, division, *keys in rows.sort(pl.all()).rows():
        if (meeting := (division, *sorted(keys))) in met:
            rematches.append(moment)
        met.add(meeting)
        for key in keys:
            divisions[key][division] += 1
            own, played = divisions[key].most_common(1)[0]
            if own != division and played >= _MATCHES_OF_A_MEMBER:
                movers.setdefault(key, moment)
            else:
                movers.pop(key, None)
    return movers, rematches


def _names_its_rounds(league: pl.DataFrame) -> bool:
    """Whether each `league_round` of a dated league is an edition: members stay in one division.

    It is not if it only numbers the weeks within each edition.
    """
    if not league["date"].count() or not league["division"].count():
        return False
    if league["league_round"].has_nulls() or league["league_round"].n_unique() == 1:
        return False
    divisions = appearances(league, "league_round", "division").group_by("key", "league_round")
    several = divisions.agg(pl.n_unique("division") > 1)["division"]
    return bool(several.sum() <= _MOST_SUBSTITUTES * len(several))


def _starts_of_rounds(boxed: pl.DataFrame) -> Iterator[int]:
    """The first moment of each round but the first: between movers' old matches and their new."""
    moves, moments = _moves(boxed), boxed["moment"].unique().sort()
    while moves.height:
        latest = moves["first"].min()
        together = moves.filter(pl.col("old_last") < latest)
        if together.height >= _MOVERS:
            between = moments.filter(moments.is_between(together["old_last"].max(), latest))
            yield (start := _best_start(between, boxed))
            boxed = boxed.filter(pl.col("moment") >= start)
        moves = moves.filter(pl.col("old_last") >= latest)


def _best_start(moments: pl.Series, boxed: pl.DataFrame) -> int:
    """The moment between the most first meetings and their rematches, then the longest pause."""
    keys, when = [f"{side}_key" for side in SIDES], pl.col("moment").sort()
    meetings = boxed.group_by("division", a=pl.min_horizontal(keys), b=pl.max_horizontal(keys)).agg(
        first=when.first(), second=when.shift(-1).first()
    )

    def merit(pause: tuple[int, int]) -> tuple[int, int]:
        parted = (meetings["first"] < pause[1]) & (meetings["second"] >= pause[1])
        return int(parted.sum()), pause[1] - pause[0]

    return int(max(pairwise(moments), key=merit)[1])


def _moves(boxed: pl.DataFrame) -> pl.DataFrame:
    """old_last and first: each mover's last moment in one division, and first in the next."""
    settled = pl.col("len") >= _MATCHES_OF_A_MEMBER
    spells = (
        appearances(boxed, "moment", "division")
        .sort("key", "moment", _DIVISION)
        .group_by("key", _DIVISION, spell=pl.struct("key", "division").rle_id())
        .agg(pl.len(), first=pl.min("moment"), last=pl.max("moment"))
        .sort("spell")
        .filter(settled | pl.col("key").is_last_distinct())
    )
    moves = spells.with_columns(
        pl.col("last", "division").shift().over("key").name.prefix("old_")
    ).filter(pl.col("division") != pl.col("old_division"), pl.col("old_last") < pl.col("first"))
    # Early in a round, one match shows a move if someone else has just gone the other way.
    route = "old_division", "division"
    fresh = moves.filter(~settled)
    exchanged = fresh.join(moves, left_on=route, right_on=route[::-1], suffix="_other").filter(
        pl.col("old_last") < pl.col("first_other"), pl.col("old_last_other") < pl.col("first")
    )
    sure = moves.filter(settled | pl.col("spell").is_in(exchanged["spell"].implode()))
    return sure.select("old_last", "first")
