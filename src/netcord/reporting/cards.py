"""What a player's card shows, as compact data for the page's scripts to lay out."""

from collections import defaultdict
from typing import Any

import numpy as np
import polars as pl

from netcord.charting.theme import group_swatch
from netcord.forecast.form_charts import form_line, with_steps
from netcord.matches.names import name_words
from netcord.matches.schema import DECIDED
from netcord.records.official_ranking import rated_players
from netcord.reporting.findings import Findings
from netcord.style.traits import Styles
from netcord.style.words import TRAIT_WORDS, TRAITS
from netcord.tennis.levels import TEAM_EVENTS
from netcord.tennis.rounds import ROUND_WORDS
from netcord.wording import capital

Card = dict[str, Any]
_SIMILAR = 5
_MOST_STEPS = 60


def card_data(found: Findings) -> dict[str, Any]:
    """A card for each of `found.players`, in order, and what the cards refer to by number."""
    cards: dict[str, Card] = {
        name: {
            "name": name,
            "plain": " ".join(name_words(name)),
            "facts": [],
            "history": [],
            "schedule": [],
        }
        for name in found.players["player"]
    }
    events = _events(found.counted.table)
    places = events.select("event_key", "place")
    _add_facts(cards, found)
    _add_histories(cards, found.history)
    by_event = found.has_events and found.known.tour != "club"
    if by_event:
        _add_events(cards, found.appearances.join(places, "event_key", maintain_order="left"))
    else:
        _add_matches(cards, found.appearances)
    if found.styles:
        _add_styles(cards, found.styles)
    _add_clusters(cards, found)
    return {
        "cards": list(cards.values()),
        "events": events.select("start", "event").rows() if by_event else None,
        "meetings": _meetings(
            found.counted.table.join(places, "event_key", maintain_order="left"), found
        ),
        "traits": [words.label for words in TRAIT_WORDS.values()],
        "history": {
            "height": 170 if found.styles else 300,
            **form_line(found.history["date"], ticks=6),
        },
    }


def _events(matches: pl.DataFrame) -> pl.DataFrame:
    events = matches.group_by("event_key").agg(
        pl.col("event").first().cast(pl.String), pl.min("date")
    )
    events = events.sort("date", "event_key").with_row_index("place")
    return events.with_columns(start=_short(pl.col("date")))


def _short(date: pl.Expr) -> pl.Expr:
    return date.dt.strftime("%-d %b").fill_null("")


def _add_facts(cards: dict[str, Card], found: Findings) -> None:
    rated = rated_players(found.ratings).head(len(cards)).to_dicts() if found.ratings else []
    for row in rated:
        card, group = (
            cards[row["player"]],
            row["group"] if found.ratings and len(found.ratings.groups) > 1 else None,
        )
        card["group"], card["padding"] = group, row["padding_losses"]
        card["facts"] += [
            (
                f"Rank in group {group}" if group else "Rank",
                f"{row['rank']}",
                f"90%: {row['rank_low']}–{row['rank_high']}",
            ),
            ("Melo", f"{row['melo']:.2f}", f"90%: {row['melo_low']:.2f}–{row['melo_high']:.2f}"),
            (
                "Matches",
                f"{row['matches_won']}–{row['matches_lost']}",
                f"games {row['games_won']}–{row['games_lost']}",
            ),
        ]
    for name, rating, low, high in found.form.table.select(
        "player", "rating", "low", "high"
    ).rows():
        if name in cards:
            cards[name]["facts"].append(("Form", f"{rating:.0f}", f"90%: {low:.0f}–{high:.0f}"))


def _add_histories(cards: dict[str, Card], history: pl.DataFrame) -> None:
    steps = with_steps(history.filter(pl.col("player").is_in(list(cards))))
    from_last = pl.int_range(pl.len()).reverse().over("player")
    stride = (pl.len().over("player") - 1) // _MOST_STEPS + 1
    steps = steps.filter(from_last % stride == 0).select(
        "player",
        pl.col("when").cast(pl.String),
        pl.col("rating", "low", "high").round().cast(pl.Int64),
    )
    for name, *step in steps.iter_rows():
        cards[name]["history"].append(step)


def _add_events(cards: dict[str, Card], appearances: pl.DataFrame) -> None:
    """Schedule rows of event number, last round played, and matches won and lost."""
    last = pl.col("round").last()
    title = (last == "F") & pl.col("won").last()
    entries = appearances.group_by("player", "place").agg(
        result=pl.when(pl.col("level").first().is_in(TEAM_EVENTS))
        .then(pl.lit("team event"))
        .when(title)
        .then(pl.lit("title"))
        .when((pl.col("outcome").last() == "walkover") & ~pl.col("won").last())
        .then(last.replace(ROUND_WORDS) + ", withdrew")
        .otherwise(last.replace(ROUND_WORDS)),
        wins=(pl.col("won") & DECIDED).sum(),
        losses=(~pl.col("won") & DECIDED).sum(),
    )
    for name, place, result, wins, losses in entries.sort("place", "player").iter_rows():
        cards[name]["schedule"].append((place, capital(result or ""), f"{wins}–{losses}"))


def _add_matches(cards: dict[str, Card], appearances: pl.DataFrame) -> None:
    """Without events, schedule rows of date, result and score."""
    verb = (
        pl.when(pl.col("outcome") == "unfinished")
        .then(pl.lit("Unfinished against"))
        .when("won")
        .then(pl.lit("Beat"))
        .otherwise(pl.lit("Lost to"))
    )
    rows = appearances.filter(pl.int_range(pl.len()).reverse().over("key") < _MOST_STEPS).select(
        "player",
        _short(pl.col("date")),
        pl.format("{} {}", verb, "opponent").alias("result"),
        pl.col("score").fill_null(""),
    )
    for name, *row in rows.iter_rows():
        cards[name]["schedule"].append(row)


def _add_styles(cards: dict[str, Card], styles: Styles) -> None:
    names, traits = styles.players["player"].to_list(), styles.players.select(TRAITS).to_numpy()
    with_level = styles.fit.traits(keep_level=True).to_numpy()
    for own, name in enumerate(names):
        if name in cards:
            order = np.argsort(((traits - traits[own]) ** 2).sum(axis=1), kind="stable")
            cards[name]["traits"] = (
                np.column_stack([with_level[own], traits[own]]).round(1).tolist()
            )
            cards[name]["similar"] = [names[other] for other in order[order != own][:_SIMILAR]]


def _add_clusters(cards: dict[str, Card], found: Findings) -> None:
    clustering = found.style or found.paper
    if clustering is None or "cluster" not in clustering.players.columns:
        return
    groups = clustering.groups.filter(side="player", model="cluster")
    names = dict(groups.select("group", "name").iter_rows())
    kind = "style cluster" if found.style else "cluster"
    level = ", for their level" if found.style else ""
    for row in clustering.players.iter_rows(named=True):
        if row["player"] in cards:
            top = str(row["top_cluster"])
            where = "Nearest to" if row["cluster"] == "fuzzy" else "In"
            share = row[f"membership_{top}"]
            line = f"{where} {kind} {top} (membership {share:.0%})."
            line += f" Its members on average{level}: {names[top]}."
            swatch = group_swatch(top, line)
            cards[row["player"]]["cluster"] = (swatch.label, swatch.colour, swatch.glyph)


def _meetings(matches: pl.DataFrame, found: Findings) -> dict[str, list[Any]]:
    """By "a b" with a > b: the winner, event number, date and score of the pair's matches."""
    place = {key: at for at, key in enumerate(found.players["key"].head(found.forecasts.players))}
    meetings = defaultdict(list)
    rows = matches.filter(DECIDED).select(
        "winner_key",
        "loser_key",
        "place",
        _short(pl.col("date")),
        pl.col("score").cast(pl.String).fill_null(""),
    )
    for winner, loser, *details in rows.iter_rows():
        if winner in place and loser in place:
            low, high = sorted((place[winner], place[loser]))
            meetings[f"{high} {low}"].append((place[winner], *details))
    return meetings
