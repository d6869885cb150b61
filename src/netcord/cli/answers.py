"""All that a command prints and writes, kept so that asking again costs no work.

Only text and bytes are kept, never objects.
"""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl

from netcord import cache
from netcord.cli import terminal
from netcord.data.files import find_files
from netcord.data.fingerprints import Fingerprint
from netcord.errors import NetcordError
from netcord.messages import Note, as_note
from netcord.output import as_path, encode_table, write_files
from netcord.rendering.terminal import lines
from netcord.results import Result

MOST_BYTES = 32 * 2**20
"""A larger answer would push the fits out of the cache."""


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """How an answer is wanted."""

    output: Path | None
    files: Mapping[str, Path]
    """Where the figures and other tables go, by option."""
    format: str
    top: int | None
    width: int | None


@dataclass(frozen=True, kw_only=True)
class Answer:
    on_data: Sequence[str] = ()
    """What was said of the data as they were read."""
    notes: Sequence[str]
    lines: Sequence[tuple[bool, str]]
    """Each with whether it is a message, and not part of the result."""
    inputs: Sequence[str]
    has_problem: bool
    piped: bytes
    """The main table, if a format was asked for."""
    files: Mapping[Path, bytes]

    @classmethod
    def of(cls, result: Result, wanted: Delivery, on_data: Sequence[str]) -> "Answer":
        is_table = wanted.format == "table"
        is_shown = is_table and (wanted.output is None or result.SAVING.still_shown)
        shown = lines(result.description, wanted.top, wanted.width) if is_shown else ()
        return cls(
            on_data=on_data,
            notes=[*map(terminal.worded, result.notes)],
            lines=[(isinstance(line, Note), terminal.worded(line)) for line in shown],
            inputs=[*map(str, result.inputs)],
            has_problem=any(as_note(note).kind == "problem" for note in result.notes),
            piped=b"" if is_table else encode_table(result.main_table(), wanted.format, piped=True),
            files=result.contents(wanted.output, **wanted.files),
        )

    def deliver(self, wanted: Delivery, result_type: type[Result]) -> None:
        terminal.say(*self.on_data, *self.notes)
        if places := [path for path in (wanted.output, *wanted.files.values()) if path]:
            earlier = dict.fromkeys(result_type.earlier_files(wanted.output))
            write_files({**earlier, **self.files}, inputs=map(Path, self.inputs))
            terminal.say(*(f"Wrote {path}." for path in places))
        if self.piped:
            terminal.show_bytes(self.piped)
        for is_message, line in self.lines:
            if is_message:
                sys.stdout.flush()  # So that it follows its table where both streams meet.
                terminal.say(line)
            else:
                terminal.show(line)


def cached_answer(
    asked: tuple[object, ...],
    reads: Iterable[Path] | None,
    wanted: Delivery,
    work: Callable[[], Answer],
) -> Answer:
    """What `work` gives, which may depend only on what is `asked`, what it `reads`, and the date.

    `reads` are files and folders, or None for work that must always be done.
    `work` speaks of the data as it reads them, so only an answer from the cache has `on_data`.
    """
    try:
        files = None if reads is None else find_files(map(as_path, reads))
    except NetcordError:  # The question says better what is wrong.
        files = None
    if files is None or (content := Fingerprint.of_data(files)) is None:
        return replace(work(), on_data=())
    # A path such as "a.csv" may be a folder, and one in a home folder moves with the user.
    places = [as_path(path) for path in (wanted.output, *wanted.files.values()) if path]
    kinds = [(path, bool(path.suffix) and os.path.isdir(path)) for path in places]  # noqa: PTH112
    key = ("answer", asked, files, content.digests, wanted, kinds, date.today())
    if frames := cache.from_disk(key):
        return _as_answer(frames)
    answer, is_slow = cache.timed(work)
    size = sum(
        map(len, [answer.piped, *answer.files.values(), *(each for _, each in answer.lines)])
    )
    if is_slow and size <= MOST_BYTES and content.still_holds():
        cache.to_disk([(key, _as_frames(answer))])
    return replace(answer, on_data=())


def _as_frames(answer: Answer) -> cache.Frames:
    words: dict[str, Any] = vars(answer) | {"piped": None, "files": [*map(str, answer.files)]}
    contents = pl.DataFrame({"bytes": [answer.piped, *answer.files.values()]})
    return {"words": cache.as_frame(words), "contents": contents}


def _as_answer(frames: cache.Frames) -> Answer:
    words, (piped, *contents) = cache.as_values(frames["words"]), frames["contents"]["bytes"]
    files = dict(zip(map(Path, words["files"]), contents, strict=True))
    return Answer(**words | {"piped": piped, "files": files})
