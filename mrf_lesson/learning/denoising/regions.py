"""Where the noise is. Lone pixels are counted in blocks, and a graph cut finds where they crowd."""

from dataclasses import replace

import numpy as np
import scipy
from numpy.typing import NDArray

from mrf_lesson.core.graph_cut import graph_cut
from mrf_lesson.core.kernels import plus
from mrf_lesson.core.model import Ising
from mrf_lesson.learning.denoising.contexts import agreement, votes
from mrf_lesson.learning.denoising.measuring import Gauge
from mrf_lesson.learning.denoising.noise import Noise

BLOCK = 8
Mask = NDArray[np.bool_]


def noise_by_region(y: NDArray, rim: int = 0) -> list[tuple[Noise, Mask]]:
    """Each level of noise, from the lowest up, with the pixels that have it. Paper must be −1."""
    gauge, everywhere, regions = Gauge(y, rim), np.ones(y.shape, bool), _regions(y)
    if len(regions) == 1:
        return [(gauge.noise(everywhere), everywhere)]

    # A boundary is only known to within a block: measure well inside it, and clean well outside.
    cores = [block_pixels(core(region), y.shape) & gauge.counted for region in regions]
    found = [(gauge.noise(c), r, c) for r, c in zip(regions, cores, strict=True) if c.any()]
    found.sort(key=lambda entry: entry[0].level)
    levels = [noise for noise, _, _ in found[:1]]
    inner, outer = np.zeros((2, *regions[0].shape), np.uint8)  # each block's level
    grainy = any(_is_grainy(gauge, noise, inside) for noise, _, inside in found)
    for noise, region, inside in found[1:]:
        if noise.level > 1.5 * levels[0].level and _is_noisy_writing(gauge, noise, inside, grainy):
            if noise.level > 1.5 * levels[-1].level:
                levels.append(noise)
            inner[region] = outer[~core(~region)] = len(levels) - 1
    if len(levels) > 1:
        return [
            (replace(noise, share=float(np.mean(inner == k))), block_pixels(outer == k, y.shape))
            for k, noise in enumerate(levels)
        ]
    # Random dots that thicken and thin out, with nothing beneath them, are shading.
    parts = [y != 0, *(inside for _, _, inside in found)]
    shading = not gauge.grey and all(abs(agreement(y, part)) < 4 for part in parts)
    return [(Noise(flip_rate=0.0) if shading else gauge.noise(everywhere), everywhere)]


def _is_grainy(gauge: Gauge, noise: Noise, where: Mask) -> bool:
    """Whether a patch has more lone pixels than its flips explain, as a halftone has."""
    grains = np.array([gauge.grain(where, colour) for colour in (-1, 1)])
    return bool(np.any(grains > 1.2 * np.array(noise.rates) + 0.005))


def _is_noisy_writing(gauge: Gauge, noise: Noise, where: Mask, beside_halftone: bool) -> bool:
    """Whether the dots on a patch lie over writing, or are themselves the picture."""
    if gauge.grey:
        return True
    if noise.by_colour and (min(noise.by_colour) > 0 or gauge.y[where].mean() > 0):
        return False
    # A halftone has a small patch of almost any kind, so there it takes more to convince.
    needed = max(4, 3 / where.mean()) if beside_halftone else 3
    return not _is_grainy(gauge, noise, where) and agreement(gauge.y, where) > needed


def _regions(y: NDArray) -> list[Mask]:
    """Sets of blocks, each with one rate of surprises."""
    if y.dtype.kind == "f":
        stray = np.abs(np.abs(y) - 1)
        tests = [(y != 0, stray > np.mean(stray[y != 0]))]
    else:
        vote, known = votes(y, (3, 3)), votes(np.abs(y), (3, 3))
        tests = [((y != 0) & (known > 3) & (vote == -x * known), y == x) for x in (1, -1)]
    regions = [np.ones(_blocks(y != 0).shape, bool)]
    for k, n in 2 * [(_blocks(trials & odd), _blocks(trials)) for trials, odd in tests]:
        regions = [part for region in regions for part in split(region, k * region, n * region)]
    return regions


def split(region: Mask, k: NDArray, n: NDArray, side_cost: float = 3) -> list[Mask]:
    """Part the blocks with a high rate k / n from those with a low one, if there are two rates."""
    blur = scipy.ndimage.gaussian_filter
    high = region & (blur(k * n.sum() - n * k.sum(), 2, output=float) > 0)
    for _ in range(4):
        if not (k[high].any() and n[~high].any()):
            return [region]
        p, q = ((k[part].sum() + 0.5) / (n[part].sum() + 1) for part in (high, ~high))
        q = max(q, p / 50)  # clean print has a few dots
        log_odds = k * np.log(p / q) + (n - k) * np.log((1 - p) / (1 - q))
        if not log_odds.min() < 0 < log_odds.max():
            return [region]
        # Scaled down, the log-odds cannot pass for a 0/1 image.
        high = region & (graph_cut(log_odds / 1000, Ising(plus(), beta=side_cost / 1000)).image > 0)
    parts = [high, region & ~high]
    clear = p > 1.3 * q and min(log_odds[high].sum(), -log_odds[~high].sum()) > 15
    return parts if clear and all(core(part).any() for part in parts) else [region]


def core(blocks: Mask) -> Mask:
    """The blocks that are not on the region's border."""
    return scipy.ndimage.minimum_filter(blocks, 3)


def _blocks(mask: Mask) -> NDArray:
    """How many pixels of each block are true."""
    rows = np.add.reduceat(mask, np.arange(0, mask.shape[0], BLOCK), axis=0, dtype=int)
    return np.add.reduceat(rows, np.arange(0, mask.shape[1], BLOCK), axis=1)


def block_pixels(blocks: Mask, shape: tuple[int, ...], side: int = BLOCK) -> Mask:
    """The pixels of these blocks."""
    return blocks.repeat(side, axis=0).repeat(side, axis=1)[: shape[0], : shape[1]]
