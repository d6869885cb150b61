"""The one way in which netcord compiles an inner loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from netcord import progress

F = TypeVar("F", bound=Callable[..., Any])


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        progress.announce("Compiling inner loops for this computer. This happens once.")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def kernel(function: F) -> F:
    """Compile on first call and keep the result on disk. Kernels run without the GIL.

    numba caches beside the source or, if that is read-only, in the user's cache folder.
    """
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": True}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither folder can be written to.
        return cast(F, numba.njit(**options)(function))
