from itertools import product
from math import lgamma, log

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

from benchmarks.planted import planted_network
from benchmarks.reference import reference_entries
from netcord import NetcordError, progress
from netcord.methods.agreement import adjusted_rand
from netcord.methods.blockmodel import fit_blockmodel, icl
from netcord.methods.blockmodel.network import Network
from netcord.methods.blockmodel.partition import Partition, numbered_by_size

seeds = st.integers(0, 10_000)
sides = st.sampled_from([0, 1])


def naive_icl(counts, rows, columns):
    def side(labels, degrees):
        blocks = set(labels)
        total = lgamma(len(blocks)) - lgamma(len(labels) + len(blocks))
        for block in blocks:
            n, d = (labels == block).sum(), degrees[labels == block].sum()
            total += lgamma(n + 1) + lgamma(n) - lgamma(n + d) + d * log(n)
        return total

    total = side(rows, counts.sum(axis=1)) + side(columns, counts.sum(axis=0))
    for row_block, column_block in product(set(rows), set(columns)):
        cell = counts[rows == row_block][:, columns == column_block]
        total += lgamma(cell.sum() + 1) - (cell.sum() + 1) * log(counts.mean() * cell.size + 1)
    return total


def random_case(seed):
    """Small counts, often with empty rows, repeated entries and blocks of one."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 10, 2)
    counts = rng.poisson(rng.exponential(rng.choice([0.2, 2]), shape))
    return counts, Partition(Network.of(counts), [rng.integers(4, size=n) for n in shape])


def relabelled(labels, side, changed):
    return [changed if each == side else labels[each] for each in (0, 1)]


def partitions(units):
    for labels in product(range(units), repeat=units):
        if all(label <= max(labels[:i], default=-1) + 1 for i, label in enumerate(labels)):
            yield np.array(labels)


@given(seeds)
def test_icl_is_the_formula(seed):
    counts, partition = random_case(seed)
    assert icl(counts, *partition.labels) == pytest.approx(naive_icl(counts, *partition.labels))


@given(seeds, sides)
def test_a_sweep_makes_the_moves_that_recomputing_would(seed, side):
    counts, partition = random_case(seed)
    labels, units = [each.copy() for each in partition.labels], counts.shape[side]
    affinity = np.random.default_rng(seed).normal(size=(units, partition.blocks(side)))
    expected_gain = 0
    for unit in range(units):
        scores = {}
        for block in set(labels[side]):
            moved = np.where(np.arange(units) == unit, block, labels[side])
            scores[block] = naive_icl(counts, *relabelled(labels, side, moved))
            scores[block] += affinity[unit, block]
        expected_gain += max(scores.values()) - scores[labels[side][unit]]
        labels[side][unit] = max(scores, key=scores.get)
    assert partition.move(side, np.arange(units), affinity) == pytest.approx(expected_gain)
    assert adjusted_rand(partition.labels[side], labels[side]) == 1
    assert partition.icl() == pytest.approx(naive_icl(counts, *labels))


@given(seeds, sides)
def test_merge_gains_are_those_of_recomputing(seed, side):
    counts, partition = random_case(seed)
    labels, blocks = partition.labels, np.arange(partition.blocks(side))
    gains, before = partition.merge_gains(side, blocks), naive_icl(counts, *labels)
    assert np.all(gains.diagonal() == -np.inf)
    for kept, absorbed in np.argwhere(blocks[:, None] != blocks):
        joined = np.where(labels[side] == absorbed, kept, labels[side])
        after = naive_icl(counts, *relabelled(labels, side, joined))
        assert gains[kept, absorbed] == pytest.approx(after - before)
        merged = partition.copy()
        merged.merge(side, kept, absorbed)
        assert merged.icl() == pytest.approx(after)


@pytest.mark.parametrize("seed", range(8))
def test_the_search_finds_the_best_of_all_partitions(seed):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.gamma(0.4, 10, (5, 4)))
    best = max(naive_icl(counts, *labels) for labels in product(partitions(5), partitions(4)))
    assert fit_blockmodel(counts).icl == pytest.approx(best)


def test_the_published_partition_has_greeds_icl(shared):
    folder = shared / "reference" / "paper-2023"
    labels = [
        pl.read_csv(folder / f"published-{side}s.csv").sort(side)["block"]
        for side in ("player", "event")
    ]
    assert icl(reference_entries(folder), *labels) == pytest.approx(-13802.539049, abs=1e-6)


def test_the_best_known_partition_is_found_in_any_order(shared):
    entries = reference_entries(shared / "reference" / "paper-2023")
    found = []
    for seed in range(20):
        rows, columns = map(np.random.default_rng(seed).permutation, entries.shape)
        found.append(fit_blockmodel(entries[rows][:, columns], seed=seed).icl)
    assert np.isclose(found, -13786.910592, rtol=0, atol=1e-5).sum() >= 19


def test_a_large_network_gets_past_greeds_best_quickly(shared):
    entries = reference_entries(shared / "reference" / "network-2023")
    assert fit_blockmodel(entries, rounds=300).icl > -110372.3


@pytest.mark.parametrize("groups", [1, 3, 45])
def test_planted_blocks_and_their_number_are_recovered(groups):
    truth = np.arange(30 * groups) % groups
    entries, columns = planted_network(
        np.random.default_rng(0), truth, 20 * groups, 20, 15 * groups
    )
    blocks = fit_blockmodel(entries, rounds=100)
    assert (blocks.rows.max() + 1, blocks.columns.max() + 1) == (groups, groups)
    assert adjusted_rand(blocks.rows, truth) > 0.98
    assert adjusted_rand(blocks.columns, columns) > 0.98


def test_disconnected_parts_get_their_own_blocks_beside_empty_units():
    entries = linalg.block_diag(np.ones((12, 30)), np.ones((30, 12)), np.zeros((2, 3)))
    blocks = fit_blockmodel(entries)
    assert blocks.rows[:42].tolist() == [1] * 12 + [0] * 30
    assert blocks.columns[:42].tolist() == [0] * 30 + [1] * 12


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (30, 1), (6, 5)])
@pytest.mark.parametrize("count", [0, 1])
def test_a_uniform_matrix_is_one_block(shape, count):
    counts = np.full(shape, count)
    blocks = fit_blockmodel(counts, rounds=30)
    assert not blocks.rows.any()
    assert not blocks.columns.any()
    assert blocks.icl == pytest.approx(naive_icl(counts, blocks.rows, blocks.columns))


def test_the_matrixs_format_does_not_matter_and_it_is_left_alone():
    entries, _ = planted_network(np.random.default_rng(1), np.arange(80) % 4, 40, 10, 5)
    fits = [
        fit_blockmodel(form, seed=5, rounds=10)
        for form in (entries, entries.tocoo(), sparse.csc_matrix(entries), entries.toarray() > 0)
    ]
    assert len({(fit.icl, *fit.rows, *fit.columns) for fit in fits}) == 1
    repeated = sparse.csr_array(([1.0, 1.0, 0.0], [1, 1, 0], [0, 3]), shape=(1, 2))
    assert icl(repeated, [0], [0, 1]) == icl([[0, 2]], [0], [0, 1])
    assert repeated.indices.tolist() == [1, 1, 0]


def test_equal_blocks_are_numbered_as_they_appear():
    assert numbered_by_size(np.array([7, 3, 5, 5, 5, 3, 7])).tolist() == [1, 2, 0, 0, 0, 2, 1]


def test_rounds_are_reported_and_can_be_interrupted():
    class Impatient:
        def track(self, steps, label, total):
            yield next(iter(steps))
            raise KeyboardInterrupt(total)

        def announce(self, message):
            pass

    with progress.listening(Impatient()), pytest.raises(KeyboardInterrupt, match="1000000"):
        fit_blockmodel(np.eye(5), rounds=1_000_000)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([[1, -1]], "none negative"),
        ([[0.5]], "whole numbers"),
        ([[np.nan]], "missing"),
        ([[np.inf]], "whole numbers"),
        ([[1e12]], "limit of 100,000,000"),
        (np.empty((0, 4)), "at least one row"),
        ([1, 0], "at least one row"),
        ([["a"]], "matrix of counts"),
        (None, "matrix of counts"),
    ],
)
def test_unusable_entries_are_refused(entries, cause):
    with pytest.raises(NetcordError, match=cause):
        fit_blockmodel(entries)


def test_unusable_arguments_are_refused():
    with pytest.raises(NetcordError, match="seed"):
        fit_blockmodel(np.eye(2), seed=-1)
    with pytest.raises(NetcordError, match="rounds"):
        fit_blockmodel(np.eye(2), rounds=1.5)
    with pytest.raises(NetcordError, match="one label a row"):
        icl(np.eye(2), [0], [0, 1])
