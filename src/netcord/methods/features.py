"""The attributes of a set of units, as the methods take them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Features:
    """One row a unit. Either table may have no columns.

    `numeric` marks a missing value with NaN. `categorical` holds codes from 0, and -1 if missing.
    """

    numeric: NDArray[np.float64]
    categorical: NDArray[np.int64]
