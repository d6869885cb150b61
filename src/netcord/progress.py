"""Progress reports from long work. With no listener the library is silent."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

T = TypeVar("T")


class Listener(Protocol):
    def track(self, steps: Iterable[T], label: str, total: int | None) -> Iterable[T]: ...

    def announce(self, message: str) -> None: ...

    def checkpoint(self) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send progress to `listener` for the length of the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Pass `steps` through, reporting each as it is done."""
    listener = _listener.get()
    return steps if listener is None else listener.track(steps, label, total)


def announce(message: str) -> None:
    """Say why the caller is about to wait."""
    if (listener := _listener.get()) is not None:
        listener.announce(message)


def checkpoint() -> None:
    """Mark a place where the work can safely end. A listener that has cancelled it raises here."""
    if (listener := _listener.get()) is not None:
        listener.checkpoint()
