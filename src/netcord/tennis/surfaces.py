"""The surfaces of courts."""

from netcord.errors import NetcordError

SURFACES = ("hard", "clay", "grass", "carpet")


def as_surface(value: str) -> str:
    """A surface as tables spell it."""
    surface = str(value).strip().lower()
    if surface not in SURFACES:
        raise NetcordError(f"{value!r} is not a surface: choose from {', '.join(SURFACES)}.")
    return surface
