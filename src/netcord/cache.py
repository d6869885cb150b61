"""The one cache, in memory and in the user's cache folder. Any thread may use it.

An entry is named by a digest of its key and of netcord's own code. A key spells out all that the
value depends on, so no entry is ever stale, and two runs can only write the same thing.
"""

import hashlib
import io
import json
import os
import sys
import threading
import time
import zipfile
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import platformdirs
import polars as pl

Frames = dict[str, pl.DataFrame]
Key = tuple[object, ...]
T = TypeVar("T")
MOST_DISK_BYTES, MOST_MEMORY_BYTES, MOST_IN_MEMORY = 512 * 2**20, 1024 * 2**20, 256
LEAST_SECONDS = 0.05
"""Quicker work is done again rather than written to disk."""
_ENDING = ".netcord-cache"

_memory: OrderedDict[str, Frames] = OrderedDict()
_computing: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
_lock = threading.Lock()
_writer: ContextVar[ThreadPoolExecutor | None] = ContextVar("writer", default=None)


def cached(
    key: Key,
    compute: Callable[[], Frames],
    valid: Callable[[Frames], bool] = bool,
) -> Frames:
    """What `compute` gives, from memory or disk if it is there.

    `key` holds plain values, such as a name, `Matches.digest` and the settings. Frames that are not
    `valid` are neither used nor stored. Threads that ask for the same key compute it once.
    """
    name = _name_of(key)
    with _lock:
        one_at_a_time = _computing.setdefault(name, threading.RLock())
    with one_at_a_time:
        frames = _memory.get(name) or _read(name)
        if not (frames and valid(frames)):
            frames, is_slow = timed(compute)
            if not valid(frames):
                return frames
            if is_slow:
                to_disk([(key, frames)])
        _hold_in_memory(name, frames)
    return _clones(frames)


def from_disk(key: Key) -> Frames:
    """An entry that is not worth holding in memory. Empty if there is none."""
    return _read(_name_of(key))


def to_disk(entries: Sequence[tuple[Key, Frames]]) -> None:
    """Write entries, however quickly they were made."""
    named = {_name_of(key): _clones(frames) for key, frames in entries}
    if named and (writer := _writer.get()):
        writer.submit(_write_all, named)
    elif named:
        _write_all(named)


@contextmanager
def writing_meanwhile() -> Iterator[None]:
    """Let the work in a block go on while its entries are written. Its end waits for them."""
    with ThreadPoolExecutor(1) as writer:
        outside = _writer.set(writer)
        try:
            yield
        finally:
            _writer.reset(outside)


def timed(work: Callable[[], T]) -> tuple[T, bool]:
    """What some work gives, and whether it was slow enough to be worth keeping on disk."""
    started = time.perf_counter()
    return work(), time.perf_counter() - started >= LEAST_SECONDS


def as_frame(plain_values: object) -> pl.DataFrame:
    """Whatever JSON can hold, as a part of an entry. `as_values` gives it back."""
    return pl.DataFrame({"json": [json.dumps(plain_values)]})


def as_values(frame: pl.DataFrame) -> Any:
    return json.loads(frame["json"].item())


def is_first_time(key: Key) -> bool:
    """Whether this user has not asked this before, as far as the cache remembers."""
    if is_new := not _read(name := digest_of(key)):
        _write(name, {"seen": pl.DataFrame({"seen": [True]})})
    return is_new


def clear_memory() -> None:
    with _lock:
        _memory.clear()


def clear() -> None:
    """Remove every entry, in memory and on disk."""
    clear_memory()
    for path in cache_folder().glob(f"*{_ENDING}"):
        with suppress(OSError):  # Another run may be removing it too.
            path.unlink()


def digest_of(plain_values: object) -> str:
    return hashlib.sha256(ascii(plain_values).encode()).hexdigest()


def cache_folder() -> Path:
    """NETCORD_CACHE, or else the system's place for a user's caches."""
    if chosen := os.environ.get("NETCORD_CACHE"):
        return Path(chosen).expanduser()
    folder = platformdirs.user_cache_path("netcord", appauthor=False)
    data = platformdirs.user_data_path("netcord", appauthor=False)
    # On Windows the usual place is inside the data folder.
    return data.with_name("netcord-cache") if folder.is_relative_to(data) else folder


def _clones(frames: Frames) -> Frames:
    """These cost nothing, and keep a caller who edits a frame in place from editing the cache."""
    return {part: frame.clone() for part, frame in frames.items()}


def _name_of(key: Key) -> str:
    return digest_of((_code_digest(), key))


@cache
def _code_digest() -> str:
    """A digest of the installed libraries' versions, and of netcord's files.

    netcord's own version would miss changes in a checkout.
    """
    libraries = {each.name for folder in sys.path for each in Path(folder).glob("*-info")}
    digest = hashlib.sha256(ascii((sys.version, pl.__version__, sorted(libraries))).encode())
    for folder, folders, names in os.walk(Path(__file__).parent):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()


def _hold_in_memory(name: str, frames: Frames) -> None:
    def size(entry: Frames) -> float:
        return sum(frame.estimated_size() for frame in entry.values())

    with _lock:
        is_new = name not in _memory
        _memory[name] = frames
        _memory.move_to_end(name)
        excess = sum(map(size, _memory.values())) - MOST_MEMORY_BYTES if is_new else 0
        while excess > 0 or len(_memory) > MOST_IN_MEMORY:
            excess -= size(_memory.popitem(last=False)[1])


def _read(name: str) -> Frames:
    path = cache_folder() / f"{name}{_ENDING}"
    try:
        with zipfile.ZipFile(path) as entry:
            frames = {part: _read_frame(entry, part) for part in json.loads(entry.read("contents"))}
    except Exception:  # Absent, or damaged in any way: a zip checks each member's bytes.
        return {}
    with suppress(OSError):
        os.utime(path)
    return frames


def _write_all(entries: dict[str, Frames]) -> None:
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        list(pool.map(_write, entries, entries.values()))
    with suppress(OSError):  # Another run may be making room too.
        _drop_least_recent()


def _write(name: str, frames: Frames) -> None:
    """A write that is cut short, or that meets another, leaves an entry that `_read` refuses."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as entry:
        entry.writestr("contents", json.dumps(list(frames)))
        for part, frame in frames.items():
            _write_frame(entry, part, frame)
    if content.tell() <= MOST_DISK_BYTES:
        with suppress(OSError):  # A cache that cannot be written only costs time.
            cache_folder().mkdir(0o700, parents=True, exist_ok=True)
            (cache_folder() / f"{name}{_ENDING}").write_bytes(content.getbuffer())


def _write_frame(entry: zipfile.ZipFile, name: str, frame: pl.DataFrame) -> None:
    """Write a frame without its empty columns, which cost as much time as filled ones."""
    empty = [column.name for column in frame.get_columns()[1:] if _is_empty(column)]
    parts = {"rows": frame.drop(empty), "schema": frame.clear()}
    for part in parts if empty else ["rows"]:
        content = io.BytesIO()
        parts[part].write_parquet(content, compression="lz4", statistics=False)
        entry.writestr(f"{name}.{part}", content.getbuffer())


def _is_empty(column: pl.Series) -> bool:
    return column.has_nulls() and not column.count()


def _read_frame(entry: zipfile.ZipFile, name: str) -> pl.DataFrame:
    rows = pl.read_parquet(entry.read(f"{name}.rows"))
    if f"{name}.schema" not in entry.namelist():
        return rows.rechunk()
    schema = pl.read_parquet(entry.read(f"{name}.schema"))
    return pl.concat([schema, rows], how="diagonal", rechunk=True)


def _drop_least_recent() -> None:
    entries = {path: path.stat() for path in cache_folder().glob(f"*{_ENDING}")}
    total = 0
    for path in sorted(entries, key=lambda path: -entries[path].st_mtime_ns):
        total += entries[path].st_size
        if total > MOST_DISK_BYTES:
            path.unlink(missing_ok=True)
