"""What a page says about itself: group its pixels by their neighbours, and count.

A pixel's own noise has no say in which group it joins. So a group's average predicts its members
fairly, and its rarer colour is at least as common as the flips. Hatching, halftones and repeated
letters fill groups that have no exceptions. Noise leaves none of those.
"""

import math
from collections.abc import Iterable, Iterator

import numba
import numpy as np
import scipy
from numpy.typing import NDArray

from mrf_lesson.learning.denoising.echoes import kernel_prediction, tiles

NEIGHBOURS = sorted(
    ((i, j) for i in range(-2, 3) for j in range(-2, 3) if i or j), key=lambda step: np.hypot(*step)
)
SIZES = (4, 8, 12, 20)
LEVELS = (-0.97, -0.9, -0.75, -0.5, 0, 0.5, 0.75, 0.9, 0.97)  # of a mean: finest where it is sure
TRUST = 24  # how many members a group needs to count for as much as the coarser one


def votes(y: NDArray, window: tuple[int, int]) -> NDArray[np.float32]:
    """The sum of y over the window around each pixel, leaving out the pixel itself."""
    total = scipy.ndimage.uniform_filter(y, window, np.float32, mode="constant") * math.prod(window)
    return np.round(total - y, 2)  # so that equal votes are exactly equal


def lone(y: NDArray) -> NDArray[np.bool_]:
    """The pixels that differ from all eight of their neighbours."""
    return votes(np.sign(y), (3, 3)) * np.sign(y) == -8


def agreement(y: NDArray, where: NDArray[np.bool_]) -> float:
    """How much more pixels follow adjacent ones than those further off, in standard errors."""
    if not where.any():
        return 0
    y = (y - y[where].mean(dtype=np.float32)) * where
    adjacent = (votes(y, (1, 3)) + votes(y, (3, 1))) / 4
    excess = np.mean((y * (adjacent - votes(y, (11, 11)) / 120))[where])
    return float(excess * np.sqrt(2 * where.sum()) / (np.mean(y[where] ** 2) + 1e-9))


def contexts(y: NDArray) -> Iterator[NDArray[np.uint32]]:
    """Number each pixel's 4, 8, 12 and 20 nearest neighbours, in base 3: paper, missing, ink."""
    digits = (np.pad(np.sign(y), 2) + 1).astype(np.uint8)
    code = np.zeros(y.shape, np.uint32)
    numbers = min(6 * y.size + 1, 2**22 - 3)  # to keep tables small, a few contexts share one
    for count, (i, j) in enumerate(NEIGHBOURS[: max(SIZES)], start=1):
        code *= 3
        code += digits[2 + i :, 2 + j :][: y.shape[0], : y.shape[1]]
        if count in SIZES:
            yield code % numbers


def page_prediction(y: NDArray, readings: NDArray) -> NDArray[np.float32]:
    """Each pixel's mean, from the readings of the other pixels in like surroundings.

    A reading is y, scaled so that noise leaves its average at x. Grouping pixels by their nearest
    neighbours is the idea of DUDE (Weissman and others, 2005). The final groups are of pixels for
    which both that and the page's own kernel predict about the same.
    """
    by_context, by_kernel = _group_means(contexts(y), readings, y != 0), kernel_prediction(y)
    mean = np.empty_like(by_context)
    for tile in tiles(y.shape):
        near = np.digitize(by_context[tile], LEVELS)
        far = np.digitize(by_kernel[tile], np.quantile(by_kernel[tile], np.arange(1, 12) / 12))
        mean[tile] = _group_means([far, far + 12 * near], readings[tile], y[tile] != 0)
    return mean


def _group_means(groupings: Iterable[NDArray], readings: NDArray, seen: NDArray) -> NDArray:
    """The mean reading of the others in each pixel's group, for ever finer groups.

    A small group leans on what the coarser one said.
    """
    mean = np.zeros(readings.size, np.float32)
    for group in groupings:
        numbers = group.ravel().astype(np.uint32)
        _refine(mean, numbers, readings.ravel(), seen.ravel(), int(numbers.max()) + 1)
    return mean.reshape(readings.shape)


@numba.njit(cache=True)
def _refine(mean: NDArray, group: NDArray, readings: NDArray, seen: NDArray, groups: int) -> None:
    """Move each pixel's mean towards the average of the other members of its group."""
    totals, members = np.zeros(groups), np.zeros(groups)
    for i in range(len(mean)):
        totals[group[i]] += readings[i]  # a missing pixel reads 0
        members[group[i]] += seen[i]
    for i in range(len(mean)):
        total, others = totals[group[i]] - readings[i], members[group[i]] - seen[i]
        mean[i] = (total + TRUST * mean[i]) / (others + TRUST)


def coin_tosses(size: int) -> NDArray[np.float32]:
    """Fixed uniform numbers. With a common seed, they would follow noise drawn from that seed."""
    return np.random.default_rng(0x5EED_C0DE).random(size, np.float32)


def split_prediction(y: NDArray, where: NDArray[np.bool_]) -> NDArray[np.float32]:
    """By neighbours alone, for the pixels that `where` marks, each half predicting the other.

    Leaving out only the pixel itself would not do for ranking: it puts a group's exceptions first.
    """
    pixels = y[where].astype(np.float32)
    half, means = coin_tosses(pixels.size) < 0.5, np.zeros((2, pixels.size), np.float32)
    for code in contexts(y):
        for mean, seen in zip(means, (half, ~half), strict=True):
            _refine(mean, code[where], pixels * seen, seen, int(code.max()) + 1)
    return np.where(half, means[1], means[0])
