"""Binomial tail probabilities, however small."""

import math

import numpy as np

from netcord.methods.graphs import Floats

_log_factorial = np.vectorize(lambda count: math.lgamma(count + 1), otypes=[float])


def log_upper_tail(successes: Floats, trials: Floats, chance: Floats) -> Floats:
    """ln P(X ≥ successes) for X ~ Binomial(trials, chance), with 0 < chance < 1."""
    # Sum whichever tail lies away from the mean, where the terms fall fast.
    above = successes > trials * chance
    count = np.where(above, successes, trials - np.maximum(successes, 1) + 1)
    log_tail = _log_falling_tail(count, trials, np.where(above, chance, 1 - chance))
    complement = np.log1p(-np.exp(log_tail), where=~above, out=np.zeros_like(log_tail))
    return np.where(above, log_tail, np.where(successes > 0, complement, 0.0))


def _log_falling_tail(count: Floats, trials: Floats, chance: Floats) -> Floats:
    log_first: Floats = _log_factorial(trials) - _log_factorial(count)
    log_first -= _log_factorial(trials - count)
    log_first += count * np.log(chance) + (trials - count) * np.log1p(-chance)
    odds = chance / (1 - chance)
    term, total = np.ones(len(count)), np.ones(len(count))
    while term.max() > 1e-16:
        term *= odds * (trials - count) / (count + 1)
        total += term
        count = count + 1
    return log_first + np.log(total)
