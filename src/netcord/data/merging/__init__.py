"""Joining sources that overlap: each match once, each player and event under one key."""

from netcord.data.merging.sources import merge_sources, with_odds

__all__ = ["merge_sources", "with_odds"]
