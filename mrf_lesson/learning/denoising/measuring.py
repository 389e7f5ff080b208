"""Measuring the noise: it is what is left where the neighbours leave no doubt.

On blank paper every ink pixel is noise, so pick the pixels whose surroundings look most like paper,
and count. A pixel has no say in its own selection, so the noise on those chosen is a fair sample.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mrf_lesson._checks import as_grid
from mrf_lesson.learning.denoising.contexts import agreement, coin_tosses, split_prediction, votes
from mrf_lesson.learning.denoising.echoes import kernel_prediction
from mrf_lesson.learning.denoising.floors import (
    floor_rate,
    limits,
    lowest,
    on_texture,
    quietest,
    surest,
    thickens,
)
from mrf_lesson.learning.denoising.gaussian import check_scale, flat_readings
from mrf_lesson.learning.denoising.noise import Noise

# A square suits margins. A thin strip fits between lines of close print, whichever way they run.
WINDOWS = ((7, 7), (21, 21), (1, 101), (101, 1))
ENOUGH = 1_500_000  # pixels to count; a larger page is sampled


def background(y: ArrayLike) -> int:
    """The commoner colour: −1 on most pages, and +1 for light writing on a dark ground.

    >>> ml.denoising.background(-ml.example("bayes"))
    1
    """
    return 1 if as_grid(y, "y").mean() > 0 else -1


def blank_pixels(y: ArrayLike, window: tuple[int, int] = WINDOWS[0]) -> NDArray[np.bool_]:
    """The quarter or so of the pixels whose neighbours look most like background.

    >>> clean = ml.example("bayes")
    >>> float(clean[ml.denoising.blank_pixels(ml.flip_noise(clean, 0.2))].mean().round(2))
    -1.0
    """
    return quietest(-background(y) * votes(as_grid(y, "y").astype(np.float32), window))


class Gauge:
    """Measures the noise on any part of one page, whose paper must be −1. A rim is left out."""

    def __init__(self, y: NDArray, rim: int = 0) -> None:
        self.y, self.grey = y, y.dtype.kind == "f"
        self.counted, self.missing = y != 0, float(np.mean(y == 0))
        if rim and min(y.shape) > 5 * rim:
            self.counted &= np.pad(np.ones(np.subtract(y.shape, 2 * rim), bool), rim)
        if y.size > ENOUGH:
            self.counted &= coin_tosses(y.size).reshape(y.shape) < ENOUGH / y.size
        self.pixels = y[self.counted]
        self.adjacent = votes(y, (3, 3))[self.counted]
        square, large, *strips = (self._mean_vote(window) for window in WINDOWS)
        self.close_by = {3: self.adjacent / 8, 5: self._mean_vote((5, 5)), 7: square}
        # Ways to rank the pixels from surely paper to surely ink.
        self.nearby = [square, large, *(square + 2 * strip for strip in strips)]
        if self.grey:
            check_scale(self.pixels, self.nearby)
        else:  # a halftone has no blank parts, but it has contexts in which ink never appears
            by_context = split_prediction(y, self.counted)
            by_kernel = kernel_prediction(y)[self.counted]
            self.nearby += [by_context, by_kernel, by_context + by_kernel]

    def noise(self, where: NDArray[np.bool_]) -> Noise:
        """The noise on the pixels that `where` marks."""
        part = where[self.counted]
        if self.grey:
            readings = flat_readings(self.pixels[part], [vote[part] for vote in self.nearby])
            return Noise(sigma=round(float(readings.std()), 6))
        return self._flips(where) if part.any() else Noise(flip_rate=0.0)

    def grain(self, where: NDArray[np.bool_], colour: int) -> float:
        """At least how often a pixel differs from eight neighbours that are all of this colour."""
        part = where[self.counted]
        hemmed = self.pixels[part & (self.adjacent == 8 * colour)]
        return float(limits(np.sum(hemmed != colour), max(hemmed.size, part.sum() // 50), z=3)[0])

    def _mean_vote(self, window: tuple[int, int]) -> NDArray:
        """The mean of the other pixels in each window, of those that are there."""
        total, there = (votes(v, window)[self.counted] for v in (self.y, np.abs(np.sign(self.y))))
        return total / np.maximum(there, 1)

    def _spaced_dots_limit(self, where: NDArray[np.bool_]) -> float:
        """Flips fall side by side as often as chance has it. Dots that do so less are stipple.

        A share d of true dots gives neighbours a covariance of −d² at the lowest. That puts a
        least value on d, and so a limit on the flips, which are the rest of the ink.
        """
        ink, limit = self.y[where & self.counted] > 0, 1.0
        for side, around in self.close_by.items():
            covariance = np.mean((ink - ink.mean()) * around[where[self.counted]]) / 2
            error = ink.var() * np.sqrt(2 / (ink.size * (side**2 - 1)))
            if covariance < -3 * error:
                limit = min(limit, ink.mean() - np.sqrt(-covariance))
        return max(float(limit), 0)

    def _flips(self, where: NDArray[np.bool_]) -> Noise:
        """Each colour flips no more often than it shows wrong where it is surest."""
        part = where[self.counted]
        ink, rankings = self.pixels[part] > 0, [vote[part] for vote in self.nearby]
        wide, sure, surer = surest(ink, rankings, (0.4, 0.2, 0.07))
        limit, grain = limits(*lowest([sure, surer]), z=2)[1], self.grain(where, -1)
        if limit > 0.47:  # too many to tell from a random code
            return Noise(flip_rate=0.0)
        is_level = wide[0] / wide[1] < limits(*lowest([sure, surer]), z=3)[1]
        on_paper = floor_rate(wide if is_level else sure, surer)

        if on_paper:
            order = agreement(self.y, where)  # high on writing, and negative on a dither
            rises = limits(*wide, z=1)[0] > sure[0] / sure[1]
            if abs(order) < 4 and rises and thickens(ink, rankings[1]):
                return Noise(flip_rate=0.0)  # shading: dots that vary, with no finer order
            # On writing the floor is wide, and holds wherever the nearest neighbours are all paper.
            slope = (wide[0] / wide[1] - limit) / (1 - 2 * limit)
            spaced = self._spaced_dots_limit(where)
            if order < -4 or slope > min(limit, 0.03) or grain > limit + 0.005 or spaced < on_paper:
                return on_texture(wide, sure, surer, spaced)
        if on_paper > 0.44:
            return Noise(flip_rate=0.0)

        inked, rankings = max(ink.mean() - on_paper, 0), [-ranking for ranking in rankings]
        sure, surer = surest(~ink, rankings, (0.3 * inked, 0.1 * inked))
        on_ink, ink_limit = floor_rate(sure, surer), limits(*lowest([sure, surer]), z=2)[1]
        # Thin strokes, grain and missing pixels leave no ink quite sure, so it takes a wide gap.
        dropouts = 4 * limit + 3 * grain + 2 * self.missing + 0.01 < on_ink < 0.5 - 8 * limit
        dropouts &= self.grain(where, 1) < ink_limit + 0.02  # or they are the dark of a dither
        lone = np.mean(ink & (self.adjacent[part] == -8)) - on_paper
        dropouts &= lone < (0.06 + on_ink / 2) * inked  # or the ink was in crumbs to begin with
        if not (dropouts or ink_limit < 0.5 * on_paper):
            return Noise(flip_rate=on_paper)
        overall = on_paper + inked / (1 - on_paper - on_ink) * (on_ink - on_paper)
        return Noise(flip_rate=float(overall), by_colour=(on_paper, on_ink))
