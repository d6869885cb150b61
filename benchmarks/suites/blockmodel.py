"""The blockmodel's search: how good, how fast beside graph-tool, and how it scales.

graph-tool is on conda-forge, not PyPI. Set NETCORD_GRAPH_TOOL_PYTHON to a Python that has it.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.measure import SHARED, Row, best_times
from benchmarks.planted import planted_network
from benchmarks.reference import reference_entries
from netcord.methods.blockmodel import fit_blockmodel, icl

PEER = Path(__file__).parents[1] / "graph_tool_peer.py"
BEST_KNOWN = -13786.910592
FIRST_FIT = """
import time
from netcord.methods.blockmodel import fit_blockmodel
start = time.process_time()
fit_blockmodel([[1, 0], [0, 1]], rounds=5)
print(time.process_time() - start)
"""


def run() -> Iterator[Row]:
    yield first_run()
    fit_blockmodel(np.eye(2))
    yield paper_network()
    yield from large_network()
    yield from scaling()


def first_run() -> Row:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        seconds = float(subprocess.check_output([sys.executable, "-c", FIRST_FIT], env=environment))
    return Row("Blockmodel, compiling on the first run", f"{seconds:.1f} s", "< 5 s", seconds < 5)


def paper_network() -> Row:
    entries = reference_entries(SHARED / "reference" / "paper-2023")
    start, hits = time.process_time(), 0
    for seed in range(100):
        rows, columns = map(np.random.default_rng(seed).permutation, entries.shape)
        hits += fit_blockmodel(entries[rows][:, columns], seed=seed).icl > BEST_KNOWN - 1e-5
    return Row(
        f"Blockmodel, the paper's 136 × 64 network: seeds that reach ICL {BEST_KNOWN:.3f}",
        f"{hits} of 100",
        "≥ 95",
        hits >= 95,
        f"{(time.process_time() - start) / 100:.2f} s a fit, rows and columns shuffled",
    )


def large_network() -> Iterator[Row]:
    entries, seeds = reference_entries(SHARED / "reference" / "network-2023"), list(range(5))
    start = time.process_time()
    found = [fit_blockmodel(entries, seed=seed).icl for seed in seeds]
    seconds = (time.process_time() - start) / len(seeds)
    work = "Blockmodel, 1,575 × 829 network"
    yield Row(
        f"{work}: worst ICL of 5 seeds",
        f"{min(found):,.0f}",
        "≥ -110,150",
        min(found) >= -110_150,
        f"best {max(found):,.0f}",
    )
    work, target = f"{work}: time beside graph-tool", "≤ 1×"
    if not (python := os.environ.get("NETCORD_GRAPH_TOOL_PYTHON")):
        detail = f"{seconds:.1f} s a fit; set NETCORD_GRAPH_TOOL_PYTHON to time graph-tool"
        yield Row(work, "not measured", target, None, detail)
        return
    peer_seconds, peer_icl = graph_tool(python, entries, seeds)
    yield Row(
        work,
        f"{seconds / peer_seconds:.2f}×",
        target,
        seconds <= peer_seconds,
        f"{seconds:.1f} s against {peer_seconds:.1f} s, one thread each; graph-tool has another "
        f"objective, and its best partition has ICL {peer_icl:,.0f}",
    )


def graph_tool(python: str, entries: sparse.csr_array, seeds: list[int]) -> tuple[float, float]:
    """graph-tool's mean time, and the best ICL among its partitions."""
    rows, cells = entries.shape[0], entries.tocoo()
    edges = np.column_stack([cells.row, cells.col + rows]).tolist()
    task = json.dumps({"rows": rows, "edges": edges, "seeds": seeds})
    lines = subprocess.check_output([python, "-W", "ignore", PEER], input=task, text=True)
    fits = [json.loads(line) for line in lines.splitlines()]
    best = max(icl(entries, fit["blocks"][:rows], fit["blocks"][rows:]) for fit in fits)
    return float(np.mean([fit["seconds"] for fit in fits])), best


def scaling() -> Iterator[Row]:
    networks = [
        planted_network(np.random.default_rng(0), np.arange(rows) % 10, rows // 5, 16, 20)[0]
        for rows in (10_000, 100_000)
    ]
    small, large = best_times(*(partial(descents, each) for each in networks), repeats=1)
    work = "One blockmodel descent, 100,000 simulated rows beside 10,000"
    detail = f"{large / 3:.2f} s against {small / 3:.2f} s, mean of 3 seeds"
    yield Row(f"{work}: time", f"{large / small:.1f}×", "≤ 15×", large <= 15 * small, detail)
    small, large = map(peak_megabytes, networks)
    detail = f"{large:.0f} MB against {small:.0f} MB"
    yield Row(f"{work}: memory", f"{large / small:.1f}×", "≤ 12×", large <= 12 * small, detail)


def descents(entries: sparse.csr_array) -> None:
    for seed in range(3):
        fit_blockmodel(entries, seed=seed, rounds=0)


def peak_megabytes(entries: sparse.csr_array) -> float:
    tracemalloc.start()
    fit_blockmodel(entries, rounds=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6
