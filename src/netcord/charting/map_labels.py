"""Names on the map, each straight above or below its mark and clear of every other."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

FONT_SIZE, LONGEST = 11, 150
# Names are placed afresh for each range of the plot's width. One that spans its own mark's x and
# is clear at the narrow end of a range stays clear, since widening only moves things apart.
_WIDTHS = (250, 420, 600, 10_000)
_PIXELS_A_NAME = 40
_LETTER, _HALF_LINE, _MARK, _GAP = 6.2, 7, 6, 3
_REACHES = range(18, 150, 6)
_ALIGNS = {"center": 0.5, "left": 0.0, "right": 1.0}


class _Label(NamedTuple):
    name: str
    x: float
    y: float
    name_y: float
    line_y: float
    align: str
    from_width: int
    to_width: int


def place_labels(points: pl.DataFrame, named: Sequence[str], height: int) -> pl.DataFrame:
    """Labels for the first of `named` that fit among `points`, whose x and y run from 0 to 1."""
    rows = {player: row for row, player in enumerate(points["player"])}
    wanted = [player for player in dict.fromkeys(named) if player in rows]
    labels = []
    for width, wider in pairwise(_WIDTHS):
        centres = points.select("x", "y").to_numpy() * (width, height)
        marks = np.hstack([centres - _MARK, centres + _MARK])
        names, lines = np.empty((0, 4)), np.empty((0, 4))
        for player in wanted[: width // _PIXELS_A_NAME]:
            x, y = centres[rows[player]]
            obstacles = np.vstack([marks, names, lines])
            for align, box in _places(player, x, y, width, height):
                middle = (box[1] + box[3]) / 2
                end = box[1] if middle > y else box[3]
                line = (x - _GAP, min(y, end), x + _GAP, max(y, end))
                if not _touches(box, obstacles) and not _touches(line, names):
                    names, lines = np.vstack([names, box]), np.vstack([lines, line])
                    ys = (y / height, middle / height, end / height)
                    least = 0 if width == _WIDTHS[0] else width
                    labels.append(_Label(player, x / width, *ys, align, least, wider))
                    break
    return pl.DataFrame(labels, _Label._fields, orient="row")


Box = tuple[float, float, float, float]
"""The least x and y, then the greatest."""


def _places(name: str, x: float, y: float, width: int, height: int) -> Iterator[tuple[str, Box]]:
    """Where the name could go within the plot, nearest first."""
    length = min(_LETTER * len(name), LONGEST)
    for reach, side, (align, share) in product(_REACHES, (1, -1), _ALIGNS.items()):
        left, low = x - share * length - _GAP, y + side * reach - _HALF_LINE
        box = (left, low, left + length + 2 * _GAP, low + 2 * _HALF_LINE)
        if min(left, low) >= 0 and box[2] <= width and box[3] <= height:
            yield align, box


def _touches(box: Box, others: NDArray[np.float64]) -> bool:
    return bool(((others[:, :2] < box[2:]) & (others[:, 2:] > box[:2])).all(axis=1).any())
