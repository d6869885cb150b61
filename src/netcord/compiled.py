"""The one way in which netcord compiles an inner loop."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event
from numba.extending import register_jitable

from netcord import progress

F = TypeVar("F", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": True}


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        progress.announce("Compiling inner loops for this computer. This happens once.")

    def on_end(self, _: object) -> None:
        pass


class _OptionalCache(caching.FunctionCache):  # type: ignore[misc]
    """A cache that is damaged, full or read-only costs a compilation, not the command."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


event.register("numba:compile", _CompileNotice())


def step(function: F) -> F:
    """A part of some kernels, which is compiled into them. Called from Python, it is not compiled.

    It compiles faster than a kernel, as it has no entry from Python, has no cache of its own, and
    cannot allocate arrays.
    """
    return cast(F, register_jitable(**_OPTIONS, _nrt=False)(function))


def kernel(function: F) -> F:
    """Compile on first call and keep the result on disk. Kernels run without the GIL.

    numba caches beside the source or, if that is read-only, in the user's cache folder.
    """
    compiled = numba.njit(**_OPTIONS, nogil=True)(function)
    with suppress(RuntimeError):  # Neither folder can be written to.
        compiled._cache = _OptionalCache(function)
    return cast(F, compiled)
