"""Working out who is who: by id where there is one, by name where there is none."""

from netcord.data.players.names import folded

__all__ = ["folded"]
