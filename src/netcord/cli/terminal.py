"""Writing to a terminal. Results go to stdout; messages and progress go to stderr."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from netcord.catalogue import QUESTIONS
from netcord.messages import Call, Note, Phrase, Setting, Words
from netcord.options import typed_name
from netcord.spelling import printable

T = TypeVar("T")
_transcripts: list[list[str]] = []


def in_shell(part: Setting | Call) -> str:
    """A setting as an option, or a call as a command."""
    if isinstance(part, Call):
        entry = next((each for each in QUESTIONS if each.name == part.name), None)
        flag = f" --{entry.chosen_by}" if entry and entry.chosen_by else ""
        return f"`netcord {entry.command if entry else part.name}{flag}`"
    if part.name == "data":
        return "DATA"
    option, value = f"--{typed_name(part.name)}", part.value
    if value is None or value is True:
        return option
    text = ",".join(map("=".join, value.items())) if isinstance(value, Mapping) else str(value)
    return f'{option} "{text}"' if " " in text else f"{option} {text}"


def worded(message: Words) -> str:
    return message.worded(in_shell) if isinstance(message, Note | Phrase) else message


def say(*messages: Words, first_time_only: bool = False) -> None:
    """Print messages to stderr. Those for the `first_time_only` stay out of a transcript."""
    for text in map(worded, messages):
        print(printable(text), file=sys.stderr)
        for said in () if first_time_only else _transcripts:
            said.append(text)


@contextmanager
def transcript() -> Iterator[list[str]]:
    """The messages of a block, to say again when its answer comes from the cache."""
    said: list[str] = []
    _transcripts.append(said)
    try:
        yield said
    finally:
        _transcripts.pop()


def show(text: str = "") -> None:
    """Print a line of a result."""
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(text).encode(encoding, "replace").decode(encoding))


def show_bytes(content: bytes) -> None:
    """Print data just as they are, unless a terminal would act on them."""
    if sys.stdout.isatty():
        show(content.decode().rstrip("\n"))
    else:
        sys.stdout.buffer.write(content)


class ProgressBars:
    """Draws the library's progress on stderr, if that is a terminal."""

    def __init__(self) -> None:
        self._announced: set[str] = set()
        self._drawing = False

    def track(self, steps: Iterable[T], label: str, total: int | None) -> Iterator[T]:
        if self._drawing or not sys.stderr.isatty():
            yield from steps
            return
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import track

        self._drawing = True
        try:
            label = escape(printable(label))
            yield from track(steps, label, total, console=Console(stderr=True), transient=True)
        finally:
            self._drawing = False

    def announce(self, message: str) -> None:
        if message not in self._announced:
            self._announced.add(message)
            say(message, first_time_only=True)

    def checkpoint(self) -> None:
        """In a terminal, Ctrl+C stops the work wherever it is."""
