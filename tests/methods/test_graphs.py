import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse import csgraph

from netcord.methods.graphs import Laplacian, components, reachable

SIZE = 12
edge_lists = st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1)), max_size=20)


def unpack(edges):
    first, second = np.array(edges, int).reshape(-1, 2).T
    return first, second, sparse.csr_array((np.ones(len(edges)), (first, second)), (SIZE, SIZE))


@given(edge_lists)
def test_components_agree_with_scipy_and_fall_in_size(edges):
    first, second, graph = unpack(edges)
    ours = components(first, second, SIZE)
    theirs = csgraph.connected_components(graph, directed=False)[1]
    assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()
    assert (np.diff(np.bincount(ours)) <= 0).all()


@given(edge_lists)
def test_reachable_agrees_with_scipy(edges):
    first, second, graph = unpack(edges)
    theirs = csgraph.breadth_first_order(graph, 0, return_predecessors=False)
    assert set(np.flatnonzero(reachable(0, first, second, SIZE))) == set(theirs)


@pytest.mark.parametrize("shape", [(SIZE,), (SIZE, 3)])
def test_solves_as_a_dense_matrix_does(shape):
    random = np.random.default_rng(0)
    first, second = np.triu_indices(SIZE, 1)
    weights = random.exponential(size=len(first))
    right = random.normal(size=shape)
    right -= right.mean(axis=0)
    dense = sparse.coo_array((weights, (first, second)), (SIZE, SIZE)).toarray()
    solution = Laplacian(first, second, weights, SIZE).solve(right, 1e-12)
    assert csgraph.laplacian(dense + dense.T) @ solution == pytest.approx(right)
