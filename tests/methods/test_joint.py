from dataclasses import replace
from math import log

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.planted import Design
from benchmarks.reference import reference_entries
from benchmarks.suites.joint import CASES, agreement
from netcord import NetcordError
from netcord.methods.agreement import adjusted_rand
from netcord.methods.blockmodel import fit_blockmodel, icl
from netcord.methods.blockmodel.network import Network
from netcord.methods.blockmodel.partition import Partition
from netcord.methods.features import Features
from netcord.methods.joint import fit_joint
from netcord.methods.joint.categorical import CategoricalEvidence
from netcord.methods.joint.evidence import Evidence
from netcord.methods.joint.gaussian import PRIOR_UNITS, GaussianEvidence
from netcord.methods.joint.sharing import attribute_score, network_saving

seeds = st.integers(0, 10_000)
TOUR = Design()


def features(numeric=(), categorical=()):
    """From lists of columns."""
    units = len([*numeric, *categorical][0])
    return Features(
        np.reshape(numeric, (len(numeric), units)).T.astype(float),
        np.reshape(categorical, (len(categorical), units)).T.astype(int),
    )


def two_informative_attributes(seed):
    """Three groups at the corners of a triangle, so that both attributes are needed."""
    labels = np.arange(60) % 3
    corners = 6 * np.array([[1, 0], [-0.5, 0.87], [-0.5, -0.87]])
    return labels, corners[labels] + np.random.default_rng(seed).normal(size=(60, 2))


@given(seeds)
def test_the_numeric_score_is_a_ratio_of_matrix_t_densities(seed):
    labels, numeric = two_informative_attributes(seed)
    evidence = GaussianEvidence(numeric)
    values = evidence.values
    scale = evidence.scatter - values.T @ values

    def log_marginal(row_covariance):
        row_covariance = row_covariance + 1e6  # A nearly flat prior on the overall mean.
        scatter = scale + values.T @ np.linalg.solve(row_covariance, values)
        spread = np.linalg.slogdet(row_covariance).logabsdet
        return -spread - (60 - 1 + 2) / 2 * np.linalg.slogdet(scatter).logabsdet

    together = (labels[:, None] == labels) / PRIOR_UNITS
    expected = log_marginal(np.eye(60) + together) - log_marginal(np.eye(60))
    assert evidence.assess(labels, 3)[0] == pytest.approx(expected, abs=1e-3)


@given(seeds)
def test_numeric_affinities_are_predictive_densities_without_the_unit(seed):
    labels, numeric = two_informative_attributes(seed)
    evidence = GaussianEvidence(numeric)
    values, affinity = evidence.values, evidence.assess(labels, 3)[1]
    sums = np.array([values[labels == block].sum(axis=0) for block in range(3)])
    covariance = (evidence.scatter - sums.T @ sums / (20 + PRIOR_UNITS)) / 60
    expected = []
    for block in range(3):
        others = values[1:][labels[1:] == block]
        weight = len(others) + PRIOR_UNITS
        predictive = stats.multivariate_normal(
            others.sum(0) / weight, covariance * (1 + 1 / weight)
        )
        expected.append(predictive.logpdf(values[0]))
    assert np.diff(affinity[0]) == pytest.approx(np.diff(expected))


@given(seeds)
def test_the_categorical_score_and_affinities_follow_from_drawing_units_in_turn(seed):
    def log_marginal(codes, labels):
        total, seen = 0, []
        for code, label in zip(codes, labels, strict=True):
            if code >= 0:
                peers = [level for level, block in seen if block == label]
                total += log((peers.count(code) + 1) / (len(peers) + 3))
                seen.append((code, label))
        return total

    rng = np.random.default_rng(seed)
    labels = np.arange(60) % 3
    codes = np.where(rng.random(60) < 0.8, 10 * labels, rng.choice([-1, 0, 10, 20], 60))
    score, affinity = CategoricalEvidence(codes[:, None], np.empty((60, 0))).assess(labels, 3)
    assert score == pytest.approx(log_marginal(codes, labels) - log_marginal(codes, 0 * labels))
    moved = [log_marginal(codes, [block, *labels[1:]]) for block in range(3)]
    assert np.diff(affinity[0]) == pytest.approx(np.diff(moved))


def test_shared_profiles_score_as_the_coarser_partition_less_the_ways_to_share():
    entries, attributes, truth = replace(TOUR, separation=8).draw(0)
    style, schedule, columns = truth // 2, truth % 2, np.arange(64) % 2
    evidence = Evidence(attributes, 136, "row")
    assert attribute_score(evidence, truth) == pytest.approx(evidence.assess(style).score - log(7))

    def label_prior(labels):
        counts = np.bincount(labels)
        ways = stats.multinomial.logpmf(counts, 136, np.full(len(counts), 1 / len(counts)))
        ways += 136 * log(len(counts))
        return stats.dirichlet_multinomial.logpmf(counts, np.ones(len(counts)), 136) - ways

    shared = icl(entries, schedule, columns) - label_prior(schedule) + label_prior(truth) - log(7)
    partition = Partition(Network.of(entries), [truth, columns])
    assert partition.icl() + network_saving(partition, [0]) == pytest.approx(shared)


def test_units_of_measure_copies_and_constants_change_nothing():
    _, attributes, truth = TOUR.draw(0)
    columns = list(attributes.numeric.T)
    padded = [3 - 100 * columns[0], *columns, *columns, np.full(136, 0.1), np.full(136, np.nan)]
    plain, repeated = (Evidence(features(each), 136, "row") for each in (columns, padded))
    assert repeated.assess(truth).score == pytest.approx(plain.assess(truth).score)
    assert plain.assess(truth).score > 100


def attributes_without_groups():
    rng = np.random.default_rng(0)
    normal, level = rng.normal(size=136), rng.integers(3, size=136)
    unrelated = rng.normal(size=(3, 136))
    return {
        "correlated": features(normal + rng.normal(0, 0.3, (15, 136))),
        "more attributes than units": features(rng.normal(size=(150, 136))),
        "few values": features([level > 0, level == 2, rng.integers(2, size=136)]),
        "mostly missing": features(np.where(rng.random((3, 136)) < 0.7, np.nan, unrelated)),
        "recoded categories": features(categorical=[level, 2 - level, level > 0, level]),
        "a category cut from a number": features([normal], [normal > 0]),
        "an identifier": features(categorical=[np.arange(136)]),
    }


@pytest.mark.parametrize("kind", attributes_without_groups())
def test_attributes_without_groups_make_no_clusters(kind):
    entries, _, truth = TOUR.draw(0)
    assert (
        adjusted_rand(fit_joint(entries, attributes_without_groups()[kind], None).rows, truth % 2)
        > 0.95
    )


@pytest.mark.parametrize("case", CASES)
def test_it_beats_or_keeps_up_with_both_of_the_papers_models(case):
    attributes, network, least_lead = CASES[case]
    scores = [agreement(TOUR, attributes, network, seed) for seed in range(2)]
    joint, *others = np.mean(scores, axis=0)
    assert joint > 0.9
    assert joint - max(others) >= least_lead


def test_column_attributes_work_as_row_attributes_do():
    entries, attributes, truth = replace(TOUR, categorical=4, missing=0.1).draw(1)
    assert adjusted_rand(fit_joint(entries.T, None, attributes).columns, truth) > 0.9


def test_categories_alone_can_show_groups():
    entries, attributes, truth = replace(TOUR, categorical=8).draw(1)
    categories = features(categorical=attributes.categorical.T)
    assert adjusted_rand(fit_joint(entries, categories, None).rows, truth) > 0.9


def test_units_without_attributes_go_by_the_network():
    entries, attributes, truth = replace(TOUR, separation=8).draw(2)
    attributes.numeric[:20] = np.nan
    rows = fit_joint(entries, attributes, None).rows
    assert adjusted_rand(rows[20:], truth[20:]) > 0.95
    assert not set(rows[truth % 2 == 0]) & set(rows[truth % 2 == 1])


def test_without_usable_attributes_it_is_the_blockmodel():
    entries, _, _ = TOUR.draw(0)
    useless = features([np.ones(136), np.full(136, np.nan)], [np.full(136, -1), np.ones(136)])
    joint, blocks = fit_joint(entries, useless, None, seed=4), fit_blockmodel(entries, seed=4)
    assert joint.rows.tolist() == blocks.rows.tolist()
    assert joint.objective == joint.icl == blocks.icl


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (2, 2), (4, 3)])
def test_tiny_inputs_score_at_least_the_blockmodel(shape):
    rng = np.random.default_rng(0)
    sides = [features(rng.normal(size=(5, n)), rng.integers(-1, 3, (2, n))) for n in shape]
    entries = rng.integers(2, size=shape)
    assert fit_joint(entries, *sides).objective >= fit_blockmodel(entries).icl


def test_the_2023_tour_has_its_clay_court_players_and_swings(shared):
    folder = shared / "reference" / "paper-2023"
    tables = [pl.read_csv(folder / f"{side}s.csv").sort(side) for side in ("player", "event")]
    sides = [
        features(
            table.select(pl.selectors.numeric()).to_numpy().T,
            [column.rank("dense") for column in table[:, 1:].select(pl.selectors.string())],
        )
        for table in tables
    ]
    joint = fit_joint(reference_entries(folder), *sides)
    players = dict(zip(tables[0]["player"], joint.rows, strict=True))
    events = dict(zip(tables[1]["event"], joint.columns, strict=True))
    assert players["Sebastian Baez"] == players["Albert Ramos"] != players["John Isner"]
    assert events["Cordoba"] == events["Buenos Aires"] != events["Halle"]
    assert joint.objective > -13786.91 + 30


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        (features([[1, 2]]), "3 rows, but their attributes have shape"),
        (features([[1, 2, np.inf]]), "infinite"),
        (Features(np.empty((3, 0)), np.full((3, 1), 0.5)), "integer codes"),
    ],
)
def test_unusable_attributes_are_refused(attributes, cause):
    with pytest.raises(NetcordError, match=cause):
        fit_joint(np.eye(3), attributes, None)
