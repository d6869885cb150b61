"""The one way in which netcord compiles an inner loop."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event

from netcord import progress

F = TypeVar("F", bound=Callable[..., Any])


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


def kernel(function: F) -> F:
    """Compile on first call and keep the result on disk. Kernels run without the GIL.

    numba caches beside the source or, if that is read-only, in the user's cache folder.
    """
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": True}
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError):  # Neither folder can be written to.
        compiled._cache = _OptionalCache(function)
    return cast(F, compiled)
