"""Fictional results whose truth is known: a professional tour and a club league."""
