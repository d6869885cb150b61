"""Work in threads of its own, so that it shows progress, can be cancelled and blocks no page."""

import asyncio
import secrets
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from time import monotonic
from typing import Any, Generic, TypeVar

from netcord import progress
from netcord.errors import NetcordError

T = TypeVar("T")
R = TypeVar("R")
MOST_RUNNING = 48
_MOST_UNCOLLECTED, _SECONDS_UNCOLLECTED = 8, 120


class _Stopped(BaseException):
    """Unwinds cancelled work, as Ctrl+C does in a terminal."""


class Job(Generic[R]):
    """Some work, and the library's word of how far it has got."""

    def __init__(self, title: str, address: str, if_cancelled: str) -> None:
        self.id, self.title = secrets.token_hex(8), title
        self.address, self.if_cancelled = address, if_cancelled
        self.doing, self.done = "", 0
        self.total: int | None = None
        self.outcome: Future[R] = Future()
        self.ended: float | None = None
        self._is_tracking = False

    def run(self, work: Callable[[], R]) -> None:
        with suppress(_Stopped, InvalidStateError), progress.listening(self):
            try:
                self.outcome.set_result(work())
            except MemoryError:
                said = "This computer ran out of memory. Try a shorter period."
                self.outcome.set_exception(NetcordError(said))
            except _Stopped:
                raise
            except Exception as error:
                self.outcome.set_exception(error)
            except BaseException as error:  # A panic in polars is no Exception.
                self.outcome.set_exception(RuntimeError(repr(error)))
            finally:
                self.ended = monotonic()

    def cancel(self) -> None:
        """Nobody waits any longer, and the work stops at its next step or checkpoint."""
        self.outcome.cancel()

    async def wait(self, seconds: float | None) -> bool:
        """Whether the job has ended, or been cancelled, within this time."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(ended.set)

        self.outcome.add_done_callback(wake)
        with suppress(TimeoutError):
            await asyncio.wait_for(ended.wait(), seconds)
        return self.outcome.done()

    def track(self, steps: Iterable[T], label: str, total: int | None) -> Iterator[T]:
        is_outermost, self._is_tracking = not self._is_tracking, True
        try:
            for done, step in enumerate(steps):
                self.checkpoint()
                if is_outermost:
                    self.doing, self.done, self.total = label, done, total
                yield step
        finally:
            if is_outermost:
                self.doing, self.total, self._is_tracking = "", None, False

    def announce(self, message: str) -> None:
        # It does not stop here: numba announces from within a compilation.
        if not self._is_tracking:
            self.doing = message

    def checkpoint(self) -> None:
        if self.outcome.cancelled():
            raise _Stopped


class Jobs:
    """The jobs whose outcome nobody has collected yet. Only the server's own thread uses this."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}

    def start(
        self, key: Hashable, work: Callable[[], R], title: str, address: str, if_cancelled: str
    ) -> Job[R]:
        """The job with this key, begun now unless it is under way. `address` shows its outcome."""
        self._drop_uncollected()
        if key not in self._jobs:
            if len(self.running()) >= MOST_RUNNING:
                raise NetcordError("Too much is being worked out at once.", "Try again shortly.")
            job: Job[R] = Job(title, address, if_cancelled)
            self._jobs[key] = job
            threading.Thread(target=job.run, args=[work], daemon=True).start()
        return self._jobs[key]

    def collect(self, job: Job[R]) -> R:
        """What an ended job gave or raised. The next request for it starts afresh."""
        self._jobs = {key: each for key, each in self._jobs.items() if each is not job}
        if job.outcome.cancelled():
            raise NetcordError("That was cancelled.")
        return job.outcome.result()

    def with_id(self, id: str) -> Job[Any] | None:
        return next((job for job in self._jobs.values() if job.id == id), None)

    def running(self) -> list[Job[Any]]:
        return [job for job in self._jobs.values() if not job.outcome.done()]

    def _drop_uncollected(self) -> None:
        """An outcome that nobody came back for holds memory, and may be out of date."""
        ended = [(key, job.ended) for key, job in self._jobs.items() if job.ended is not None]
        stale = [key for key, at in ended if monotonic() - at > _SECONDS_UNCOLLECTED]
        cancelled = [key for key, job in self._jobs.items() if job.outcome.cancelled()]
        for key in {*stale, *cancelled, *(key for key, _ in ended[:-_MOST_UNCOLLECTED])}:
            del self._jobs[key]
