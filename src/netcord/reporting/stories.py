"""The overview: a headline, and the four lists in which a season's stories are found."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from netcord.data.schema import SIDES
from netcord.forecast.protocol import SCORED
from netcord.rating.season import Ratings
from netcord.reporting.findings import Findings
from netcord.reporting.tables import Column, Table, player, text
from netcord.reporting.words import ROUND_WORDS, count, day, listed, ordinal

_ROWS = 8
_ENOUGH_ON_TOUR, _ENOUGH_IN_CLUB = 20, 5
_FRESH_WEEKS = 10
_NOTABLE_RANK = 100
_UPSET = 0.4


@dataclass(frozen=True)
class Story:
    """A table, and its first row as a sentence that starts with `subject`."""

    label: str
    subject: str
    predicate: str
    table: Table


@dataclass(frozen=True)
class Overview:
    headline: str
    standfirst: str
    stories: list[Story]
    left_out: list[str]


def overview(found: Findings) -> Overview:
    """Each list gives its stories, or a line on why it has none."""
    enough = _ENOUGH_IN_CLUB if found.scope.known.tour == "club" else _ENOUGH_ON_TOUR
    items: list[Story | str] = []
    if found.ratings:
        rated = rated_players(found.ratings)
        if "group" in rated.columns:
            rated = rated.filter(group=1)
        headline, standfirst = _lead(rated, len(found.ratings.groups))
        items += _against_the_ranking(rated, found.played, found.scope.window.end, enough)
        items.append(_hardest_draws(rated, enough))
    else:
        best = found.form.table.row(0, named=True)
        headline = f"{best['player']} is in the best form"
        standfirst = f"That rests on {count(best['matches'], 'match', 'matches')}, won or lost."
    items.append(_upsets(found, enough))
    stories = [item for item in items if isinstance(item, Story)]
    return Overview(headline, standfirst, stories, [x for x in items if isinstance(x, str)])


def rated_players(ratings: Ratings) -> pl.DataFrame:
    """The ratings beside their details, with the number of `matches` decided."""
    return ratings.table.hstack(ratings.details.drop("player")).with_columns(
        matches=pl.col("matches_won") + pl.col("matches_lost")
    )


def _lead(rated: pl.DataFrame, groups: int) -> tuple[str, str]:
    first, sharing = rated.row(0, named=True), rated.filter(rank=1)["player"].to_list()
    where = "the ratings" if groups == 1 else f"the largest of {groups} separate groups"
    if len(sharing) > 1:
        who = listed(sharing) if len(sharing) == 2 else f"{len(sharing)} players"
        return f"{who} share the lead in {where}", "Their games cannot tell them apart."
    share = first["games_won"] / (first["games_won"] + first["games_lost"])
    record = (
        f"{first['player']} won {first['matches_won']} of "
        f"{count(first['matches'], 'match', 'matches')} and {share:.0%} of the games. "
    )
    rivals = rated.slice(1).filter(rank_low=1)["player"].to_list()
    if not rivals:
        verdict = (
            "Allowing for the opponents and for chance, nobody else has a claim to first place. "
            f"{rated['player'][1]} comes next."
        )
    else:
        who = listed(rivals if len(rivals) <= 3 else [*rivals[:2], f"{len(rivals) - 2} others"])
        verdict = (
            f"Allowing for the opponents, that is the best record, but {who} "
            f"{'is' if len(rivals) == 1 else 'are'} close enough for chance to explain the gap."
        )
    return f"{first['player']} {'leads' if rivals else 'stands clear at the top of'} {where}", (
        record + verdict
    )


def _latest_ranks(played: pl.DataFrame) -> pl.DataFrame:
    sides = pl.concat(
        played.select(key=f"{side}_key", official_rank=f"{side}_rank", ranked_on="date")
        for side in SIDES
    )
    return sides.drop_nulls().sort("ranked_on", "official_rank").unique("key", keep="last")


def _against_the_ranking(
    rated: pl.DataFrame, played: pl.DataFrame, end: date | None, enough: int
) -> list[Story | str]:
    ranks = _latest_ranks(played)
    if end is None or ranks.is_empty():
        return ["Under- and overrated players are left out: the data have no official ranking."]
    official = pl.col("official_rank")
    compared = rated.join(ranks, "key", maintain_order="left").filter(
        pl.col("matches") >= enough,
        pl.col("padding_losses") == 0,
        pl.col("ranked_on") >= end - timedelta(weeks=_FRESH_WEEKS),
        pl.min_horizontal("rank", official) <= _NOTABLE_RANK,
    )
    # Measured from the near end of the interval, so that an uncertain rating makes no story.
    margins = {
        "underrated": (official + 5) / (pl.col("rank_high") + 5),
        "overrated": (pl.col("rank_low") + 5) / (official + 5),
    }
    return [
        _misranked(word, compared.filter(margin > 1).sort(-margin, "rank", "player"), enough)
        for word, margin in margins.items()
    ]


def _misranked(word: str, players: pl.DataFrame, enough: int) -> Story | str:
    who = f"{enough} or more matches, a full schedule and an event in the last {_FRESH_WEEKS} weeks"
    if players.is_empty():
        return f"No leading player with {who} is clearly {word} by the official ranking."
    frame = players.head(_ROWS).select(
        "player", "official_rank", "ranked_on", "rank", "rank_low", "rank_high", "matches"
    )
    top = frame.row(0, named=True)
    columns = [
        player(),
        Column("Official rank", "{official_rank}"),
        Column("Melo rank", "{rank}"),
        Column("90% interval", "{rank_low}–{rank_high}"),
    ]
    note = (
        f"Players in the top {_NOTABLE_RANK} of either list, with {who}, whose official rank at "
        "their last event lies furthest outside the interval."
    )
    return Story(
        f"Most {word}",
        top["player"],
        f"was ranked {ordinal(top['official_rank'])} on {day(top['ranked_on'], year=False)}, but "
        f"is {ordinal(top['rank'])} on the games of {top['matches']} matches.",
        Table(word, f"{word.capitalize()} by the official ranking", frame, columns, note),
    )


def _hardest_draws(rated: pl.DataFrame, enough: int) -> Story | str:
    regulars = rated.filter(pl.col("matches") >= enough)
    if regulars.height < 3:
        return f"The hardest draws are left out: they take three players with {enough} matches."
    hardest = regulars.sort(-pl.col("draw_strength").round(8), "player").head(_ROWS)
    like = [(rated["melo"] - each).abs().arg_min() for each in hardest["draw_strength"]]
    frame = hardest.select(
        *("player", "matches_won", "matches_lost", "draw_strength"),
        like_rank=rated["rank"].gather(like),
    )
    columns = [
        player(),
        Column("Won–lost", "{matches_won}–{matches_lost}"),
        Column("Opponents’ Melo", "{draw_strength:.2f}"),
        Column("Like playing", "No. {like_rank}"),
    ]
    note = (
        "The one opponent who would have been as hard as all the real ones, for players with "
        f"{enough} or more matches."
    )
    return Story(
        "Hardest draw",
        frame["player"][0],
        f"met opponents as hard as playing the No. {frame['like_rank'][0]} by Melo in every one "
        f"of {hardest['matches'][0]} matches.",
        Table("hardest-draws", "The hardest draws", frame, columns, note),
    )


def _upsets(found: Findings, enough: int) -> Story | str:
    matches, level = found.played.filter(SCORED), "tour-level "
    if matches.is_empty() or found.scope.known.tour == "club":
        matches, level = found.played.filter(pl.col("outcome").is_in(["completed", "unknown"])), ""
    upsets = matches.filter(pl.col("experience") >= enough, pl.col("chance") < _UPSET)
    if upsets.is_empty():
        return (
            f"There are no upsets to list: between players with {enough} earlier matches each, "
            f"no winner had less than a {_UPSET:.0%} chance."
        )
    upsets = upsets.sort("chance", maintain_order=True).head(_ROWS)
    names = found.scope.known.players["player"]
    frame = upsets.select(
        *(names.gather(upsets[f"{side}_key"]).alias(side) for side in SIDES),
        pl.col("score", "event").cast(pl.String),
        pl.col("round").cast(pl.String).replace(ROUND_WORDS),
        *("date", "chance"),
    )
    top, columns, place = frame.row(0, named=True), [], ""
    if found.played["event_key"].n_unique() > 1 and found.played["event"].n_unique() > 1:
        columns, place = [text("Event", "event")], f" at {top['event']}"
    elif top["date"]:
        columns, place = [Column("Date", "{date:%d %b}", "brief")], f" on {day(top['date'])}"
    columns = [player("Winner", "winner"), player("Loser", "loser"), *columns]
    note = (
        f"Completed {level}matches between players with {enough} or more earlier ones, by the "
        "winner’s chance as forecast from earlier matches alone."
    )
    chance = f"{top['chance']:.1%}" if top["chance"] >= 0.001 else "under 0.1%"
    return Story(
        "Largest upset",
        top["winner"],
        f"beat {top['loser']}{place}, with a chance beforehand of {chance}.",
        Table(
            "upsets",
            "The largest upsets",
            frame,
            [*columns, Column("Chance", "{chance:.1%}")],
            note,
        ),
    )
