"""Forecasts of single matches."""
