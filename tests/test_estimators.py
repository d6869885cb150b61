import importlib
import pickle
import sys

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Binarizer, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from benchmarks.planted import Design
from netcord import NetcordError
from netcord.estimators import Blockmodel, SpatialFuzzyPAM
from netcord.methods.agreement import adjusted_rand
from netcord.methods.blockmodel import fit_blockmodel

ENTRIES, FEATURES, TRUTH = Design(separation=8, contrast=12).draw(0, "all", "all")
X = FEATURES.numeric


@pytest.mark.parametrize(
    ("estimator", "exceptions"),
    [
        (SpatialFuzzyPAM(3, fuzziness=1.1), {}),
        (Blockmodel(rounds=2), {"check_clustering": "It gives coordinates, which are not counts."}),
    ],
)
def test_scikit_learns_checks_pass(estimator, exceptions):
    checks = check_estimator(estimator, expected_failed_checks=exceptions, on_skip=None)
    assert len(checks) > 30
    assert {check["check_name"] for check in checks if check["status"] == "xfail"} == {*exceptions}


def test_there_are_never_more_clusters_than_distinct_points():
    table = np.repeat([[0.0, 1], [1, 0], [5, 5]], 6, axis=0)
    assert np.bincount(SpatialFuzzyPAM().fit_predict(table)).tolist() == [6, 6, 6]
    with pytest.raises(NetcordError, match=r"4 clusters.* only 3"):
        SpatialFuzzyPAM(4).fit(table)


def test_a_column_that_differs_only_by_rounding_is_constant():
    padded = np.column_stack([X, np.resize([0.3, 0.1 + 0.2], len(X))])
    assert SpatialFuzzyPAM().fit(padded).objective_ == SpatialFuzzyPAM().fit(X).objective_


def test_fuzzy_pam_takes_entries_through_a_pipeline():
    pipeline = Pipeline([("scale", StandardScaler()), ("pam", SpatialFuzzyPAM())])
    labels = clone(pipeline).fit_predict(X, pam__entries=ENTRIES)
    assert adjusted_rand(labels, TRUTH) == 1
    restored = pickle.loads(pickle.dumps(pipeline.fit(X, pam__entries=ENTRIES)))["pam"]
    assert restored.n_clusters_ == 4
    assert restored.beta_ > 0
    assert restored.labels_[restored.medoid_indices_].tolist() == [0, 1, 2, 3]
    assert restored.memberships_.sum(axis=1) == pytest.approx(1)


def test_without_entries_there_is_no_penalty():
    assert SpatialFuzzyPAM(4).fit(pl.DataFrame(X)).beta_ == 0


def test_category_codes_have_no_order():
    fits = [
        SpatialFuzzyPAM(4, categorical=[0]).fit(np.column_stack([np.array(codes)[TRUTH], X]))
        for codes in ([0, 1, 2, np.nan], [250, -3, 0.5, np.nan])
    ]
    assert fits[0].objective_ == pytest.approx(fits[1].objective_)


def test_categorical_columns_are_numbers_in_any_collection_but_never_a_mask():
    table = np.column_stack([TRUTH, X])
    in_list, in_set = (SpatialFuzzyPAM(4, categorical=each).fit(table) for each in ([0], {0}))
    assert in_set.objective_ == in_list.objective_
    with pytest.raises(ValueError, match="not a mask"):
        SpatialFuzzyPAM(4, categorical=[True, False]).fit(table)


def test_a_collapsing_beta_is_warned_of():
    entries = np.ones((len(X), 3))
    with pytest.warns(UserWarning, match="collapses the clusters. Try"):
        SpatialFuzzyPAM(4, beta=100).fit(X, entries=entries)


@pytest.mark.parametrize(
    "setting",
    [{"n_clusters": 137}, {"n_clusters": 2.5}, {"fuzziness": 0.5}, {"beta": np.nan}],
)
def test_impossible_settings_are_named(setting):
    with pytest.raises(NetcordError, match=next(iter(setting))):
        SpatialFuzzyPAM(**setting).fit(X)


def test_unusable_data_are_refused():
    with pytest.raises(NetcordError, match="136 rows, but entries has 10"):
        SpatialFuzzyPAM().fit(X, entries=ENTRIES[:10])
    with pytest.raises(NetcordError, match="No column of X varies"):
        SpatialFuzzyPAM().fit(np.ones((9, 2)))


def test_blockmodel_gives_the_functions_result_through_a_pipeline():
    pipeline = clone(make_pipeline(Binarizer(), Blockmodel(rounds=20, random_state=3)))
    labels = pipeline.fit_predict(ENTRIES * 2.5)
    restored = pickle.loads(pickle.dumps(pipeline))[-1]
    expected = fit_blockmodel(ENTRIES, seed=3, rounds=20)
    assert labels.tolist() == expected.rows.tolist()
    assert restored.column_labels_.tolist() == expected.columns.tolist()
    assert restored.icl_ == expected.icl


def test_a_missing_scikit_learn_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "netcord.estimators")
    with pytest.raises(ImportError, match=r"\.\[sklearn\]"):
        importlib.import_module("netcord.estimators")
