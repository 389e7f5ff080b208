"""From a grey picture to ink and paper: a random field, and one cut."""

from itertools import product

import numpy as np
import scipy
from numpy.typing import ArrayLike
from PIL import Image

from mrf_lesson._checks import as_count
from mrf_lesson._pages import Page, as_page
from mrf_lesson._progress import progress
from mrf_lesson.core import pixels
from mrf_lesson.core.model import Ising
from mrf_lesson.images import lighting
from mrf_lesson.images.field import Picture, cut
from mrf_lesson.images.measures import CELL
from mrf_lesson.images.windows import Greys

_TILE, _MARGIN = 432, 8  # a large picture is cut in overlapping tiles, to spare memory
_LETTER = 60  # pixels; a page with less ink is blank
_DEEPEST_SHADOW = 0.22  # of white. A picture that goes darker is not blank, even if it has no edge


def binarise(grey: ArrayLike) -> Page:
    """Turn greys (0 is black) into ink (+1) and paper (−1), despite shadows and stains.

    This is `graph_cut(*ink_field(grey))`, a tile at a time. A two-tone picture is kept pixel
    for pixel.

    >>> ml.binarise([[0.9, 0.2, 0.9]]).tolist()
    [[-1, 1, -1]]
    """
    grey = lighting.as_greys(grey)
    if (level := _two_tone_level(grey)) is not None:
        return pixels.threshold(grey < level)
    picture, page = Picture(grey), np.empty(grey.shape, np.int8)
    tiles = list(product(*map(_tiles, grey.shape)))
    for (rows, kept_rows), (columns, kept_columns) in progress(tiles, "Finding the ink"):
        ink = cut(*picture.field((rows, columns)))
        page[rows, columns][kept_rows, kept_columns] = ink[kept_rows, kept_columns]
    if picture.darkest < _DEEPEST_SHADOW and np.count_nonzero(page > 0) < _LETTER:
        return pixels.threshold(grey < (float(grey.min()) + float(grey.max())) / 2)
    return page


def ink_field(grey: ArrayLike) -> tuple[Greys, Ising]:
    """The random field behind `binarise`: evidence y, positive for ink, and a model with links.

    A two-tone picture is its own evidence, and has no links.

    >>> grey = ml.load_grey(ml.example_photo())[170:260, 50:200]
    >>> y, model = ml.ink_field(grey)
    >>> np.array_equal(ml.graph_cut(y, model).image, ml.binarise(grey))
    True
    """
    grey = lighting.as_greys(grey)
    if (level := _two_tone_level(grey)) is not None:
        y = pixels.threshold(grey < level).astype(np.float32)
        return y, Ising.from_links(np.zeros_like(y[:, 1:]), np.zeros_like(y[1:]))
    y, across, down = Picture(grey).field(np.s_[0 : grey.shape[0], 0 : grey.shape[1]])
    return y, Ising.from_links(across, down)


def shrink(page: ArrayLike, fit: tuple[int, int] = (300, 400)) -> Page:
    """Scale a ±1 page down, if need be, to `fit` (rows, columns), keeping its proportions.

    The share of ink is kept too: a majority vote would wipe out every thin stroke.

    >>> ml.shrink(np.ones((600, 600))).shape
    (300, 300)
    """
    page = as_page(page, "page")
    if np.shape(fit) != (2,):
        raise ValueError(f"fit must be (rows, columns), such as (300, 400), not {fit!r}.")
    rows, columns = (as_count(side, "fit", low=1) for side in fit)
    scale = min(rows / page.shape[0], columns / page.shape[1])
    if scale >= 1:
        return page.copy()
    size = max(1, round(page.shape[1] * scale)), max(1, round(page.shape[0] * scale))
    cover = Image.fromarray(page > 0).convert("L").resize(size, Image.Resampling.BOX)
    ink_above = size[0] * size[1] - np.cumsum(cover.histogram())
    level = np.abs(ink_above - np.asarray(cover).sum() / 255).argmin()
    return pixels.threshold(np.asarray(cover) > level)


def _two_tone_level(grey: Greys) -> float | None:
    """The level between ink and paper if the picture has only those two tones, else None."""
    low, high = float(grey.min()), float(grey.max())
    if high - low <= 0.02 * high:  # one tone: paper, unless it is black
        return 0.0 if high > 0 else 1.0
    if ((grey == low) | (grey == high)).all():
        return (low + high) / 2
    # A lossy file adds other greys, but only where black meets white.
    step = lighting.working_step(grey)
    sample = grey[::step, ::step]
    dark = sample < (low + high) / 2
    if dark.all() or not dark.any():
        return None
    low, high = float(np.median(sample[dark])), float(np.median(sample[~dark]))
    off_tone = np.abs(sample - np.where(dark, low, high)) > 0.15 * (high - low)
    at_edge = scipy.ndimage.morphological_gradient(sample, 5) > 0.7 * (high - low)
    return (low + high) / 2 if low < 0.25 * high and (off_tone & ~at_edge).mean() < 2e-4 else None


def _tiles(length: int) -> list[tuple[slice, slice]]:
    """Along one side: each tile with its margins, and the part of that which is kept."""
    count = -(-length // _TILE)
    size = CELL * -(-length // (count * CELL))
    return [
        (
            slice(max(start - _MARGIN, 0), start + size + _MARGIN),
            slice(m := min(start, _MARGIN), m + size),
        )
        for start in range(0, length, size)
    ]
