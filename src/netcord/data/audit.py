"""The account of every row read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Audit:
    def notices(self) -> list[str]:
        """What a command says after loading: at most a line on omissions, and a few on files."""
        return []
