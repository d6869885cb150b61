"""Names on the map, each straight above or below its mark and clear of every other."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

FONT_SIZE, LONGEST = 11, 150
# Names are placed afresh for each range of the plot's width. One that spans its own mark's x and
# is clear at the narrow end of a range stays clear, since widening only moves things apart.
_WIDTHS = (250, 420, 600, 10_000)
_PIXELS_A_NAME = 40
_LETTER, _HALF_LINE, _MARK, _GAP = 6.2, 7, 6, 3
_REACHES = range(18, 150, 6)
_ALIGNS = {"center": 0.5, "left": 0.0, "right": 1.0}
_PLACES = list(product(_REACHES, (1, -1), _ALIGNS))
_PLACE_RISES = np.array([reach * side for reach, side, _ in _PLACES])
_PLACE_SHARES = np.array([_ALIGNS[align] for *_, align in _PLACES])

Boxes = NDArray[np.float64]
"""A row a box: the least x and y, then the greatest."""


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
            boxes = _places(player, x, y)
            middles = boxes[:, 1::2].mean(axis=1)
            ends = np.where(middles > y, boxes[:, 1], boxes[:, 3])
            leads = _boxes(x - _GAP, np.minimum(y, ends), x + _GAP, np.maximum(y, ends))
            inside = (boxes[:, :2] >= 0).all(axis=1) & (boxes[:, 2:] <= (width, height)).all(axis=1)
            touching = _touch(boxes, np.vstack([marks, names, lines])) | _touch(leads, names)
            for best in np.flatnonzero(inside & ~touching)[:1]:
                names, lines = np.vstack([names, boxes[best]]), np.vstack([lines, leads[best]])
                ys = (y / height, middles[best] / height, ends[best] / height)
                least = 0 if width == _WIDTHS[0] else width
                labels.append(_Label(player, x / width, *ys, _PLACES[best][-1], least, wider))
    return pl.DataFrame(labels, _Label._fields, orient="row")


def _places(name: str, x: float, y: float) -> Boxes:
    """Where the name could go, nearest first."""
    length = min(_LETTER * len(name), LONGEST)
    left, low = x - _PLACE_SHARES * length - _GAP, y + _PLACE_RISES - _HALF_LINE
    return _boxes(left, low, left + length + 2 * _GAP, low + 2 * _HALF_LINE)


def _boxes(*edges: ArrayLike) -> Boxes:
    return np.column_stack(np.broadcast_arrays(*edges))


def _touch(boxes: Boxes, others: Boxes) -> NDArray[np.bool_]:
    """Whether each box overlaps any of the others."""
    left, low, right, high = boxes.T[..., None]
    across = (others[:, 0] < right) & (others[:, 2] > left)
    return np.asarray((across & (others[:, 1] < high) & (others[:, 3] > low)).any(axis=1))
