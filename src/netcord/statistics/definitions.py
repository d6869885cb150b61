"""The table of statistics. A line here is a name in `stats`, its list, `careers` and `cluster`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import polars as pl

from netcord.errors import NetcordError
from netcord.matches.record import DRAWN, LOST, WON
from netcord.matches.schema import DECIDED, FINISHED
from netcord.matches.side_filters import OPPONENT_RANK
from netcord.messages import call
from netcord.spelling import name_words, separated
from netcord.statistics.statistic import Statistic
from netcord.statistics.terms import FOR_A_TITLE, PLAYED, Serve, plausible_minutes, reached, when
from netcord.wording import listed


def count(name: str, amount: pl.Expr, meaning: str, **more: Any) -> Statistic:
    return Statistic(name, meaning, "count", (amount,), **more)


def share(name: str, part: pl.Expr, whole: pl.Expr, meaning: str) -> Statistic:
    return Statistic(name, meaning, "share", (part,), (whole,), form=".1%")


def ratio(name: str, above: pl.Expr, below: pl.Expr, meaning: str, **more: Any) -> Statistic:
    return Statistic(name, meaning, "ratio", (above,), (below,), **{"form": ".2f", **more})


def mean(name: str, value: pl.Expr, meaning: str, **more: Any) -> Statistic:
    return ratio(name, pl.when(PLAYED).then(value), PLAYED, meaning, **{"form": ".1f", **more})


def lowest(name: str, value: pl.Expr, meaning: str) -> Statistic:
    return Statistic(name, meaning, "lowest", (value,), lowest_first=True)


def low(statistic: Statistic) -> Statistic:
    """A rate for which lower is better, or harder."""
    return replace(statistic, lowest_first=True)


def quotient(name: str, first: Statistic, second: Statistic, meaning: str) -> Statistic:
    above, below = first.above + second.below, first.below + second.above
    return Statistic(name, meaning, "ratio", above, below, form=".2f")


own, other = Serve.of(""), Serve.of("opponent_")
won, rank, chance = pl.col("won"), pl.col("rank"), pl.col("chance")
sets, sets_lost = pl.col("sets"), pl.col("opponent_sets")
games, games_lost = pl.col("games"), pl.col("opponent_games")
tiebreaks, tiebreaks_lost = pl.col("tiebreaks"), pl.col("opponent_tiebreaks")
decider, behind = pl.col("deciding_set"), pl.col("opponent_first_set")
minutes, title = plausible_minutes(), when(reached("F"), won)
major, faults = when(title, pl.col("level") == "slam"), own.double_faults
points_won, points = own.won + other.lost, own.points + other.points
on_return = share("return_points_won", other.lost, other.points, "Share of return points won")
lost_on_serve = share("service_points_lost", own.lost, own.points, "Share of service points lost")

TOPICS = {
    "Results": (
        count("matches", PLAYED, "Matches played, not counting walkovers", of="match"),
        count("wins", WON, "Matches won"),
        count("losses", LOST, "Matches lost"),
        count("draws", DRAWN, "Matches drawn", of="match"),
        share("win_rate", WON, PLAYED, "Share of matches won"),
        count("titles", title, "Finals won, outside team events and exhibitions", of="event"),
        count("majors", major, "Grand Slam titles", of="event", level="slam"),
        count("finals", reached("F"), "Finals reached", of="event"),
        count("semi_finals", reached("SF"), "Semi-finals reached", of="event"),
        count("quarter_finals", reached("QF"), "Quarter-finals reached", of="event"),
        count("entries", pl.col("first_of_event") & FOR_A_TITLE, "Events entered", of="event"),
        count("retirements", LOST & (pl.col("outcome") == "retired"), "Matches lost by retiring"),
    ),
    "Sets and games": (
        count("sets_won", sets, "Sets won"),
        count("sets_lost", sets_lost, "Sets lost"),
        share("set_win_rate", sets, sets + sets_lost, "Share of sets won"),
        count("games", games + games_lost, "Games played", of="match"),
        count("games_won", games, "Games won"),
        count("games_lost", games_lost, "Games lost"),
        share("game_win_rate", games, games + games_lost, "Share of games won"),
        count("tiebreaks", tiebreaks + tiebreaks_lost, "Set tiebreaks played", of="match"),
        count("tiebreaks_won", tiebreaks, "Set tiebreaks won"),
        count("tiebreaks_lost", tiebreaks_lost, "Set tiebreaks lost"),
        share("tiebreak_win_rate", tiebreaks, tiebreaks + tiebreaks_lost, "Share of tiebreaks won"),
        count("bagels", pl.col("bagels"), "Sets won 6-0"),
        count("bagels_conceded", pl.col("opponent_bagels"), "Sets lost 0-6"),
        count("straight_set_wins", when(sets_lost == 0, WON & FINISHED), "Wins with no set lost"),
        count("comebacks", when(behind, WON), "Wins after losing the first set"),
        count("deciding_sets", when(decider, PLAYED), "Deciding sets played", of="match"),
        count("deciding_sets_won", when(decider, WON), "Matches won in a deciding set"),
    ),
    "Serve": (
        count("aces", own.aces, "Aces served"),
        share("ace_rate", own.aces, own.points, "Share of service points that were aces"),
        ratio("aces_per_game", own.aces, own.games, "Aces in a service game"),
        mean("aces_per_match", own.aces, "Aces in a match"),
        count("double_faults", faults, "Double faults served"),
        low(share("double_fault_rate", faults, own.points, "Double faults for each service point")),
        low(ratio("double_faults_per_game", faults, own.games, "Double faults in a service game")),
        ratio("aces_per_double_fault", own.aces, faults, "Aces for each double fault"),
        share("first_serves_in", own.first_in, own.points, "Share of first serves that went in"),
        share("first_serve_won", own.first_won, own.first_in, "Share of first-serve points won"),
        share("second_serve_won", own.second_won, own.seconds, "Share of second-serve points won"),
        share("service_points_won", own.won, own.points, "Share of service points won"),
        count("total_first_serves_in", own.first_in, "First serves that went in"),
        count("total_service_points_won", own.won, "Service points won"),
        count("break_points_faced", own.faced, "Break points faced"),
        low(ratio("break_points_faced_per_game", own.faced, own.games, "Faced in a service game")),
        share("break_points_saved", own.saved, own.faced, "Share of break points saved"),
        count("total_break_points_saved", own.saved, "Break points saved"),
        count("holds", own.held, "Service games won"),
        count("times_broken", own.broken, "Service games lost"),
        share("hold_rate", own.held, own.games, "Share of service games won"),
    ),
    "Return": (
        share("first_return_won", other.first_lost, other.first_in, "Share won on first serves"),
        share("second_return_won", other.second_lost, other.seconds, "Share won on second serves"),
        on_return,
        count("total_return_points_won", other.lost, "Return points won"),
        count("aces_conceded", other.aces, "Aces served by opponents"),
        low(share("aced_rate", other.aces, other.points, "Share of return points lost to an ace")),
        count("break_chances", other.faced, "Break points earned"),
        ratio("break_chances_per_game", other.faced, other.games, "Break points in a return game"),
        share("break_points_converted", other.broken, other.faced, "Share of break points won"),
        count("breaks", other.broken, "Return games won"),
        share("break_rate", other.broken, other.games, "Share of return games won"),
    ),
    "Points and time": (
        count("points", points, "Points played", of="match"),
        share("points_won", points_won, points, "Share of all points won"),
        count("total_points_won", points_won, "Points won"),
        quotient(
            "dominance_ratio",
            on_return,
            lost_on_serve,
            "Share of return points won ÷ share of service points lost",
        ),
        count("minutes", minutes, "Time on court, without impossible lengths", of="match"),
        mean("minutes_per_match", minutes, "Average length of a match", of="match"),
    ),
    "Opponents and standing": (
        count("upsets", when(chance < 0.5, WON & FINISHED), "Wins as the forecast’s outsider"),
        count("upsets_suffered", when(chance > 0.5, LOST & FINISHED), "Losses as the favourite"),
        count("expected_wins", chance * DECIDED, "Wins the forecasts expected", form=",.1f"),
        count(
            "wins_above_expected", WON - chance * DECIDED, "Wins minus expected wins", form="+,.1f"
        ),
        count("top_ten_wins", when(OPPONENT_RANK <= 10, WON), "Wins over the official top ten"),
        low(mean("average_opponent_rank", OPPONENT_RANK, "Average rank of the ranked opponents")),
        mean(
            "opponent_strength",
            pl.col("opponent_lead"),
            "Opponents’ average lead, which is their Melo ÷ the field’s",
            form=".2f",
        ),
        lowest("best_rank", rank, "Best official rank seen at a match"),
        low(mean("average_rank", rank, "Average official rank")),
        mean("average_age", pl.col("age"), "Average age"),
    ),
}
STATISTICS = {each.name: each for topic in TOPICS.values() for each in topic}


def find_statistics(names: str | Iterable[str], *also: str) -> list[Statistic]:
    """The statistics named, in any case and with hyphens or spaces for underscores.

    An unknown name gets suggestions, among them the caller's own names, given as `also`.
    """
    typed = dict.fromkeys(re.sub("[- ]+", "_", name.lower()) for name in separated(names))
    for name in typed or [""]:
        if name not in STATISTICS:
            near = _suggestions(name[:60], [*STATISTICS, *also])
            hint = f" Did you mean {listed(near, 'or')}?" if near else ""
            others = f" Here, {listed(also, 'or')} will do too." * bool(also)
            remedy = call("list_statistics") + f" gives every name.{others}"
            raise NetcordError(f"No statistic is called {name[:60]!r}.{hint}", remedy, kind="name")
    return [STATISTICS[name] for name in typed]


def statistics_like(typed: str) -> list[Statistic]:
    """Those whose name or meaning has every word typed so far, with matching names first."""
    words = name_words(typed.replace("_", " "))
    fitting = [
        each
        for each in STATISTICS.values()
        if all(word in f"{each.name} {each.meaning}".lower() for word in words)
    ]
    return sorted(fitting, key=lambda each: not each.name.startswith("_".join(words)))


def _suggestions(typed: str, names: list[str]) -> list[str]:
    """Names spelled much like the typed one, then those whose meaning has all its words."""
    typed = re.sub("(pct|percent|percentage|%)$", "rate", typed)
    stems = [word.removesuffix("s") for word in typed.split("_") if len(word) > 3]
    meant = [
        name
        for name, each in STATISTICS.items()
        if stems and all(stem in f"{name} {each.meaning}".lower() for stem in stems)
    ]
    return list(dict.fromkeys([*get_close_matches(typed, names, n=2, cutoff=0.7), *meant]))[:4]
