from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netcord
from netcord import NetcordError
from netcord.forecast.backtest.elo import elo_forecasts
from netcord.forecast.backtest.metrics import calibration_slope
from netcord.forecast.models.base import QUALIFIER
from netcord.forecast.models.choice import model_for, parameters_for, walk_forward
from netcord.forecast.models.tour.parameters import CLUB
from netcord.forecast.protocol import INFORMATIVE, SCORED
from netcord.matches.names import NEWCOMER
from netcord.simulation.league import simulate_league


def forecasts(matches):
    return walk_forward(matches, parameters_for(matches))["p_winner"].to_numpy()


def skills_at(matches, parameters, day=None):
    return model_for(matches, parameters)(matches).skills(parameters, day or matches.span[1])


def with_table(matches, table):
    return replace(matches, table=table)


def swapped(table):
    """The same matches with every result reversed."""
    other = {"winner": "loser", "loser": "winner"}
    names = {name: name.partition("_") for name in table.columns}
    swaps = {
        name: f"{other[side]}_{fact}" for name, (side, _, fact) in names.items() if side in other
    }
    return table.rename(swaps).select(table.columns)


def sheet(*rows):
    return netcord.load(pl.DataFrame(rows, ["date", "winner", "loser", "score"], orient="row"))


@pytest.fixture(scope="module")
def tour(demo):
    return with_table(demo, demo.table.head(6000))


@pytest.fixture(scope="module")
def club():
    return netcord.load(simulate_league(players=12, matches=300, days=50).sheet)


@pytest.fixture(scope="module")
def skills(demo):
    return skills_at(demo, parameters_for(demo))


@pytest.fixture(scope="module", params=["tour", "club", "real"])
def matches(request):
    if request.param == "real":
        season = request.getfixturevalue("seasons")("atp", 2018)
        return season.filter(pl.col("level") != "itf", pl.col("date").dt.month() >= 10)
    return request.getfixturevalue(request.param)


class TestNoLeak:
    @staticmethod
    def split(matches, share):
        """The matches before a batch, the batch, and those after it."""
        table = matches.table
        batch = table.select(pl.struct("date", "round").rle_id()).to_series()
        chosen = batch[int(share * (table.height - 1))]
        return [table.filter(part) for part in (batch < chosen, batch == chosen, batch > chosen)]

    @pytest.mark.parametrize("share", [0, 0.3, 0.7, 0.97])
    def test_reversing_the_same_and_later_results(self, matches, share):
        before, batch, after = self.split(matches, share)
        changed = forecasts(
            with_table(matches, pl.concat([before, swapped(batch), swapped(after)]))
        )
        rows = slice(before.height, before.height + batch.height)
        assert changed[rows] == pytest.approx(1 - forecasts(matches)[rows], abs=1e-12)
        assert (changed[: before.height] == forecasts(matches)[: before.height]).all()

    @pytest.mark.parametrize("share", [0.2, 0.6, 1])
    def test_deleting_the_same_and_later_matches(self, matches, share):
        before, batch, _ = self.split(matches, share)
        expected = forecasts(matches)[before.height :]
        for row in {0, batch.height // 2, batch.height - 1}:
            assert forecasts(with_table(matches, before.vstack(batch[row])))[-1] == expected[row]

    def test_the_order_of_a_batch(self, matches):
        before, batch, _ = self.split(matches, 0.5)
        backwards = forecasts(with_table(matches, before.vstack(batch.reverse())))
        assert (
            backwards[before.height :][::-1] == forecasts(matches)[before.height :][: batch.height]
        ).all()

    def test_what_another_row_of_the_batch_says_of_a_player(self, tour):
        before, batch, _ = self.split(tour, 0.9)
        twin = batch[0].with_columns(winner_rank=pl.lit(1900, pl.Int16))
        alone = forecasts(with_table(tour, before.vstack(batch[0])))[-1]
        both = forecasts(with_table(tour, pl.concat([before, twin, batch[0]])))
        assert both[-1] == alone != both[-2]

    def test_odds_are_no_input(self, tour):
        priced = tour.table.with_columns(winner_odds=pl.lit(1.01, pl.Float32))
        assert (forecasts(with_table(tour, priced)) == forecasts(tour)).all()

    def test_later_files_change_nothing(self, shared):
        files = [shared / "data" / "tml" / f"{year}.csv" for year in (2021, 2022)]
        first, both = (netcord.load(files[:n]) for n in (1, 2))
        assert (forecasts(first) == forecasts(both)[: len(first)]).all()

    def test_undated_matches_go_by_line_not_by_winner(self):
        played = (
            simulate_league(players=8, matches=80).sheet.drop("date").unique(maintain_order=True)
        )
        whole, start = (netcord.load(played.head(rows)) for rows in (80, 40))
        by_line = [forecasts(each)[each.table["line"].arg_sort()] for each in (whole, start)]
        assert by_line[0][0] == 0.5
        assert by_line[0][:40] == pytest.approx(by_line[1], abs=1e-12)


class TestSkills:
    @given(
        st.lists(st.tuples(st.integers(-2, 150), st.integers(-2, 150)), min_size=1),
        st.sampled_from([None, "hard", "clay", "grass", "carpet"]),
        st.sampled_from([3, 5]),
    )
    def test_chances_are_complements_and_reasons_add_up(self, skills, pairs, surface, best_of):
        a, b = np.transpose(pairs)
        chance = skills.win_probability(a, b, surface, best_of)
        assert chance + skills.win_probability(b, a, surface, best_of) == pytest.approx(
            1, abs=1e-12
        )
        logit = skills.reasons(a, b, surface, best_of).sum_horizontal().to_numpy()
        assert 1 / (1 + np.exp(-logit)) == pytest.approx(chance)

    def test_keys_broadcast(self, skills):
        keys = np.arange(-2, 5)
        grid = skills.win_probability(keys[:, None], keys)
        assert grid[3, 5] == skills.win_probability(1, 3)
        assert (np.diag(grid) == 0.5).all()

    @pytest.mark.parametrize(
        ("days", "surface", "best_of"), [(0, "clay", 3), (40, "grass", 5), (400, None, 3)]
    )
    def test_a_next_match_is_forecast_as_walk_forward_would(self, matches, days, surface, best_of):
        before = matches.table.filter(
            pl.col("round").ne_missing("F") | (pl.col("date") < pl.col("date").max())
        )
        day = before["date"].max() + timedelta(days)
        rematch = before.tail(1).with_columns(
            pl.lit(value, before.schema[name]).alias(name)
            for name, value in {
                **{"date": day, "round": "F", "surface": surface, "best_of": best_of},
                **{"event": "Elsewhere", "winner_entry": None, "loser_entry": None},
            }.items()
        )
        known = skills_at(with_table(matches, before), parameters_for(matches), day)
        chance = known.win_probability(
            rematch["winner_key"], rematch["loser_key"], surface, best_of
        )
        assert chance[0] == pytest.approx(
            forecasts(with_table(matches, before.vstack(rematch)))[-1], abs=1e-12
        )

    def test_as_of_is_the_data_cut_at_that_day(self, matches):
        day, parameters = (
            matches.table["date"][len(matches) // 2] + timedelta(3),
            parameters_for(matches),
        )
        whole = netcord.forecaster(matches, as_of=day, parameters=parameters).skills
        cut = skills_at(matches.up_to(day), parameters)
        assert whole.ratings("clay").equals(cut.ratings("clay"))
        assert whole.history().equals(cut.history())
        assert whole.reasons(np.arange(-2, 9), 3).equals(cut.reasons(np.arange(-2, 9), 3))

    def test_history_ends_at_the_rating(self, skills):
        today = skills.ratings("hard").filter(pl.col("last_played") == skills.as_of)
        last = skills.history("hard").group_by("key").agg(pl.col("rating", "sd").last(), pl.len())
        both = today.join(last, on="key")
        assert both["matches"].equals(both["len"])
        assert both["sd"].to_numpy() == pytest.approx(both["sd_right"].to_numpy())
        # Since then, opponents' results have moved it a little.
        assert (both["rating"] - both["rating_right"]).abs().max() < 15

    def test_a_qualifier_is_weaker_than_most_of_a_draw(self, skills, demo):
        entrants = demo.table.filter(SCORED).tail(500)["winner_key"]
        assert 0.15 < skills.win_probability(QUALIFIER, entrants).mean() < 0.4
        assert skills.win_probability(QUALIFIER, NEWCOMER) > 0.5

    def test_five_sets_favour_the_favourite(self, skills):
        order = skills.ratings().sort("rating")["key"]
        three, five = (
            skills.win_probability(order[-1], order[-60], match_format=n) for n in (3, 5)
        )
        assert 0.5 < three < five

    def test_an_absence_costs_but_a_shutdown_does_not(self, demo):
        key, parameters = demo.table.filter(SCORED)["winner_key"][-1], parameters_for(demo)
        last = demo.table["date"].max()
        earlier = pl.col("date") <= last - timedelta(weeks=30)
        others = (pl.col("winner_key") != key) & (pl.col("loser_key") != key)
        absent, shut = (
            skills_at(demo.filter(kept), parameters, last) for kept in (earlier | others, earlier)
        )
        assert absent.reasons(key, NEWCOMER)["layoff"][0] < -0.3
        assert shut.reasons(key, NEWCOMER)["layoff"][0] > -0.15

    def test_bad_arguments(self, skills, club):
        with pytest.raises(NetcordError, match="not a surface"):
            skills.ratings("ice")
        with pytest.raises(NetcordError, match="best of 1, 3 or 5"):
            skills.win_probability(0, 1, match_format=4)
        with pytest.raises(NetcordError, match="key must be"):
            skills.win_probability(-3, 10**6)
        with pytest.raises(NetcordError, match="No matches up to 1990-01-01"):
            netcord.forecaster(club, as_of=date(1990, 1, 1))
        with pytest.raises(NetcordError, match="no dates"):
            netcord.forecaster(
                netcord.load(simulate_league().sheet.drop("date")), as_of="2025-01-01"
            )

    def test_no_matches(self, club):
        empty = club.filter(pl.lit(False))
        assert len(forecasts(empty)) == 0
        assert skills_at(empty, CLUB, date(2025, 1, 1)).win_probability(0, QUALIFIER) == 0.5


def pro_set_league(seed, players=24, weeks=60, spread=0.7):
    """One set to eight games, on Saturdays, between members whose skills drift."""
    rng, rows = np.random.default_rng(seed), []
    skill = rng.normal(0, spread, players)
    for week in range(weeks):
        skill += rng.normal(0, 0.015, players)
        for pair in rng.permutation(players)[:12].reshape(-1, 2):
            games = [0, 0]
            while max(games) < 8 or (max(games) == 8 and min(games) >= 7):
                games[int(rng.logistic() > skill[pair[0]] - skill[pair[1]])] += 1
            winner, loser = pair if games[0] > games[1] else pair[::-1]
            day = date(2025, 1, 4) + timedelta(weeks=week)
            rows.append((day, f"Member {winner}", f"Member {loser}", f"{max(games)}-{min(games)}"))
    return sheet(*rows)


class TestClubs:
    @pytest.mark.parametrize("spread", [0.2, 0.45, 0.9])
    @pytest.mark.parametrize("scores", [True, False])
    def test_calibrated_whatever_the_spread(self, spread, scores):
        sheets = (
            simulate_league(players=30, matches=900, seed=seed, spread=spread).sheet
            for seed in range(6)
        )
        leagues = (
            netcord.load(each if scores else each.with_columns(score=None)) for each in sheets
        )
        chances = np.concatenate([forecasts(league) for league in leagues])
        assert calibration_slope(chances) == pytest.approx(1, abs=0.12 if scores else 0.25)

    def test_calibrated_on_weekly_pro_sets(self):
        chances = np.concatenate([forecasts(pro_set_league(seed)) for seed in range(10)])
        assert calibration_slope(chances) == pytest.approx(1, abs=0.12)

    def test_ratings_recover_the_skills(self):
        league = simulate_league()
        matches = netcord.load(league.sheet)
        ratings = skills_at(matches, CLUB).ratings().join(matches.players, on="key")
        both = ratings.join(league.players, on="player")
        assert both.select(pl.corr("rating", "skill")).item() > 0.95
        assert ratings["rating"].mean() == pytest.approx(1500, abs=30)

    def test_a_newcomer_has_a_wide_interval(self):
        played = simulate_league().sheet
        debut = played.tail(1).with_columns(winner=pl.lit("Ada Newly"))
        matches = netcord.load(played.head(-1).vstack(debut))
        ratings = skills_at(matches, CLUB).ratings().sort("matches")
        assert ratings["matches"][0] == 1
        assert ratings["sd"][0] > 2 * ratings["sd"].median()

    def test_two_players_for_ever(self):
        league = simulate_league(players=2, matches=3000, days=9000, spread=0.2, seed=3)
        matches = netcord.load(league.sheet)
        share = (matches.table["winner_key"] == 0).mean()
        chances = np.where(
            matches.table["winner_key"] == 0, forecasts(matches), 1 - forecasts(matches)
        )
        assert chances[50:].mean() == pytest.approx(share, abs=0.04)
        assert chances[50:].std() < 0.1

    def test_a_walkover_says_nothing_and_a_rout_more_than_a_close_win(self):
        def after(score):
            matches = sheet(
                ("2026-04-01", "Ann", "Bea", score), ("2026-04-08", "Ann", "Bea", "6-1 6-1")
            )
            return forecasts(matches)[1]

        assert 0.5 == after("w/o") < after("7-6 7-6") < after("6-3 6-3") < after("6-0 6-0") < 1


class TestRealSeasons:
    @pytest.mark.parametrize(("name", "target"), [("atp", 0.5880), ("wta", 0.5990)])
    def test_2019_to_2023(self, request, name, target):
        matches = request.getfixturevalue(name)
        scored = matches.table.select(SCORED & (pl.col("season") >= 2019)).to_series().to_numpy()
        chances = forecasts(matches)[scored]
        assert -np.log(chances).mean() <= target
        assert len(chances) == {"atp": 11_401, "wta": 10_546}[name]
        if name == "atp":
            assert calibration_slope(chances) == pytest.approx(1, abs=0.05)

    def test_three_seasons_of_tour_files_beat_elo(self, shared):
        matches = netcord.load(shared / "data" / "tml")
        scored = matches.table.select(SCORED & (pl.col("season") == 2023)).to_series().to_numpy()
        own, elo = (-np.log(of(matches)[scored]).mean() for of in (forecasts, elo_forecasts))
        assert own < elo - 0.02

    def test_number_100_is_rated_1500_in_every_era(self, atp):
        history = skills_at(atp, parameters_for(atp)).history()
        played = atp.table.filter(INFORMATIVE).select("winner_rank", "loser_rank")
        near = history.filter(pl.Series(played.to_numpy().ravel()).is_between(85, 115))
        means = near.group_by(pl.col("date").dt.year() // 5).agg(pl.col("rating").mean())
        # Those in form play more matches, so the mean over matches is a little higher.
        assert means["rating"].to_numpy() == pytest.approx(1525, abs=30)
