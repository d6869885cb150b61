"""Forecasts of knock-out draws."""
