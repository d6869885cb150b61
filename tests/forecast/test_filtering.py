"""The compiled filter against the model as docs/methods/forecast.md states it."""

import itertools
import math
from collections import defaultdict
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

import netcord
from netcord.forecast.models.choice import walk_forward
from netcord.forecast.models.tour.parameters import CLUB, TourParameters
from netcord.simulation.league import simulate_league

SIDES = ("winner", "loser")
LOADS = {"hard": (-1 / 3, 0), "clay": (2 / 3, 0), "grass": (-2 / 3, 1), "carpet": (-2 / 3, 1 / 3)}
LOWER = ("challenger", "itf_major", "itf", "team_cup", "team_cup_lower")


def loading(surface):
    return np.array([1, 1, *LOADS.get(surface, (0, 0))])


class Naive:
    def __init__(self, p):
        self.p, self.players = p, {}
        self.clock, self.dawn = defaultdict(float), defaultdict(float)
        self.news, self.visits, self.meetings = (defaultdict(float) for _ in range(3))
        self.hosts, self.serving = defaultdict(lambda: (None, 0)), defaultdict(lambda: (0, 0))
        self.excess = self.evidence = self.one_set = 0

    def entered(self, match, side, batch):
        """A copy of a player's state, ready for this match."""
        p, key, day = self.p, match[f"{side}_key"], match["date"].toordinal()
        rank, age, old = match[f"{side}_rank"], match[f"{side}_age"], self.players.get(key)
        if old is None:
            lower = match["level"] in LOWER or match["qualifying"]
            x = SimpleNamespace(key=key, day=None, batch=None, edition=None, born=None, rank=None)
            x.mean = np.array([p.newcomer_lower if lower else p.newcomer_tour, 0, 0, 0])
            x.cov = (
                np.diag([p.ranked_sd if rank else p.newcomer_sd, p.form_sd, p.clay_sd, p.grass_sd])
                ** 2
            )
            x.rust = x.clutch = x.serve = x.excess = x.gap = x.heard = x.played = x.served = 0
            x.band, x.practice, x.links = None, {}, {}
        else:
            x = SimpleNamespace(**vars(old))
            x.mean = x.mean.copy()
        if x.batch == batch:
            return x
        x.mean[0] += self.news[key] - x.heard
        x.heard = self.news[key]
        if x.day != day:
            x.born = x.born or (age and day - 365.25 * age)
            years_old = (day - x.born) / 365.25 if x.born else 23
            youth = ((45 - np.clip(years_old, 15, 45)) / 25) ** 8
            if old is not None:
                self.age(x, day - x.day, years_old, youth)
            if rank and rank != x.rank:
                self.read_rank(x, rank, youth)
            x.day, x.clocks = day, self.dawn
        qualified = match[f"{side}_entry"] == "Q" and not match["qualifying"]
        if qualified and x.edition != match["event_key"]:
            x.mean += [p.qualifier_level * x.cov[0, 0], p.qualifier, 0, 0]
        x.batch, x.edition = batch, match["event_key"]
        return x

    def since(self, x, band):
        return self.dawn[band] - x.clocks[band]

    def age(self, x, days, years_old, youth):
        p, years, missed = self.p, days / 365.25, self.since(x, x.band)
        kept, away = math.exp(-days / p.form_days), missed**2 / (missed**2 + p.rust_matches**2)
        fading = np.diag([1, kept, 1, 1])
        trend = (p.growth * youth - p.decline * (years_old - 25)) * years / (1 + years / 10)
        drift = years * p.drift_sd**2 * (1 + p.youth_drift * youth)
        fresh = p.form_sd**2 * (1 - kept**2) + p.rust_sd**2 * away
        x.mean = fading @ x.mean + [trend + p.rebound * away, 0, 0, 0]
        x.cov = fading @ x.cov @ fading + np.diag([drift, fresh, 0, 0])
        x.rust, x.gap = x.rust + p.rust * away, x.gap * kept
        x.practice = {surface: count * kept for surface, count in x.practice.items()}

    def read_rank(self, x, rank, youth):
        p, depth = self.p, math.log((min(rank, 2047) + 3) / 103)
        skill = -p.rank_slope * depth - p.rank_bend * depth**2
        implied = skill + p.rank_youth * youth
        if x.day is None:
            x.mean[0] = implied
        else:
            passed = self.since(x, 4)
            unseen = max(passed - self.since(x, x.band), 0)
            if x.rank:
                x.mean[0] += p.rank_change * (skill - x.skill) * unseen / (unseen + 5)
            if trust := p.rank_trust * min(passed, 5) + p.rank_trust_unseen * min(unseen, 40):
                gain = x.cov[0] / (x.cov[0, 0] + 1 / trust)
                x.mean, x.cov = (
                    x.mean + gain * (implied - x.mean[0]),
                    x.cov - np.outer(gain, x.cov[0]),
                )
        x.rank, x.skill, x.gap = rank, skill, implied - x.mean[0]
        x.band = min(int(math.log2(rank)), 10)

    def occasion(self, match):
        if match["level"] == "itf":
            return 0
        p, event, a, b = self.p, match["event"], match["winner_key"], match["loser_key"]
        host, record = self.hosts[event][0], self.meetings[a, b] - self.meetings[b, a]
        edge = p.head_to_head * record / math.sqrt(4 + record**2)
        for sign, key, side in ((1, a, "winner"), (-1, b, "loser")):
            edge += sign * p.home * (host is not None and match[f"{side}_nation"] == host)
            edge += sign * p.familiarity * math.log1p(self.visits[event, key])
        return edge

    def gap_and_doubt(self, match, a, b):
        p, surface, h = self.p, match["surface"], loading(match["surface"])
        gap = match["occasion"]
        for sign, x in ((1, a), (-1, b)):
            practice = x.practice.get(surface, 0) if surface else 3
            gap += sign * (h @ x.mean - x.rust + p.serve_edge * x.serve)
            gap += sign * p.practice * practice / (practice + 3)
        return gap, h @ (a.cov + b.cov) @ h

    def forecast(self, match, a, b):
        p, (gap, doubt) = self.p, self.gap_and_doubt(match, a, b)
        gap += p.clutch * (a.clutch - b.clutch) + p.rank_blend * (a.gap - b.gap)
        sharpness = (
            1 + p.consistency * (a.excess + b.excess) - p.serve_damping * (a.serve + b.serve)
        )
        sharpness += p.adaptation * self.excess / (1 + p.adaptation * self.evidence)
        length = {1: 0.82, 3: 1 - 0.18 * self.one_set, 5: p.best_of_five}[match["best_of"]]
        logit = gap * length * max(sharpness, 0.1) / math.sqrt(1 + math.pi / 8 * doubt)
        return 1 / (1 + math.exp(-logit))

    def learn(self, match, a, b):
        p, (gap, doubt) = self.p, self.gap_and_doubt(match, a, b)
        games, lead, serves = match["games"], match["lead"], match["serves"]
        if games:
            margin, noise = p.game_weight * lead, p.game_noise
            if serves is not None:
                margin = p.point_game_weight * lead + p.point_weight * match["points"]
                margin, noise = margin + p.ace_weight * match["aces"], p.point_noise
            slope = (1 + gap**2 / 81) ** -1.5
            spread = slope**2 * doubt + noise**2 * 23 / games
            pull = slope * (margin - gap / math.sqrt(1 + gap**2 / 81)) / spread
            precision = slope**2 / spread
            luck = (2 - 2 * margin / math.sqrt(3 + margin**2)) * (match["outcome"] == "completed")
        else:
            caution = (1 + math.pi / 8 * doubt) ** -0.5
            upset = 1 / (1 + math.exp(gap * caution))
            pull, precision, luck = caution * upset, caution**2 * upset * (1 - upset), 0
        if match["outcome"] == "completed" and match["best_of"] == 3:
            self.one_set += ((match["winner_sets"] == 1) - self.one_set) / 20
        self.excess = 0.997 * self.excess + gap * pull
        self.evidence = 0.997 * self.evidence + gap**2 * precision
        surface, h = match["surface"], loading(match["surface"])
        for sign, x, own, other, theirs in (
            (1, a, a.cov @ h, b, b.cov @ h),
            (-1, b, b.cov @ h, a, a.cov @ h),
        ):
            if match["level"] != "itf":
                for key, shared in x.links.values():
                    self.news[key] += sign * p.hindsight * pull * shared
                kept = 1 - own[:2].sum() * precision
                x.links = {slot: (key, shared * kept) for slot, (key, shared) in x.links.items()}
                x.links[x.played % 16] = other.key, own[:2].sum() * theirs[0] * precision
            x.mean, x.cov = x.mean + sign * own * pull, x.cov - np.outer(own, own) * precision
            x.rust *= p.rust_kept
            x.clutch += (sign * luck - x.clutch) / 250
            x.excess += (gap * pull - x.excess) / 100
            x.practice = {**x.practice, surface: x.practice.get(surface, 0) + 1}
            x.played += 1
            peers = (
                sum(each.played > 0 for each in self.players.values())
                if x.band is None
                else 2**x.band
            )
            self.clock[x.band] += 1 / peers
        if serves is not None:
            usual, count = self.serving[surface]
            usual += (serves - usual) / min(count + 1, 1000)
            self.serving[surface], surprise = (usual, count + 1), serves - usual - a.serve - b.serve
            for x in (a, b):
                x.served += 1
                x.serve += surprise / (min(x.served, 50) + 8)

    def tally(self, match):
        event = match["event"]
        for side in SIDES:
            self.visits[event, match[f"{side}_key"]] += 1
            nation, (host, lead) = match[f"{side}_nation"], self.hosts[event]
            if nation and match[f"{side}_entry"] == "WC":
                agrees = nation == host or not lead
                self.hosts[event] = (nation, min(lead + 1, 8)) if agrees else (host, lead - 1)
        if match["outcome"] == "completed":
            self.meetings[match["winner_key"], match["loser_key"]] += match["lead"] + 0.25


def naive_walk_forward(matches, parameters):
    def shares(*names):
        return [
            pl.sum_horizontal([f"{side}_{name}" for name in names]) / pl.col(f"{side}_serve_points")
            for side in SIDES
        ]

    won, aces = shares("first_won", "second_won"), shares("aces")
    games = pl.col("winner_games") + pl.col("loser_games")
    rows = matches.table.with_columns(
        games=games,
        lead=((pl.col("winner_games") - pl.col("loser_games")) / games).fill_nan(0).fill_null(0),
        serves=won[0] + won[1],
        points=won[0] - won[1],
        aces=aces[0] - aces[1],
    ).to_dicts()
    model, chances, today = Naive(parameters), [], None
    for batch, group in itertools.groupby(rows, lambda match: (match["date"], match["round"])):
        group = [{**match, "occasion": model.occasion(match)} for match in group]
        if batch[0] != today:
            today, model.dawn = batch[0], model.clock.copy()
        keys = [match[f"{side}_key"] for match in group for side in SIDES]
        for match in group:
            pair = [model.entered(match, side, batch) for side in SIDES]
            chances.append(model.forecast(match, *pair))
            if all(keys.count(x.key) == 1 for x in pair):
                model.players.update((x.key, x) for x in pair)
        for match in group:
            pair = [model.entered(match, side, batch) for side in SIDES]
            model.players.update((x.key, x) for x in pair)
            if match["games"] or match["outcome"] in ("completed", "unknown"):
                model.learn(match, *pair)
            pair[1].rust += parameters.retirement * (match["outcome"] in ("retired", "walkover"))
            if match["level"] != "itf":
                model.tally(match)
    return np.array(chances)


def test_real_matches_of_every_level(seasons):
    # Two springs: events recur, and players come back from a long time away.
    matches = seasons("atp", 2017, 2018).filter(pl.col("date").dt.ordinal_day().is_between(92, 103))
    table, parameters = matches.table, TourParameters(adaptation=0.05)
    assert {"retired", "walkover"} <= set(table["outcome"])
    assert {"itf", "challenger", "tour", "team_cup"} <= set(table["level"])
    expected = naive_walk_forward(matches, parameters)
    assert walk_forward(matches, parameters)["p_winner"].to_numpy() == pytest.approx(
        expected, abs=1e-5
    )


def test_a_simulated_tour(demo):
    matches = replace(demo, table=demo.table.head(2500))
    expected = naive_walk_forward(matches, TourParameters())
    assert walk_forward(matches, TourParameters())["p_winner"].to_numpy() == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("parameters", [CLUB, TourParameters()])
def test_a_club_with_several_matches_a_day_pro_sets_and_scores_missing(parameters):
    sheet = simulate_league(players=10, matches=400, days=60).sheet
    kind = pl.int_range(pl.len()) % 5
    sheet = sheet.with_columns(
        score=pl.when(kind > 1).then("score").when(kind > 0).then(pl.lit("8-5"))
    )
    matches = netcord.load(sheet)
    expected = naive_walk_forward(matches, parameters)
    assert walk_forward(matches, parameters)["p_winner"].to_numpy() == pytest.approx(
        expected, abs=1e-5
    )
