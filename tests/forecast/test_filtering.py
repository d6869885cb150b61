"""The compiled filter against the model as docs/methods/forecast.md states it."""

import itertools
import math
from collections import Counter, defaultdict
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

import netcord
from netcord.forecast.models.choice import walk_forward
from netcord.forecast.models.tour.parameters import TourParameters
from netcord.simulation.league import simulate_league

SIDES = ("winner", "loser")
LOADS = {"hard": (-1 / 3, 0), "clay": (2 / 3, 0), "grass": (-2 / 3, 1), "carpet": (-2 / 3, 1 / 3)}
LOWER = ("challenger", "itf_major", "itf", "team_cup", "team_cup_lower")


def tier(match):
    level = 2 if match["level"] == "itf" else match["level"] in LOWER
    return min(level + match["qualifying"], 2)


def loading(surface):
    return np.array([1, 1, *LOADS.get(surface, (0, 0))])


class Naive:
    def __init__(self, p):
        self.p, self.players = p, {}
        self.played, self.before_day = defaultdict(float), defaultdict(float)
        self.revisions, self.visits, self.meetings = (defaultdict(float) for _ in range(3))
        self.votes, self.serving = defaultdict(Counter), defaultdict(lambda: (0, 0))
        self.days, self.prior = (
            defaultdict(list),
            np.diag([p.calibration_sd, 0.7 * p.calibration_sd]) ** 2,
        )
        self.calibrations = defaultdict(lambda: (np.zeros(2), self.prior))

    def entered(self, match, side):
        """A copy of a player's state, ready for this match."""
        p, key, day = self.p, match[f"{side}_key"], match["date"].toordinal()
        rank, age, old = match[f"{side}_rank"], match[f"{side}_age"], self.players.get(key)
        if old is None:
            lower = tier(match) > 0
            x = SimpleNamespace(key=key, day=None, edition=None, born=None, rank=None)
            x.mean = np.array([p.newcomer_lower if lower else self.rank_level(500), 0, 0, 0])
            x.cov = (
                np.diag([p.ranked_sd if rank else p.newcomer_sd, p.form_sd, p.clay_sd, p.grass_sd])
                ** 2
            )
            x.rust = x.clutch = x.serve = x.consistency = x.gap = x.revised = x.played = (
                x.served
            ) = 0
            x.band, x.practice, x.links = None, {}, {}
        else:
            x = SimpleNamespace(**vars(old))
            x.mean = x.mean.copy()
        x.mean[0] += self.revisions[key] - x.revised
        x.revised = self.revisions[key]
        if x.day != day:
            x.born = x.born or (age and day - 365.25 * age)
            years_old = (day - x.born) / 365.25 if x.born else 23
            youth = ((45 - np.clip(years_old, 15, 45)) / 25) ** 8
            if old is not None:
                self.age(x, day - x.day, years_old, youth)
            if rank and rank != x.rank:
                self.read_rank(x, rank, youth)
            x.day, x.peers = day, self.before_day
        qualified = match[f"{side}_entry"] == "Q" and not match["qualifying"]
        if qualified and x.edition != match["event_key"]:
            x.rust *= p.rust_kept**3
            x.mean += [p.qualifier_level * x.cov[0, 0], p.qualifier, 0, 0]
        x.edition = match["event_key"]
        return x

    def since(self, x, band):
        return self.before_day[band] - x.peers[band]

    def age(self, x, days, years_old, youth):
        p, years, missed = self.p, days / 365.25, self.since(x, x.band)
        kept, away = math.exp(-days / p.form_days), missed**2 / (missed**2 + p.rust_matches**2)
        fading = np.diag([1, kept, 1, 1])
        trend = (p.growth * youth - p.decline * (years_old - 25)) * years / (1 + years / 10)
        drift = years * p.drift_sd**2 * (1 + p.youth_drift * youth)
        fresh = p.form_sd**2 * (1 - kept**2) + p.rust_sd**2 * away
        x.mean = fading @ x.mean + [trend + p.rebound * away, 0, 0, 0]
        x.cov = fading @ x.cov @ fading + np.diag([drift, fresh, *[years * p.surface_drift] * 2])
        share = p.rust_lower if (x.rank or 128) >= 128 else 1
        x.rust, x.gap = x.rust + p.rust * away * share, x.gap * kept
        x.practice = {surface: count * kept for surface, count in x.practice.items()}

    def rank_level(self, rank):
        depth = math.log((min(rank, 2047) + 3) / 103)
        return -self.p.rank_slope * depth - self.p.rank_bend * depth**2

    def read_rank(self, x, rank, youth):
        p, skill = self.p, self.rank_level(rank)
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
        hosts = [
            n for n, votes in self.votes[event].items() if votes == max(self.votes[event].values())
        ]
        host, record = (
            hosts[0] if len(hosts) == 1 else None,
            self.meetings[a, b] - self.meetings[b, a],
        )
        edge = p.head_to_head * record / math.sqrt(4 + record**2)
        for sign, key, side in ((1, a, "winner"), (-1, b, "loser")):
            edge += sign * p.home * (host is not None and match[f"{side}_nation"] == host)
            edge += sign * p.familiarity * math.log1p(self.visits[event, key])
        return edge

    def gap_and_variance(self, match, a, b):
        p, surface, h = self.p, match["surface"], loading(match["surface"])
        gap = match["occasion"]
        for sign, x in ((1, a), (-1, b)):
            practice = x.practice.get(surface, 0) if surface else 3
            gap += sign * (h @ x.mean - x.rust + p.serve_edge * x.serve)
            gap += sign * p.practice * practice / (practice + 3)
        return gap, h @ (a.cov + b.cov) @ h

    def forecast(self, match, a, b):
        """The winner's chance; `match` keeps the raw logit's terms for calibration."""
        p, (gap, variance) = self.p, self.gap_and_variance(match, a, b)
        gap += p.clutch * (a.clutch - b.clutch) + p.rank_blend * (a.gap - b.gap)
        gap -= p.wear * math.log((1 + a.played) / (1 + b.played))
        slope = 1 + sum(p.consistency * x.consistency - p.serve_damping * x.serve for x in (a, b))
        length = {1: 0.82, 3: 1, 5: p.best_of_five}[match["best_of"]]
        raw = gap * length * max(slope, 0.1) / math.sqrt(1 + math.pi / 8 * variance)
        ago = [match["date"].toordinal() - np.array(self.days[x.key]) for x in (a, b)]
        terms = np.array([1, sum(math.log((1 + np.exp(-d / 365).sum()) / 42) for d in ago)])
        factor = max(1 + terms @ self.calibrations[tier(match)][0], 0.1)
        match["terms"], match["chance"] = raw * terms, 1 / (1 + math.exp(-raw * factor))
        return match["chance"]

    def calibrate(self, group):
        for level, (mean, cov) in list(self.calibrations.items()):
            own = [
                m for m in group if tier(m) == level and m["outcome"] in ("completed", "unknown")
            ]
            x, p = (
                np.reshape([m["terms"] for m in own], (-1, 2)),
                np.array([m["chance"] for m in own]),
            )
            cov = np.linalg.inv(np.linalg.inv(cov) + (x.T * p * (1 - p)) @ x)
            kept = math.exp(-len(own) / 30_000)
            mean = kept * (mean + cov @ x.T @ (1 - p))
            self.calibrations[level] = mean, kept**2 * cov + (1 - kept**2) * self.prior

    def weigh(self, match, a, b):
        """What a match says of each of its players, from their states before the batch."""
        p, (gap, variance) = self.p, self.gap_and_variance(match, a, b)
        if games := match["games"]:
            margin, noise = p.game_weight * match["lead"], p.game_noise
            if match["serves"] is not None:
                margin = p.point_weight * match["points"] + p.ace_weight * match["aces"]
                noise = p.point_noise
            slope = (1 + gap**2 / 81) ** -1.5
            spread = slope**2 * variance + noise**2 * 23 / games
            gradient = slope * (margin - gap / math.sqrt(1 + gap**2 / 81)) / spread
            precision = slope**2 / spread
            luck = (2 - 2 * margin / math.sqrt(3 + margin**2)) * (match["outcome"] == "completed")
        else:
            shrink = (1 + math.pi / 8 * variance) ** -0.5
            upset = 1 / (1 + math.exp(gap * shrink))
            gradient, precision, luck = shrink * upset, shrink**2 * upset * (1 - upset), 0
        h = loading(match["surface"])
        return [
            SimpleNamespace(
                **{"match": match, "h": h, "other": other.key, "theirs": (other.cov @ h)[0]},
                **{"gradient": sign * gradient, "precision": precision, "luck": sign * luck},
                seen=h @ x.mean + sign * gradient / precision,
                noise=1 / precision - h @ x.cov @ h,
                excess=gap * gradient,
                serve_terms=a.serve + b.serve,
            )
            for sign, x, other in ((1, a, b), (-1, b, a))
        ]

    def learn(self, x, results, repeated, players):
        """Take in all of a player's results of one batch at once."""
        p, first, n = self.p, results[0], len(results)
        if not repeated and first.match["level"] != "itf":
            for key, shared in x.links.values():
                self.revisions[key] += p.hindsight * first.gradient * shared
            learnt = (x.cov @ first.h)[:2].sum() * first.precision
            x.links = {at: (key, shared * (1 - learnt)) for at, (key, shared) in x.links.items()}
            x.links[x.played % 16] = first.other, learnt * first.theirs
        h, seen = np.array([r.h for r in results]), np.array([r.seen for r in results])
        gain = x.cov @ h.T @ np.linalg.inv(h @ x.cov @ h.T + np.diag([r.noise for r in results]))
        x.mean, x.cov = x.mean + gain @ (seen - h @ x.mean), x.cov - gain @ h @ x.cov
        x.rust, x.played = x.rust * p.rust_kept**n, x.played + n
        x.clutch = x.clutch * (249 / 250) ** n + sum(r.luck for r in results) / 250
        x.consistency = x.consistency * 0.99**n + sum(r.excess for r in results) / 100
        x.practice = dict(Counter(x.practice) + Counter(r.match["surface"] for r in results))
        self.played[x.band] += n / (players if x.band is None else 2**x.band)
        served = [r for r in results if r.match["serves"] is not None]
        x.served += len(served)
        for r in served:
            surprise = r.match["serves"] - self.serving[r.match["surface"]][0] - r.serve_terms
            x.serve += surprise / (min(x.served, 50) + 8)

    def average_serves(self, played):
        for surface in {match["surface"] for match in played}:
            sums = [
                m["serves"] for m in played if m["surface"] == surface and m["serves"] is not None
            ]
            usual, count = self.serving[surface]
            count = min(count + len(sums), 1000)
            self.serving[surface] = usual + sum(each - usual for each in sums) / (count or 1), count

    def tally(self, match):
        event, day = match["event"], match["date"].toordinal()
        for side in SIDES:
            self.days[match[f"{side}_key"]].append(day)
        if match["level"] == "itf":
            return
        for side in SIDES:
            self.visits[event, match[f"{side}_key"]] += 1
            if match[f"{side}_nation"] and match[f"{side}_entry"] == "WC":
                self.votes[event][match[f"{side}_nation"]] += 2 ** ((day - 737_000) / 365)
        if match["outcome"] == "completed":
            self.meetings[match["winner_key"], match["loser_key"]] += match["lead"] + 0.25

    def take_batch(self, group):
        chances, entries, results, played = [], defaultdict(list), defaultdict(list), []
        for match in group:
            pair = [self.entered(match, side) for side in SIDES]
            chances.append(self.forecast(match, *pair))
            for side, x in zip(SIDES, pair, strict=True):
                qualified = match[f"{side}_entry"] == "Q" and not match["qualifying"]
                facts = match[f"{side}_rank"] or 0, match[f"{side}_age"] or 0, qualified
                entries[x.key].append(((*facts, tier(match), match["event_key"]), x))
            if match["games"] or match["outcome"] in ("completed", "unknown"):
                played.append(match)
                for x, result in zip(pair, self.weigh(match, *pair), strict=True):
                    results[x.key].append(result)
        for key, versions in entries.items():
            self.players[key] = max(versions, key=lambda each: each[0])[1]
        self.calibrate(group)
        self.average_serves(played)
        players = sum(x.played > 0 or key in results for key, x in self.players.items())
        for key, own in results.items():
            self.learn(self.players[key], own, len(entries[key]) > 1, players)
        for match in group:
            withdrew = match["outcome"] in ("retired", "walkover")
            self.players[match["loser_key"]].rust += self.p.retirement * withdrew
            self.tally(match)
        return chances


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
            today, model.before_day = batch[0], model.played.copy()
        chances += model.take_batch(group)
    return np.array(chances)


def test_real_matches_of_every_level(seasons):
    # Two springs: events recur, and players come back from a long time away.
    matches = seasons("atp", 2017, 2018).filter(pl.col("date").dt.ordinal_day().is_between(92, 103))
    table, parameters = matches.table, TourParameters(wear=0.05)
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


def test_a_club_with_several_matches_a_day_pro_sets_and_scores_missing():
    sheet = simulate_league(players=10, matches=400, days=60).sheet
    kind = pl.int_range(pl.len()) % 5
    sheet = sheet.with_columns(
        score=pl.when(kind > 1).then("score").when(kind > 0).then(pl.lit("8-5"))
    )
    matches, parameters = netcord.load(sheet), TourParameters()
    expected = naive_walk_forward(matches, parameters)
    assert walk_forward(matches, parameters)["p_winner"].to_numpy() == pytest.approx(
        expected, abs=1e-5
    )
