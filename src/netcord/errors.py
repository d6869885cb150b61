"""The errors that netcord raises on purpose."""


class NetcordError(ValueError):
    """Input or settings that cannot be used. The message names the cause and, if any, the fix."""


class ConvergenceError(NetcordError):
    """A fit stopped before it reached its tolerance."""
