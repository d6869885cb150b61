"""The normal distribution behind every interval."""

import math

COVERAGE = 0.9
Z_90 = 1.6448536269514722
"""Standard errors either side of an estimate in a 90% interval."""


def chance_positive(estimate: float, variance: float) -> float:
    """The probability that what was estimated, with a normal error, is truly above zero."""
    return math.erfc(-estimate / math.sqrt(2 * variance)) / 2 if variance else 0.5
