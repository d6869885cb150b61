"""Scoring past forecasts."""
