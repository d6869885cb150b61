"""Finding the matches and events that two sources share, and through them the players."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from netcord.data.events import plain_event_id, plain_event_name
from netcord.data.merging.same_players import Person, links_by_name, namesakes, people
from netcord.data.players.keys import rekeyed
from netcord.data.players.names import alike as names_alike
from netcord.matches.schema import SIDES

# One source dates a match by its day, another by the start of a fortnight's event.
DAYS_APART = 16
_LEAST_SHARED = 0.25  # of the smaller event's matches, for two events to be one
_SHARED_IF_MISDATED = 3
_OUTLINE = (
    *("row", "season", "date", "round", "event_key"),
    *("winner_key", "loser_key", "winner_games", "loser_games"),
)


def _outlines(new: pl.DataFrame, known: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What identifies a match. After a join, the known match's columns end in `_right`."""
    in_reach = pl.col("season").is_in(new["season"].unique().implode())
    return new.select(_OUTLINE), known.select(_OUTLINE).filter(in_reach)


def _days_apart() -> pl.Expr:
    return (pl.col("date") - pl.col("date_right")).dt.total_days().abs()


class Overlap(NamedTuple):
    """What a new source shares with the known ones."""

    players: dict[int, int]
    """The known key of each new player who has one."""
    events: pl.DataFrame
    """`event_key` and the known `event_key_right`, the surest first."""
    twins: pl.DataFrame
    """`row`, the known `row_right`, and whether the two `agree` on the winner."""


def overlap(new: pl.DataFrame, known: pl.DataFrame, spellings: pl.DataFrame) -> Overlap:
    links, alike = _link_players(new, known, spellings)
    new = rekeyed(new, links)
    events = _link_events(new, known, alike)
    return Overlap(links, events, _find_twins(new, known, alike, events))


def _link_players(
    new: pl.DataFrame, known: pl.DataFrame, spellings: pl.DataFrame
) -> tuple[dict[int, int], pl.DataFrame]:
    """The known key of each new player who has one, and the matches that look the same."""
    newcomers, residents = (people(rows, spellings) for rows in (new, known))
    candidates = namesakes(newcomers, residents)
    alike = _alike_matches(new, known, candidates, newcomers, residents)
    votes = pl.concat(
        alike.select(key=f"{side}_key", other=f"{side}_key_right", named=f"{side}_alike")
        for side in SIDES
    )
    # A name that changed altogether, as on marriage, needs more than one match to show it.
    ranked = (
        votes.group_by("key", "other")
        .agg(pl.col("named").any(), pl.len())
        .filter(pl.col("named") | (pl.col("len") > 1))
        .sort("named", "len", "other")
    )
    proven = dict(ranked.select("key", "other").iter_rows())
    links = proven | dict(links_by_name(newcomers, residents, candidates, proven))
    links = {key: other for key, other in links.items() if key not in residents}
    # Those who have played each other are two players, whatever the names suggest.
    winner, loser = (pl.col(f"{side}_key").replace(links) for side in SIDES)
    for pair in new.filter(winner == loser).select("winner_key", "loser_key").unique().rows():
        surer = [key for key in pair if key in proven]
        for key in set(pair) - set(surer if len(surer) == 1 else ()):
            links.pop(key, None)
    return links, alike


def _alike_matches(
    new: pl.DataFrame,
    known: pl.DataFrame,
    candidates: Mapping[int, list[int]],
    newcomers: Mapping[int, Person],
    residents: Mapping[int, Person],
) -> pl.DataFrame:
    """Pairs of matches with the same games in the same round, and a namesake on one side."""
    new, known = _outlines(new, known)
    anchors = pl.DataFrame(
        [(key, other) for key, others in candidates.items() for other in others],
        {"key": pl.UInt32, "anchor": pl.UInt32},
        orient="row",
    )

    def sharing(*facts: str) -> pl.DataFrame:
        on = ["anchor", "season", *facts]
        return pl.concat(
            new.join(anchors, left_on=f"{side}_key", right_on="key").join(
                known.with_columns(anchor=f"{side}_key"), on=on, coalesce=False
            )
            for side in SIDES
        )

    near = _days_apart() <= DAYS_APART
    # Where the rounds differ, only the same week rules out a rematch.
    same_round = (pl.col("round") == pl.col("round_right")).fill_null(True)
    scored = sharing("winner_games", "loser_games").filter(same_round | (_days_apart() <= 5))
    no_score = pl.col("winner_games").is_null() | pl.col("winner_games_right").is_null()
    pairs = pl.concat([scored, sharing("round").filter(no_score, near)]).unique(
        ["row", "row_right"]
    )
    for side in SIDES:
        keys = pairs.select(f"{side}_key", f"{side}_key_right").rows()
        alike = {p: names_alike(newcomers[p[0]].words, residents[p[1]].words) for p in set(keys)}
        pairs = pairs.with_columns(pl.Series(f"{side}_alike", [alike[p] for p in keys], pl.Boolean))
    pairs = pairs.with_columns(
        both_alike=pl.col("winner_alike") & pl.col("loser_alike"),
        exact=same_round & ~no_score,
    )
    # Sources may date an event months apart. Then only several very like matches show it.
    sure = pl.col("both_alike") & pl.col("exact")
    misdated = sure & (sure.sum().over("event_key", "event_key_right") >= _SHARED_IF_MISDATED)
    pairs = pairs.filter(misdated | (near & (pl.col("both_alike") | pl.col("exact"))))
    pairs = _one_to_one(pairs, ~pl.col("both_alike"), ~pl.col("exact"))
    # One like result in otherwise different events is chance.
    sizes = [each.group_by("event_key").len("size") for each in (new, known)]
    shared = pl.len().over("event_key", "event_key_right")
    confirmed = pl.col("both_alike").any().over("event_key", "event_key_right")
    return (
        pairs.join(sizes[0], on="event_key")
        .join(sizes[1], left_on="event_key_right", right_on="event_key")
        .filter(confirmed, shared >= _LEAST_SHARED * pl.min_horizontal("size", "size_right"))
    )


def _one_to_one(pairs: pl.DataFrame, *misfits: pl.Expr) -> pl.DataFrame:
    """The best-fitting pairs, with no match in two."""
    order = ("event_key", "event_key_right", "round", "round_right")
    pairs = pairs.sort(*misfits, _days_apart(), *order, pl.col("^(winner|loser)_key(_right)?$"))
    return pairs.filter(pl.col("row").is_first_distinct()).filter(
        pl.col("row_right").is_first_distinct()
    )


def _link_events(new: pl.DataFrame, known: pl.DataFrame, alike: pl.DataFrame) -> pl.DataFrame:
    """Pairs of event keys, the surest first: by shared matches, else by id or name and date."""
    by_matches = alike.group_by("event_key", "event_key_right").len()
    by_matches = by_matches.sort("len", "event_key_right", descending=[True, False]).drop("len")
    ours, theirs = (
        rows.group_by("event_key").agg(
            pl.col("season", "date", "level").min(),
            id=plain_event_id(pl.col("event_id").min()),
            name=plain_event_name(pl.col("event").min()),
        )
        for rows in (new, known)
    )
    ours = ours.join(by_matches, on="event_key", how="anti")
    by_id = ours.join(theirs, on=["season", "id"]).filter(_days_apart() <= DAYS_APART)
    by_name = ours.join(theirs, on=["season", "name", "level"]).filter(_days_apart() <= 3)
    labelled = [
        each.sort("event_key_right").select(by_matches.columns) for each in (by_id, by_name)
    ]
    return pl.concat([by_matches, *labelled]).unique(maintain_order=True)


def _find_twins(
    new: pl.DataFrame, known: pl.DataFrame, alike: pl.DataFrame, events: pl.DataFrame
) -> pl.DataFrame:
    """Each new row that is a known match: `row`, `row_right`, and whether the winners agree."""
    sides = ("winner_key", "loser_key")
    ours, theirs = (
        rows.with_columns(low=pl.min_horizontal(sides), high=pl.max_horizontal(sides))
        for rows in _outlines(new, known)
    )
    pairs = (
        ours.join(alike, on="row", how="anti")
        .join(
            theirs.join(alike, left_on="row", right_on="row_right", how="anti"), on=["low", "high"]
        )
        .join(events, on=["event_key", "event_key_right"], how="semi")
    )

    def differs(name: str) -> pl.Expr:
        return (pl.col(name) != pl.col(f"{name}_right")).fill_null(False)

    other_result = differs("winner_key") | differs("winner_games") | differs("loser_games")
    in_group = ((pl.col("round") == "RR") | (pl.col("round_right") == "RR")).fill_null(False)
    qualifying = pl.col("round").cast(pl.String).str.contains(r"Q\d")
    other_draw = qualifying != pl.col("round_right").cast(pl.String).str.contains(r"Q\d")
    rematch = differs("round") & other_result & (in_group | other_draw)
    pairs = _one_to_one(pairs.filter(~rematch.fill_null(False)), differs("round"), other_result)
    return pl.concat(
        [
            alike.select("row", "row_right", agree=pl.lit(True)),
            pairs.select("row", "row_right", agree=~differs("winner_key")),
        ]
    )
