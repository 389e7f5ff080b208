"""Dust, and holes in the ink: specks of several pixels.

As with flips, their rate is a floor. Count the blots in the places where writing is least likely to
have put one, and keep the lowest count. Then erase the kinds of blot that this rate explains.
"""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from mrf_lesson.learning.denoising.blots import SPECK, Blots, Mask
from mrf_lesson.learning.denoising.floors import limits, lowest
from mrf_lesson.learning.denoising.noise import Noise
from mrf_lesson.learning.denoising.regions import block_pixels, core, split

WINDOWS = ((7, 7), (20, 20), (0, 60), (60, 0), (2, 60), (60, 2))  # how far they reach each way
FEWEST = 6  # specks that it takes to show dust
SMUDGE = 5e-4  # dust may lie in bunches, if it covers less of the page than this
BLOCK = 16


class Dust(NamedTuple):
    """Specks of one colour: how many, on what part of the page, and which ones touch nothing."""

    noise: Noise
    colour: int
    where: Mask
    loose: Mask


def find_specks(y: NDArray, colour: int, flip_rate: float) -> list[Dust]:
    """Any specks of this colour that the flips do not explain. Paper must be −1."""
    if flip_rate > 0.04 or min(y.shape) < 3 * BLOCK:  # so many flips make blots of their own
        return []
    blots = Blots(y == colour, smallest=2 if flip_rate else 1)
    if blots.areas[blots.clear].sum() < 0.05 * np.sum(y != colour):
        return []  # there are no bare places, as in hatching
    block = tuple(blots.places.T // BLOCK)
    k, n = np.zeros((2, *(-(-side // BLOCK) for side in y.shape)))
    np.add.at(k, block, blots.is_speck & blots.clear)
    np.add.at(n, block, blots.areas * blots.clear)

    def dust_on(region: Mask) -> list[Dust]:
        # A patch was picked for its blots, and a photo has holes of its own: be strict with those.
        quiet = _floor(blots, region[block], strict=colour < 0 or not region.all())
        if quiet is None:
            return []
        sizes = blots.sizes[quiet & blots.clear & blots.is_speck]
        size = round(max(np.median(sizes), min(sizes.max(), 2)))
        roomy = quiet & blots.roomy
        counted = blots.is_speck | ((blots.sizes > SPECK) & (blots.sizes <= 2 * size))  # two touch
        cover = float(blots.sizes[roomy & counted].sum() / blots.areas[roomy].sum())
        singles = np.sum(roomy & (blots.sizes == 1)) / blots.areas[roomy].sum()
        if cover < 1.5 * flip_rate or singles > 1.2 * flip_rate + 0.002:
            return []  # flips, or the dots of a dither, make blots when they touch
        inside = block_pixels(core(region), y.shape, BLOCK)
        writing = blots.ink & ~blots.pixels_of(blots.is_compact)
        needed = 0.1 if region.all() else 0.5
        if cover > 0.2 or writing[inside].sum() <= needed * blots.ink[inside].sum():
            return []  # the dots are the picture
        noise = Noise(
            flip_rate=cover if colour > 0 else cover * float(np.mean(y > 0)),
            by_colour=None if colour > 0 else (0.0, cover),
            speck_size=size,
            share=float(region.mean()),
        )
        where = ~core(~region)  # a border is only known to within a block
        loose = blots.pixels_of(_explained(blots, quiet, where[block]))
        return [Dust(noise, colour, block_pixels(where, y.shape, BLOCK), loose)]

    everywhere = np.ones(k.shape, bool)
    dusty, *rest = split(everywhere, k, np.maximum(n, k), side_cost=1.2)
    if colour > 0 and not flip_rate and rest and dusty.mean() > 0.3 and (found := dust_on(dusty)):
        return dust_on(rest[0]) + found
    return dust_on(everywhere)


def _floor(blots: Blots, inside: Mask, strict: bool) -> Mask | None:
    """The places that have the lowest rate of specks, if those lie there as dust would."""
    spots, specks = (inside & blots.clear & which for which in (blots.areas > 0, blots.is_speck))
    if min(specks.sum(), spots.sum()) < FEWEST:
        return None

    def lowest_by(ranking: NDArray, share: float) -> Mask:
        return inside & (ranking <= np.quantile(ranking[spots], share, method="lower"))

    def count(group: Mask) -> tuple[int, int]:
        return (k := int(specks[group].sum())), max(k, int(blots.areas[spots & group].sum()))

    gaps = blots.gaps(blots.is_speck)
    rankings = [blots.ink_in((rows, rows, across, across)) for rows, across in WINDOWS] + [-gaps]
    groups = [lowest_by(ranking, share) for ranking in rankings for share in (0.25, 0.5)]
    counts = [*map(count, groups)]
    k, area = lowest(counts)
    outnumbered = count(inside)[0] / count(inside)[1] > 5 * k / area  # by dots, which can stray
    if k < FEWEST * (3 if outnumbered else 1):
        return None
    # Dust is as common beside a speck as anywhere. The more there is at stake, the surer of that
    # we must be.
    rate, beside_another = k / area, count(lowest_by(gaps, 0.25))
    spaced = limits(*beside_another, z=1 if rate > 0.01 else 3)[1] < 0.75 * rate
    bunched = limits(*beside_another, z=2)[0] > (2 if strict else 5) * rate
    if spaced or (bunched and (strict or blots.sizes[specks].sum() > SMUDGE * blots.ink.size)):
        return None
    return groups[counts.index((k, area))]


def _explained(blots: Blots, quiet: Mask, where: Mask) -> Mask:
    """The blots that are more often dust than not, among those alike in size and surroundings."""
    # The writing may have dots of the same size, but they keep to a letter or to a line of print.
    sides = (6, -1, 1, 1), (-1, 6, 1, 1), (1, 1, 6, -1), (1, 1, -1, 6)
    clues = [*(blots.ink_in(side) > 0 for side in sides), blots.ink_in((0, 0, 80, 80)) > 8]
    sample = quiet & blots.clear & ~clues[1]  # with nothing below, so not the dot of an i
    classes = (2 * np.log2(np.maximum(blots.sizes, 1))).astype(int)
    seen = np.bincount(classes, sample & blots.is_speck)
    rates = np.where(seen > 1, seen - 0.5, 0) / max(blots.areas[sample].sum(), 1)
    suspects = where & blots.is_compact & (blots.sizes > 0) & (rates[classes] > 0)
    # In a halftone, eight lie within the room that two specks of dust would have.
    crowded = np.pi * blots.gaps(suspects, 8) ** 2 < 2 / max(rates.sum(), 1e-12)
    crowded &= blots.sizes[suspects & crowded].sum() > SMUDGE * blots.ink.size

    def expected_and_found(setting: NDArray) -> tuple[NDArray, NDArray]:
        """For each blot: how many like it the dust would give, and how many others there are."""
        room = np.bincount(setting, blots.areas * (where & blots.clear))
        kinds = classes * len(room) + setting
        return rates[classes] * room[setting], np.bincount(kinds, suspects & blots.clear)[kinds] - 1

    expected, found = expected_and_found(np.zeros_like(classes))
    by_size = suspects & (found < 1.5 * expected)
    expected, found = expected_and_found(np.dot((1, 2, 4, 8, 16), clues))
    by_setting = suspects & blots.clear & (found <= 2 * expected + np.sqrt(expected))
    thinner_than_the_pen = where & (blots.sizes < _pen_width(blots.strokes) ** 2 / 2)
    return (by_size | by_setting | thinner_than_the_pen) & ~crowded


def speck_evidence(y: NDArray, dust: Dust) -> NDArray[np.float32]:
    """How much a pixel says for its colour, once the loose specks are gone and the rest cling on.

    The pixels of a speck are wrong together, so each counts for less. One in a stroke or a gap that
    is too thin to hide a speck counts in full.
    """
    size, eta = dust.noise.speck_size, np.arctanh(1 - 2 * dust.noise.level)
    strength, side = np.where(dust.where, np.float32(eta), np.inf), int(np.sqrt(size))
    strength[scipy.ndimage.grey_opening(y == dust.colour, (side, side))] /= size**0.55
    if dust.colour > 0:  # dust may come with holes, which thin strokes cannot show
        strength[scipy.ndimage.grey_opening(y < 0, (side, side))] /= size**0.45
    else:
        strength[y > 0] = np.inf
    return strength


def _pen_width(strokes: Mask) -> float:
    """Twice the area of the ink over the length of its outline, but no more than a speck is."""
    outline = sum(np.count_nonzero(np.diff(strokes, axis=axis)) for axis in (0, 1))
    return min(2 * np.count_nonzero(strokes) / max(outline, 1), 4)
