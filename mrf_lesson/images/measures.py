"""What is measured about each pixel of a grey picture: its close-up, and its surroundings.

Nothing is decided here. Greys are scaled so that the picture's white is about 1, and sizes are
given as logarithms, so that a weighted sum of them can form any ratio.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import scipy

from mrf_lesson.images.edges import edges, relief
from mrf_lesson.images.windows import Greys, blur, brightest, closing, darkest, halve, median

CELL = 4  # the surroundings are measured once for each square of this side
FAINT = 0.005  # about one level of an 8-bit file
_GROUND = 12  # a median over this many cells each way leaves no writing, dark or light


def close_up(grey: Greys, soft: Greys) -> Iterator[np.ndarray]:
    """The shape of the greys near each pixel, as 24 pictures. `soft` is a slight blur of them."""
    high, low = {0: soft}, {0: soft}
    for before, reach in pairwise((0, 3, 7, 15)):  # each window is built on the one before
        high[reach] = brightest(high[before], reach - before)
        low[reach] = darkest(low[before], reach - before)
    # Shapes are divided by the contrast nearby, so that pencil looks just like print.
    near, far = high[7] - low[7] + 2 * FAINT, high[15] - low[15] + 2 * FAINT

    # Is it darker than its neighbours, at three sizes?
    softer = blur(blur(soft, 1), 2)
    yield from ((a - b) / near for a, b in pairwise([grey, soft, softer, blur(softer, 4)]))

    # If brightness is height, is it on a slope, a bend or a ridge, at two? Beside a cliff?
    fine, coarse = relief(soft), relief(softer)
    yield from (shape / near for shape in (*fine, *coarse, brightest(fine[0], 4)))

    # How far is it from the brightest, the darkest and the bare paper, in two windows?
    for reach, contrast in (3, near), (15, far):
        paper = darkest(high[reach], reach)
        yield from ((level - soft) / contrast for level in (high[reach], low[reach], paper))
    # A ruled line has no brighter paper along its own row or column.
    yield (np.minimum(closing(soft, 10, axes=[0]), closing(soft, 10, axes=[1])) - soft) / near

    # Is it on an edge, and how steep and how long is the nearest one?
    on_edge, steepest, length = edges(soft, fine[0])
    yield from (on_edge, np.log(brightest(steepest, 2) + FAINT))
    yield np.log(1 + np.minimum(brightest(length, 2), 60))

    # How bright, how bold and how grainy is it here?
    yield from (np.log(size + FAINT) for size in (soft, near, far, blur(abs(grey - soft), 2)))


def surroundings(half: Greys, grain: float) -> np.ndarray:
    """The wider scene, from the picture at half size, as an array of (cells down, across, 24)."""
    logs = (np.log(size.clip(0) + FAINT) for size in _sizes_around(half, grain))
    a_picture = np.dtype((np.float16, half[::2, ::2].shape))
    return np.moveaxis(np.fromiter(logs, a_picture, count=24), 0, -1)


def is_negative(half: Greys) -> bool:
    """Whether the picture is mainly light writing on a dark ground, like a chalkboard."""
    cells, step = halve(half), _step(half)
    marks = cells - median(cells, _GROUND)
    votes = marks * abs(marks) * step  # by the outlines, or a sheet's corners would outvote a word
    light, dark = votes.clip(0), (-votes).clip(0)
    if light.sum() <= 2 * dark.sum():
        return False
    height, top = (np.average(values, weights=light) for values in (marks, cells))
    return bool(height > 0.04 * top and np.median(cells) < top - height / 2)  # not a mere banner


def _sizes_around(half: Greys, grain: float) -> Iterator[Greys]:
    cells = halve(half)
    step = _step(half)
    stride = brightest(cells, 2) - darkest(cells, 2)  # as large as `step`, unless the edge is soft
    paper = closing(cells, 2)  # with the strokes painted over
    depth = (paper - darkest(half, 1)[::2, ::2]).clip(0)  # large on a stroke

    # The whole picture. The contrast comes first, since the field needs it too.
    peaks = (_typical_peak(sizes) for sizes in (step, stride, depth))
    for size in *peaks, np.median(step), grain, depth.std(), 1 - cells.min():
        yield np.full_like(cells, size)

    # Wider windows: is there brighter paper all round, darker ink, a sharp edge, grain, writing?
    for reach in 9, 55:
        yield from (closing(cells, reach) - paper, paper - darkest(cells, reach))
        yield brightest(step, reach)
    yield from (paper, _widest_closing(cells) - paper, blur(darkest(step, 2), 3))
    yield from (scipy.ndimage.uniform_filter(depth, side) for side in (15, 91))

    # What is written on ground of this tone, here and anywhere? Light marks make a dark ground a
    # banner, dark ones make it a shadow or a stain, and none leave it a blot or the desk.
    bare = median(cells, _GROUND)
    tone = (63 * np.sqrt(bare.clip(0, 1))).astype(np.intp)

    def mean_by_tone(values: Greys, weights: Greys) -> Greys:
        sums = [np.bincount(tone.ravel(), v.ravel(), 64) for v in (values * weights, weights)]
        total, weight = scipy.ndimage.gaussian_filter1d(sums, 2)
        return (total / (weight + 1e-12)).astype(np.float32)[tone]

    yield from (bare, *(mean_by_tone(edge, np.square(step * step)) for edge in (step, stride)))
    for marks in (cells - bare).clip(0) ** 2, (bare - cells).clip(0) ** 2:
        yield np.sqrt(scipy.ndimage.uniform_filter(marks, 31).clip(0))
        yield np.sqrt(np.sqrt(mean_by_tone(marks**2, np.ones_like(marks))))


def _widest_closing(cells: Greys) -> Greys:
    """Fill every dark patch, however broad, that has something brighter on both sides."""
    skip = 1 + min(cells.shape) // 500  # a large picture needs only a sample
    sample = cells[::skip, ::skip]
    rise = (closing(sample, min(sample.shape) // 2) - sample).repeat(skip, 0).repeat(skip, 1)
    return cells + rise[: len(cells), : cells.shape[1]]


def _step(half: Greys) -> Greys:
    """The range of the greys in and beside each cell, which is large at a sharp edge."""
    return brightest(half, 1)[::2, ::2] - darkest(half, 1)[::2, ::2]


def _typical_peak(sizes: Greys) -> float:
    """A mean in which the large count for far more, so that blank paper hardly counts."""
    weights = sizes * sizes * sizes
    return float((sizes * weights).sum() / (weights.sum() + 1e-12))
