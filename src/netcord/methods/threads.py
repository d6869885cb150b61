"""Independent fits on every core."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from netcord import progress

T = TypeVar("T")
R = TypeVar("R")


def in_threads(work: Callable[[T], R], tasks: Sequence[T], label: str) -> list[R]:
    """`work` on each task, with progress. Results come in the tasks' order."""
    pool = ThreadPoolExecutor(os.cpu_count())

    def started() -> Iterator[Future[R]]:
        """Nothing starts before this is tracked, or a task's own progress could take its place."""
        # The copied context lets a thread announce that it is compiling.
        yield from [pool.submit(copy_context().run, work, task) for task in tasks]

    try:
        return [future.result() for future in progress.track(started(), label, len(tasks))]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # An interruption need not wait.
