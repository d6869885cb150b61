from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np
import pytest

import netcord
from netcord import NetcordError
from netcord.organise import social_schedule


def evening(result):
    return [[pair.split(" / ") for pair in row] for row in result.table["pair_a", "pair_b"].rows()]


def cost(matches, chance):
    partners = Counter(frozenset(pair) for match in matches for pair in match)
    opponents = Counter(frozenset(two) for match in matches for two in product(*match))
    return sum((chance(*match) - 0.5) ** 2 for match in matches) + sum(
        weight * times * (times - 1) / 2
        for weight, met in ((10, partners), (0.01, opponents))
        for times in met.values()
    )


@pytest.mark.parametrize("rounds", [1, 2])
def test_eight_players_get_what_an_exhaustive_search_finds(club, members, rounds):
    names = members[:24:3]
    pairs = list(map(frozenset, combinations(names, 2)))
    fixtures = [(a, b) for a, b in permutations(pairs, 2) if not a & b]
    typed = [(" / ".join(a), " / ".join(b)) for a, b in fixtures]
    chances = dict(zip(fixtures, netcord.predict_fixtures(club, typed).table["p_a"], strict=True))
    single = [match for match in combinations(pairs, 2) if match in chances]
    every = [(m, n) for m, n in combinations(single, 2) if len(frozenset().union(*m, *n)) == 8]
    assert len(every) == 315

    def chance(a, b):
        return chances[frozenset(a), frozenset(b)]

    best = min(cost(sum(each, ()), chance) for each in combinations_with_replacement(every, rounds))
    found = netcord.pairings(club, names, courts=2, rounds=rounds)
    assert cost(evening(found), chance) == pytest.approx(best)
    assert found.table["p_a"].to_list() == pytest.approx([chance(*m) for m in evening(found)])


@pytest.mark.parametrize("seed", range(3))
def test_annealing_comes_close_to_the_best_of_all(seed):
    strength, nobody = np.random.default_rng(seed).normal(0, 0.7, 8), np.zeros(8, bool)

    def chance(a, b):
        return 1 / (1 + np.exp(strength[b].sum(-1) - strength[a].sum(-1)))

    options = social_schedule.rounds_of_eight().reshape(-1, 2, 2, 2)
    exact = social_schedule.best_of_eight(chance(options[:, :, 0], options[:, :, 1]), nobody, 3)
    found = social_schedule.anneal(strength, nobody, 2, 3, seed)
    best, near = (cost(seats.reshape(-1, 2, 2), chance) for seats in (exact, found))
    assert best - 1e-12 <= near <= best + 0.02


@pytest.mark.parametrize(
    ("players", "courts", "rounds"), [(40, 10, 5), (40, 8, 5), (13, 3, 6), (8, 1, 4)]
)
def test_no_partner_repeats_and_rests_are_shared(club, members, players, courts, rounds):
    names = [*members, *(f"Guest {n} (new)" for n in range(20))][:players]
    found = netcord.pairings(club, names, courts=courts, rounds=rounds)
    pairs = [frozenset(pair) for match in evening(found) for pair in match]
    assert len(set(pairs)) == len(pairs) == 2 * courts * rounds
    played = Counter(name for pair in pairs for name in pair)
    assert np.ptp([played[name] for name in names]) <= 1
    assert found.players["court"].count() == 4 * courts * rounds
    assert found.table.equals(
        netcord.pairings(club, names[::-1], courts=courts, rounds=rounds).table
    )


def test_mixed_pairs(club, members):
    women, men = members[:7], members[7:13]
    marked = [f"{name} (f)" for name in women] + [f"{name} (m)" for name in men]
    found = netcord.pairings(club, marked, rounds=4, mixed=True)
    assert all((a in women) != (b in women) for match in evening(found) for a, b in match)
    with pytest.raises(NetcordError, match="everyone's sex"):
        netcord.pairings(club, members, mixed=True)


def test_a_club_without_doubles_is_paired_from_its_singles(sheet):
    results = [f"{a},{b},6-1 6-1" for a, b in combinations(["Ann", "Bea", "Cat", "Dot"], 2)]
    found = netcord.pairings(
        sheet("winner,loser,score", *results), ["Ann", "Bea", "Cat", "Dot"], rounds=1
    )
    assert sorted(evening(found)[0]) == [["Ann", "Dot"], ["Bea", "Cat"]]


def test_mixed_left_as_none_is_not_mixed(club):
    present = club.players["player"][:8]
    plain, unset = (netcord.pairings(club, present, mixed=each).table for each in (False, None))
    assert unset.equals(plain)
