"""Joining sources that overlap: each match once, each player and event under one key."""

from collections.abc import Mapping

import polars as pl

from netcord.data import same_players
from netcord.data.audit import Ledger
from netcord.data.events import plain_event_id, plain_event_name
from netcord.data.same_players import Person
from netcord.data.schema import SERVE_STATISTICS, SIDES

# One source dates a match by its day, another by the start of a fortnight's event.
_DAYS_APART = 16
_LEAST_SHARED = 0.25  # of the smaller event's matches, for two events to be one
_OUTLINE = (
    *("row", "season", "date", "round", "event_key"),
    *("winner_key", "loser_key", "winner_games", "loser_games"),
)
_COUNTS = ("games", "sets", "tiebreaks")
_EVENT_FACTS = ("category", "surface", "indoor")
# Facts are copied in groups, each named first by the column that shows it to be missing.
_MATCH_FACTS = (
    ("minutes",),
    *((f"{s}_{name}",) for s in SIDES for name in ("rank", "rank_points", "age", "entry")),
    ("winner_odds", "loser_odds"),
    ("winner_serve_points", *(f"{side}_{name}" for side in SIDES for name in SERVE_STATISTICS)),
    ("winner_games", "score", "outcome", *(f"{side}_{name}" for side in SIDES for name in _COUNTS)),
)


def merge_sources(
    rows: pl.DataFrame, spellings: pl.DataFrame, ledger: Ledger
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Fold each source into those preferred to it, which gain the facts that they lack."""
    sources = rows["source"].unique().sort()
    merged = rows.filter(pl.col("source") == sources[0])
    for source in sources[1:]:
        new = rows.filter(pl.col("source") == source)
        links, alike = _link_players(new, merged, spellings)
        new = new.with_columns(pl.col("winner_key", "loser_key").replace(links))
        spellings = spellings.with_columns(pl.col("key").replace(links))
        events = _link_events(new, merged, alike)
        twins = _twins(new, merged, alike, events)
        merged = _with_match_facts(merged, new, twins)
        merged, new = _with_shared_events(merged, new, events)
        merged = pl.concat([merged, _without_twins(new, merged, twins, ledger)])
    return merged.rechunk(), spellings


def _outlines(new: pl.DataFrame, known: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What identifies a match. After a join, the known match's columns end in `_right`."""
    in_reach = pl.col("season").is_in(new["season"].unique().implode())
    return new.select(_OUTLINE), known.select(_OUTLINE).filter(in_reach)


def _days_apart() -> pl.Expr:
    return (pl.col("date") - pl.col("date_right")).dt.total_days().abs()


def _link_players(
    new: pl.DataFrame, known: pl.DataFrame, spellings: pl.DataFrame
) -> tuple[dict[int, int], pl.DataFrame]:
    """The known key of each new player who has one, and the matches that look the same."""
    newcomers, residents = (same_players.people(rows, spellings) for rows in (new, known))
    candidates = same_players.namesakes(newcomers, residents)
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
    links = proven | dict(same_players.links_by_name(newcomers, residents, candidates, proven))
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
    same = ["season", "winner_games", "loser_games"]
    pairs = pl.concat(
        new.join(anchors, left_on=f"{side}_key", right_on="key").join(
            known.with_columns(anchor=f"{side}_key"), on=["anchor", *same]
        )
        for side in SIDES
    )
    same_round = (pl.col("round") == pl.col("round_right")).fill_null(True)
    pairs = pairs.filter(same_round, _days_apart() <= _DAYS_APART).unique(["row", "row_right"])
    for side in SIDES:
        keys = pairs.select(f"{side}_key", f"{side}_key_right").rows()
        alike = {p: same_players.alike(newcomers[p[0]], residents[p[1]]) for p in set(keys)}
        pairs = pairs.with_columns(pl.Series(f"{side}_alike", [alike[p] for p in keys], pl.Boolean))
    pairs = pairs.with_columns(
        misfit=2 - pl.col("winner_alike").cast(pl.Int8) - pl.col("loser_alike").cast(pl.Int8)
    )
    pairs = _one_to_one(pairs, "misfit")
    # One like result in otherwise different events is chance.
    sizes = [each.group_by("event_key").len("size") for each in (new, known)]
    shared = pl.len().over("event_key", "event_key_right")
    confirmed = (pl.col("misfit") == 0).any().over("event_key", "event_key_right")
    return (
        pairs.join(sizes[0], on="event_key")
        .join(sizes[1], left_on="event_key_right", right_on="event_key")
        .filter(confirmed, shared >= _LEAST_SHARED * pl.min_horizontal("size", "size_right"))
    )


def _one_to_one(pairs: pl.DataFrame, misfit: str) -> pl.DataFrame:
    """The best-fitting pairs, with no match in two."""
    order = (misfit, _days_apart(), "event_key", "event_key_right", "round", "round_right")
    pairs = pairs.sort(*order, "winner_key", "loser_key", "winner_key_right", "loser_key_right")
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
    by_id = ours.join(theirs, on=["season", "id"]).filter(_days_apart() <= _DAYS_APART)
    by_name = ours.join(theirs, on=["season", "name", "level"]).filter(_days_apart() <= 3)
    labelled = [
        each.sort("event_key_right").select(by_matches.columns) for each in (by_id, by_name)
    ]
    return pl.concat([by_matches, *labelled]).unique(maintain_order=True)


def _twins(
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
    pairs = pairs.filter(~rematch.fill_null(False)).with_columns(
        misfit=differs("round").cast(pl.Int8) + other_result.cast(pl.Int8),
        agree=~differs("winner_key"),
    )
    return pl.concat(
        [
            alike.select("row", "row_right", agree=pl.lit(True)),
            _one_to_one(pairs, "misfit").select("row", "row_right", "agree"),
        ]
    )


def _with_match_facts(known: pl.DataFrame, new: pl.DataFrame, twins: pl.DataFrame) -> pl.DataFrame:
    offered = twins.filter("agree").join(new, on="row")
    places = known.select("row").with_row_index("at")
    offered = offered.join(places, left_on="row_right", right_on="row")
    for group in _MATCH_FACTS:
        gained = offered.filter(
            known[group[0]].gather(offered["at"]).is_null(), pl.col(group[0]).is_not_null()
        )
        if gained.height:
            source = pl.Series([None], dtype=pl.UInt32).new_from_index(0, known.height)
            source = source.scatter(gained["at"], range(gained.height))
            known = known.with_columns(
                gained[name].gather(source).zip_with(source.is_not_null(), known[name])
                for name in set(group)
            )
    return known


def _with_shared_events(
    known: pl.DataFrame, new: pl.DataFrame, events: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Known events gain the facts they lack, and new matches in them take their key and name."""
    told = new.group_by("event_key").agg(pl.col(_EVENT_FACTS).max())
    told = events.join(told, on="event_key", maintain_order="left").drop("event_key")
    told = told.unique("event_key_right", keep="first").rename({"event_key_right": "event_key"})
    known = _overlaid(known, told, prefer_own=True).with_columns(
        # Sackmann files some WTA 1000 events with the 500s.
        level=pl.when(category=1000)
        .then(pl.lit("masters", known["level"].dtype))
        .otherwise("level")
    )
    homes = known.group_by("event_key").agg(
        pl.col("event_id", "event", "level", *_EVENT_FACTS).max(),
        start=pl.when(pl.col("date").n_unique() == 1).then(pl.col("date").first()),
        last_round=pl.col("round").max(),
    )
    homes = events.unique("event_key", keep="first").join(
        homes, left_on="event_key_right", right_on="event_key"
    )
    new = _overlaid(
        new,
        homes.select("event_key", "event_id", "event", "level", *_EVENT_FACTS),
        prefer_own=False,
    )
    moves = homes.select("event_key", "event_key_right", "start", "last_round")
    # A match day must not put a match after later rounds that carry the event's first day.
    early = pl.when(pl.col("round") <= pl.col("last_round")).then("start")
    new = new.join(moves, on="event_key", how="left").with_columns(
        date=pl.coalesce(early, "date"), event_key=pl.coalesce("event_key_right", "event_key")
    )
    return known, new.select(known.columns)


def _overlaid(rows: pl.DataFrame, facts: pl.DataFrame, *, prefer_own: bool) -> pl.DataFrame:
    names = facts.drop("event_key").columns
    step = 1 if prefer_own else -1
    return (
        rows.join(facts, on="event_key", how="left")
        .with_columns(pl.coalesce([name, f"{name}_right"][::step]).alias(name) for name in names)
        .select(rows.columns)
    )


def _without_twins(
    new: pl.DataFrame, known: pl.DataFrame, twins: pl.DataFrame, ledger: Ledger
) -> pl.DataFrame:
    kept = known.select(row_right="row", kept_file="file", kept_line="line")
    rows = new.join(twins.join(kept, on="row_right"), on="row", how="left")
    where = pl.format("same as {}, line {}", "kept_file", "kept_line")
    rows = ledger.leave_out(rows, pl.col("agree"), "also in another source", where)
    rows = ledger.leave_out(rows, ~pl.col("agree"), "another source has the other winner", where)
    return rows.select(new.columns)
