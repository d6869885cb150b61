"""One download, with bounds on its size, its time and its retries."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from netcord.errors import NetcordError
from netcord.progress import announce

MAX_BYTES = 32 * 2**20
MAX_SECONDS = 300.0
SILENCE_SECONDS = 20.0
MAX_WAIT_SECONDS = 30.0
RETRY_WAITS = (0.5, 2.0)
_MAX_REDIRECTS = 5
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)


class MissingError(NetcordError):
    """The site has no such file."""


class TransientError(NetcordError):
    """A failure that may pass. `wait` is the pause that the site asked for, in seconds."""

    def __init__(self, cause: str, wait: float = 0.0) -> None:
        super().__init__(cause)
        self.wait = wait


@dataclass(frozen=True)
class Download:
    content: bytes | None
    """None if the site says that the file has not changed."""
    conditions: dict[str, str]
    """Request headers that ask for the file only if it has changed since."""


def download(
    client: httpx.Client, path: str, conditions: Mapping[str, str], least_bytes: int = 0
) -> Download:
    """The file at `path`, trying again after a failure that may pass."""
    for pause in RETRY_WAITS:
        try:
            return _attempt(client, path, conditions, least_bytes)
        except TransientError as error:
            if error.wait > MAX_WAIT_SECONDS:
                raise
            if error.wait > max(RETRY_WAITS):
                announce("The site is busy, and has asked for a pause.")
            time.sleep(max(pause, error.wait))
    return _attempt(client, path, conditions, least_bytes)


def _attempt(
    client: httpx.Client, path: str, conditions: Mapping[str, str], least_bytes: int
) -> Download:
    request = client.build_request("GET", path, headers=conditions, timeout=SILENCE_SECONDS)
    try:
        response = _send(client, request)
        try:
            if response.status_code == httpx.codes.NOT_MODIFIED and conditions:
                return Download(None, dict(conditions))
            _check_status(response)
            content = _read(response)
        finally:
            response.close()
    except httpx.RequestError as error:
        raise TransientError(f"the connection failed ({str(error) or 'timed out'})") from error
    # The site rewrites its files in place, so a whole response can hold half a file.
    if len(content) < least_bytes:
        raise TransientError(f"only {len(content):,} of {least_bytes:,} bytes arrived")
    asks = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
    marks = {ask: response.headers.get(header, "") for ask, header in asks.items()}
    return Download(content, {ask: mark for ask, mark in marks.items() if mark and mark.isascii()})


def _send(client: httpx.Client, request: httpx.Request) -> httpx.Response:
    """Send a request, following redirects only within the site that the user chose."""
    for _ in range(_MAX_REDIRECTS):
        response = client.send(request, stream=True)
        if response.next_request is None:
            return response
        response.close()
        old, new = request.url, response.next_request.url
        if (new.scheme, new.netloc) not in ((old.scheme, old.netloc), ("https", old.netloc)):
            raise NetcordError(f"the site points to {new}; if you trust it, set --base-url")
        request = response.next_request
    raise NetcordError("the site redirects in a circle")


def _check_status(response: httpx.Response) -> None:
    code = response.status_code
    answer = f"the site answered {code} {httpx.codes.get_reason_phrase(code)}".rstrip()
    if code in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
        raise MissingError(answer)
    if code in _TRANSIENT_STATUSES:
        wait = _asked_wait(response.headers.get("Retry-After", ""))
        raise TransientError(answer + (f" and asked for {wait:,.0f} s" if wait else ""), wait)
    if code != httpx.codes.OK:
        raise NetcordError(answer)


def _asked_wait(header: str) -> float:
    """Retry-After is a number of seconds or a date."""
    if header.isdecimal():
        return float(header)
    try:
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return 0.0


def _read(response: httpx.Response) -> bytes:
    too_large = NetcordError(f"it is larger than the limit of {MAX_BYTES / 2**20:g} MiB")
    declared = response.headers.get("Content-Length", "")
    if declared.isdecimal() and int(declared) > MAX_BYTES:
        raise too_large
    content, deadline = bytearray(), time.monotonic() + MAX_SECONDS
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > MAX_BYTES:
            raise too_large
        if time.monotonic() > deadline:
            raise NetcordError(f"it had not ended after {MAX_SECONDS:g} s")
    return bytes(content)
