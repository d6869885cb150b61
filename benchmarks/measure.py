"""What every benchmark shares: the data's place, a timer, and the row that it reports."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(os.environ.get("NETCORD_SHARED", Path(__file__).resolve().parents[2] / "shared"))


@dataclass(frozen=True)
class Row:
    """One figure. `met` is None where there is no target."""

    work: str
    reached: str
    target: str = ""
    met: bool | None = None
    detail: str = ""


def best_times(*calls: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each call's shortest time, after a warm-up. Calls take turns, so noise hits them alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(repeats + 1):
        for call, taken in zip(calls, times, strict=True):
            start = time.perf_counter()
            call()
            taken.append(time.perf_counter() - start)
    return [min(taken[1:]) for taken in times]
