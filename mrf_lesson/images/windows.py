"""Averages and extremes over each pixel's window: speed tricks, not method.

SciPy has these filters, at five times the cost. Here a window grows by joining copies of
a smaller one, so even a huge window takes only a few passes. Edges are continued outwards.
"""

from collections.abc import Callable, Sequence

import numpy as np
import scipy
from numpy.typing import NDArray

Greys = NDArray[np.float32]


def blur(grey: Greys, step: int) -> Greys:
    """Average each pixel with those `step` away, with weights 1, 2, 1 along each axis."""
    return _join(_join(np.pad(grey, step, "edge"), np.add, step), np.add, step) / np.float32(16)


def brightest(grey: Greys, reach: int) -> Greys:
    """The largest value within `reach` rows and columns of each pixel."""
    return _extreme(np.pad(grey, reach, "edge"), np.maximum, reach)


def darkest(grey: Greys, reach: int) -> Greys:
    """The smallest value within `reach` rows and columns of each pixel."""
    return _extreme(np.pad(grey, reach, "edge"), np.minimum, reach)


def closing(grey: Greys, reach: int, axes: Sequence[int] = (0, 1)) -> Greys:
    """Fill every dark mark that is narrower than 2·reach + 1 pixels along any of these axes."""
    margins = [(2 * reach * (axis in axes),) * 2 for axis in (0, 1)]
    padded = np.pad(grey, margins, "edge")  # so a shadow from one side is not a narrow mark
    return _extreme(_extreme(padded, np.maximum, reach, axes), np.minimum, reach, axes)


def median(grey: Greys, reach: int) -> Greys:
    """The median along each row's window, and then along each column's."""
    for _ in range(2):
        rows = np.pad(grey, [(0, 0), (reach, reach)], "edge")
        one_line = scipy.ndimage.median_filter(rows.ravel(), 2 * reach + 1)  # quick only in 1-D
        grey = one_line.reshape(rows.shape)[:, reach:-reach].T
    return np.ascontiguousarray(grey)


def halve(grey: Greys) -> Greys:
    """The mean of each 2×2 block."""
    for axis in 0, 1:
        last = grey.shape[axis] - 1
        firsts = np.arange(0, last + 1, 2)
        grey = grey.take(firsts, axis) + grey.take(np.minimum(firsts + 1, last), axis)
    return grey / np.float32(4)


def _extreme(padded: Greys, pick: Callable, reach: int, axes: Sequence[int] = (0, 1)) -> Greys:
    covered = 1
    while covered <= 2 * reach:
        step = min(covered, 2 * reach + 1 - covered)
        padded, covered = _join(padded, pick, step, axes), covered + step
    return padded


def _join(grey: Greys, combine: Callable, step: int, axes: Sequence[int] = (0, 1)) -> Greys:
    """Combine the four corners of every square of side `step`. The result is that much smaller."""
    if 0 in axes:
        grey = combine(grey[step:], grey[:-step])
    return combine(grey[:, step:], grey[:, :-step]) if 1 in axes else grey
