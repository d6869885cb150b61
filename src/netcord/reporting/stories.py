"""The overview: a headline, and the lists in which a season's stories are found."""

from dataclasses import dataclass

import polars as pl

from netcord.forecast.protocol import SCORED
from netcord.matches.schema import DECIDED, SIDES
from netcord.rating.season import Ratings
from netcord.reporting.findings import Findings
from netcord.reporting.official_ranking import FRESH_WEEKS, NOTABLE_RANK, leaders_present, misranked
from netcord.reporting.tables import Column, Table, player, text
from netcord.tennis.rounds import ROUND_WORDS
from netcord.wording import count, day, listed, ordinal

_STORIES, _ROWS = 4, 8
_ENOUGH_ON_TOUR, _ENOUGH_IN_CLUB = 20, 5
_ALIKE_DRAWS = 1.1
_SHORTEST_RUN = 3
_COVERED = 0.8
_FEWEST_PLACES = 5
_UPSET = 0.4
_FULL_SEASON_WEEKS = 40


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
        where = "the ratings"
        if "group" in rated.columns:
            where = _first_group(rated["group"])
            items += [_group_leaders(rated)] if found.scope.known.tour == "club" else []
            rated = rated.filter(group=1)
        headline, standfirst = _lead(rated, where, enough)
        items += _against_the_ranking(rated, found, enough)
        items.append(_hardest_draws(rated, enough))
    else:
        best = found.form.table.filter(player=found.players["player"][0]).row(0, named=True)
        headline = f"{best['player']} has the highest form rating"
        standfirst = (
            "The results have no scores, so this rests on wins and losses alone: "
            f"{count(best['matches'], 'match', 'matches')} for {best['player']}."
        )
    items.append(_upsets(found, enough))
    stories = [item for item in items if isinstance(item, Story)]
    if len(stories) < _STORIES:
        stories += _winning_runs(found)
    return Overview(headline, standfirst, stories, [x for x in items if isinstance(x, str)])


def rated_players(ratings: Ratings) -> pl.DataFrame:
    """The ratings beside their details, with the number of `matches` decided."""
    return ratings.table.hstack(ratings.details.drop("player")).with_columns(
        matches=pl.col("matches_won") + pl.col("matches_lost")
    )


def _first_group(groups: pl.Series) -> str:
    first, second = ((groups == group).sum() for group in (1, 2))
    total = groups.n_unique()
    which = "one" if first == second else "the larger" if total == 2 else "the largest"
    return f"{which} of {total} separate groups"


def _group_leaders(rated: pl.DataFrame) -> Story:
    """A club's divisions never meet, and each has its own leader."""
    leaders = rated.with_columns(players=pl.len().over("group")).filter(rank=1)
    frame = leaders.select("group", "player", "matches_won", "matches_lost", "players")
    second = frame.filter(group=2)
    columns = [
        Column("Group", "{group}", "brief"),
        player("Leader"),
        Column("Record", "{matches_won}–{matches_lost}"),
        Column("Players", "{players}"),
    ]
    note = "No match links one group to another, so their ratings cannot be compared."
    verb = "leads" if second.height == 1 else "shares the lead in"
    return Story(
        "In another group",
        second["player"][0],
        f"{verb} a separate group of {second['players'][0]} players.",
        Table("group-leaders", "The leader of each group", frame, columns, note),
    )


def _lead(rated: pl.DataFrame, where: str, enough: int) -> tuple[str, str]:
    first, sharing = rated.row(0, named=True), rated.filter(rank=1)["player"].to_list()
    if len(sharing) > 1:
        who = listed(sharing) if len(sharing) == 2 else f"{len(sharing)} players"
        return f"{who} share the lead in {where}", "Their games cannot tell them apart."
    share = first["games_won"] / (first["games_won"] + first["games_lost"])
    record = (
        f"{first['player']} won {first['matches_won']} of "
        f"{count(first['matches'], 'match', 'matches')} and {share:.0%} of the games. "
        "That earns the highest Melo, a rating that allows for the opponents,"
    )
    rivals = rated.slice(1).filter(rank_low=1)["player"].to_list()
    verb = "leads"
    if first["matches"] < enough:
        verdict = "but there are too few matches to be sure of it."
    elif rivals:
        who = listed(rivals if len(rivals) <= 3 else [*rivals[:2], f"{len(rivals) - 2} others"])
        verdict = f"but {who} {'is' if len(rivals) == 1 else 'are'} within the margin of chance."
    else:
        verb = "stands clear at the top of"
        verdict = f"by more than the margin of chance. {rated['player'][1]} comes next."
    return f"{first['player']} {verb} {where}", f"{record} {verdict}"


def _against_the_ranking(rated: pl.DataFrame, found: Findings, enough: int) -> list[Story | str]:
    lists = misranked(rated, found.played, found.counted, enough)
    if lists is None:
        return ["Under- and overrated players are left out: the data have no official ranking."]
    if leaders_present(found.counted) < _COVERED * NOTABLE_RANK:
        return [
            "Under- and overrated players are left out: too many of the official top "
            f"{NOTABLE_RANK} are missing from these matches for the two rankings to be compared."
        ]
    weeks = found.counted.select((pl.max("date") - pl.min("date")).dt.total_days()).item() // 7 + 1
    return [_misranked(word, players, enough, weeks) for word, players in lists.items()]


def _misranked(word: str, players: pl.DataFrame, enough: int, weeks: int) -> Story | str:
    who = f"{enough} or more matches, a full schedule and an event in the last {FRESH_WEEKS} weeks"
    # A rank from a player's last event can be a few places out of date.
    players = players.filter((pl.col("rank") - pl.col("official_rank")).abs() >= _FEWEST_PLACES)
    if players.is_empty():
        return f"No leading player with {who} is clearly {word} by the official ranking."
    frame = players.head(_ROWS).select(
        "player", "official_rank", "ranked_on", "rank", "rank_low", "rank_high", "matches"
    )
    top = frame.row(0, named=True)
    when = f"{top['ranked_on'].day}\u00a0{top['ranked_on']:%b}"
    columns = [
        player(),
        Column("Official rank", "{official_rank}"),
        Column("Melo rank", "{rank}"),
        Column("90% interval", "{rank_low}–{rank_high}"),
    ]
    note = (
        f"Players in the top {NOTABLE_RANK} of either list, with {who}, whose official rank at "
        "their last event lies furthest outside the interval. The ranking also counts any events "
        "that these data lack."
    )
    basis = f"{top['matches']} matches"
    if weeks < _FULL_SEASON_WEEKS:
        basis += f" in these {weeks} weeks. The ranking counts 52"
    return Story(
        f"{word.capitalize()} by the ranking",
        top["player"],
        f"was ranked {ordinal(top['official_rank'])} on {when}, but "
        f"is {ordinal(top['rank'])} by Melo, over {basis}.",
        Table(word, f"{word.capitalize()} by the official ranking", frame, columns, note),
    )


def _hardest_draws(rated: pl.DataFrame, enough: int) -> Story | str:
    regulars = rated.filter(pl.col("matches") >= enough)
    if regulars.height < 3:
        return f"The hardest draws are left out: they take three players with {enough} matches."
    strength = pl.col("draw_strength")
    if regulars.select(strength.max() / strength.min()).item() < _ALIKE_DRAWS:
        return "The hardest draws are left out: all the regular players had much the same draw."
    hardest = regulars.sort(-strength.round(8), "player").head(_ROWS)
    like = [(rated["melo"] - each).abs().arg_min() for each in hardest["draw_strength"]]
    frame = hardest.select(
        *("player", "matches_won", "matches_lost", "draw_strength"),
        like_rank=rated["rank"].gather(like),
    )
    columns = [
        player(),
        Column("Record", "{matches_won}–{matches_lost}"),
        Column("Opponents’ Melo", "{draw_strength:.2f}"),
        Column("Like playing", "No. {like_rank}"),
    ]
    note = (
        "The one opponent who would have been as hard as all the real ones, for players with "
        f"{enough} or more matches. Those who reach late rounds tend to meet the best."
    )
    return Story(
        "Hardest draw",
        frame["player"][0],
        f"played {hardest['matches'][0]} matches, as hard as meeting the "
        f"No.\u00a0{frame['like_rank'][0]} by Melo every time.",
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
    if found.has_events:
        # A club's events are mostly divisions and boxes.
        word = "in" if found.scope.known.tour == "club" else "at"
        columns, place = [text("Event", "event")], f" {word} {top['event']}"
    elif top["date"]:
        columns, place = (
            [Column("Date", "{date.day} {date:%b}", "brief")],
            f" on {day(top['date'])}",
        )
    columns = [player("Winner", "winner"), player("Loser", "loser"), *columns]
    note = (
        f"Completed {level}matches between players with {enough} or more earlier ones, by the "
        "winner’s chance as forecast from earlier matches alone."
    )
    chance = f"{top['chance']:.1%}" if top["chance"] >= 0.001 else "under 0.1%"
    return Story(
        "Largest upset",
        top["winner"],
        f"beat {top['loser']}{place}. The chance beforehand: {chance}.",
        Table(
            "upsets",
            "The largest upsets",
            frame,
            [*columns, Column("Chance", "{chance:.1%}")],
            note,
        ),
    )


def _winning_runs(found: Findings) -> list[Story]:
    runs = (
        found.appearances.filter(DECIDED)
        # The order within a date and round is unknown, so a defeat there cancels its wins.
        .with_columns(won=pl.col("won").all().over("key", "date", "round"))
        .with_columns(run=pl.col("won").rle_id().over("key"))
        .filter("won")
        .group_by("player", "run")
        .agg(wins=pl.len(), first=pl.min("date"), last=pl.max("date"))
        .filter(pl.col("wins") >= _SHORTEST_RUN)
        .sort("wins", "last", "player", "run", descending=[True, False, False, False])
    )
    if runs.is_empty() or found.counted["date"].has_nulls():
        return []
    frame = runs.head(_ROWS).drop("run")
    columns = [
        player(),
        Column("Dates", "{first.day} {first:%b} to {last.day} {last:%b}", "brief"),
        Column("Wins", "{wins}"),
    ]
    shared = (
        ", and was not alone in that"
        if runs.filter(wins=frame["wins"][0])["player"].n_unique() > 1
        else ""
    )
    table = Table(
        "winning-runs",
        "The longest winning runs",
        frame,
        columns,
        "Walkovers are passed over. Wins on the day of a defeat count only if rounds are given.",
    )
    predicate = f"won {frame['wins'][0]} matches in a row{shared}."
    return [Story("Longest winning run", frame["player"][0], predicate, table)]
