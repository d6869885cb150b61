"""Vega, Vega-Lite and Vega-Embed as one script. It takes over a second to bundle, so is cached."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from threading import Thread

import polars as pl

from netcord.cache import cached

_PRINT_BUNDLE = (
    "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
)


@cache
def vega_script() -> str:
    return _cached_script(_bundle)


@cache
def bundle_meanwhile() -> None:
    """Have the script made on another core, so that it is ready when the page's contents are.

    That takes a second process, because vl-convert holds the GIL while it bundles.
    """

    def prepare() -> None:
        with suppress(OSError, subprocess.CalledProcessError):  # `vega_script` will make it.
            _cached_script(_bundle_in_another_process)

    Thread(target=prepare, daemon=True).start()


def _cached_script(bundle: Callable[[], str]) -> str:
    entry = cached(("Vega",), lambda: {"bundle": pl.DataFrame({"script": [bundle()]})})
    return str(entry["bundle"].item())


def _bundle() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]


def _bundle_in_another_process() -> str:
    command = [sys.executable, "-P", "-c", _PRINT_BUNDLE]  # -P: no import from the user's folder
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    return run.stdout.decode()
