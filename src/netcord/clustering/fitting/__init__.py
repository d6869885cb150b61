"""Fitting the models to players, events and the entries between them."""
