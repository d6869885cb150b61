"""Scores: how they are spelled, and what the rules of tennis make of them."""

from netcord.data.scores.rules import Score, is_score, lead, parse_score, read_score
from netcord.data.scores.spelling import turned

__all__ = ["Score", "is_score", "lead", "parse_score", "read_score", "turned"]
