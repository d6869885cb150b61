"""The blockmodel's search: how good, how fast beside graph-tool, and how it scales.

graph-tool comes from conda, not pip. Set NETCORD_GRAPH_TOOL_PYTHON to a Python that has it.
"""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.measure import SHARED, Row, best_times, growth, peak_allocated
from benchmarks.planted import planted_network
from benchmarks.reference import reference_entries
from netcord.methods.blockmodel import fit_blockmodel, icl

PEER = Path(__file__).parents[1] / "graph_tool_peer.py"
BEST_KNOWN = -13786.910592


def run() -> Iterator[Row]:
    fit_blockmodel(np.eye(2))
    yield paper_network()
    yield from large_network()
    yield scaling()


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


def scaling() -> Row:
    networks = [
        planted_network(np.random.default_rng(0), np.arange(rows) % 10, rows // 5, 16, 20)[0]
        for rows in (10_000, 100_000)
    ]
    seconds = best_times(*(partial(descents, each) for each in networks), repeats=1)
    work = "Three blockmodel descents, 10,000 to 100,000 simulated rows"
    peaks = [peak_allocated(partial(fit_blockmodel, each, rounds=0)) for each in networks]
    return growth(work, seconds, peaks)


def descents(entries: sparse.csr_array) -> None:
    for seed in range(3):
        fit_blockmodel(entries, seed=seed, rounds=0)
