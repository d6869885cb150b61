"""The `netcord` process. It imports almost nothing until it can end quietly on a signal."""

import gc
import os
import signal
import sys


def program() -> None:
    """Run the command line in a process of its own."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        raise SystemExit  # Unwinding removes any file that is half written.

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    # A short process need not collect garbage as it imports and exits.
    gc.set_threshold(200_000)
    try:
        _reopen_streams()
        from netcord.cli.app import main

        main()
    finally:
        # An import that is interrupted can raise anything in place of SystemExit.
        if received:
            os._exit(128 + received[0])
        gc.freeze()


def _reopen_streams() -> None:
    """Make every failure to write a result an error.

    An unbuffered stream ignores a write that was cut short, and a closed one is None.
    """
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    elif not sys.stdout.isatty():
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", -1, sys.stdout.encoding, closefd=False)
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")


if __name__ == "__main__":
    program()
