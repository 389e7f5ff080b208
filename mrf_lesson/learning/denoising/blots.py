"""Small blots of one colour, beside the bare spots where such a blot could have fallen.

Dust falls anywhere, so its blots have the same surroundings as bare spots do. A dot does not: it
keeps company with a letter, or keeps its distance from other dots.
"""

import numpy as np
import scipy
from numpy.typing import NDArray

from mrf_lesson.learning.denoising.contexts import coin_tosses

SPECK, BLOT = 12, 36  # the most pixels in a speck, and in a few that touch or a small letter
SPOTS = 40_000  # a larger page is sampled
Mask = NDArray[np.bool_]
Box = tuple[int, int, int, int]  # how far it reaches up, down, left and right of a place


class Blots:
    """Each array has an entry for every place: the middle of each blot, and then the spots."""

    def __init__(self, ink: Mask, smallest: int) -> None:
        labels, _ = scipy.ndimage.label(ink, np.ones((3, 3)))
        sizes = np.bincount(labels[ink], minlength=1)
        small = (sizes > 0) & (sizes <= BLOT)
        self.ink, self.strokes = ink, (sizes > BLOT)[labels]
        self._pixels = np.argwhere(small[labels])
        self._owners = (np.cumsum(small) - 1)[labels[tuple(self._pixels.T)]]
        totals = [np.bincount(self._owners, along) for along in self._pixels.T]
        middles = np.transpose(totals // sizes[small]).astype(int)
        area = max(ink.size / SPOTS, 1)  # how much of the page each spot stands for
        spots = np.argwhere(coin_tosses(ink.size).reshape(ink.shape) < 1 / area)
        self.places = np.vstack([middles, spots])
        self.sizes = np.pad(sizes[small], (0, len(spots)))  # 0 for a spot
        self.areas = np.where(self.sizes == 0, area, 0)  # 0 for a blot
        self._offsets = self._pixels - middles[self._owners]
        reach = np.zeros((len(self.places), 4), int)  # up, down, left and right
        np.maximum.at(reach, self._owners, self._offsets.repeat(2, axis=1) * (-1, 1, -1, 1))
        self.is_compact = np.maximum(reach[:, :2].sum(1), reach[:, 2:].sum(1)) < 6  # not an l
        self.is_speck = self.is_compact & (self.sizes >= smallest) & (self.sizes <= SPECK)
        self._running = np.pad(ink, (1, 0)).cumsum(0, np.int32).cumsum(1, np.int32)

        # Here a typical speck would touch nothing at all, and here it would touch no writing.
        typical = np.median(reach[self.is_speck], axis=0) if self.is_speck.any() else np.zeros(4)
        up, down, left, right = np.ceil(typical).astype(int) + 1
        self.clear = self.ink_in((up, down, left, right)) == 0
        writing = ink & ~self.pixels_of(self.is_speck | (self.sizes == 1))
        near_writing = scipy.ndimage.maximum_filter(writing, (up + down + 1, left + right + 1))
        self.roomy = self.clear | ~near_writing[tuple(self.places.T)]

    def ink_in(self, box: Box) -> NDArray:
        """The ink in a box round each place. A blot's own ink is left out."""
        up, down, left, right = box
        top, left_side = np.clip(self.places - (up, left), 0, self.ink.shape).T
        bottom, right_side = np.clip(self.places + (down + 1, right + 1), 0, self.ink.shape).T
        total = self._running[bottom, right_side] - self._running[top, right_side]
        total -= self._running[bottom, left_side] - self._running[top, left_side]
        inside = np.all((self._offsets >= (-up, -left)) & (self._offsets <= (down, right)), axis=1)
        return total - np.bincount(self._owners[inside], minlength=len(total))

    def gaps(self, which: Mask, count: int = 1) -> NDArray:
        """How far it is from each place to the count-th nearest other of these blots."""
        tree = scipy.spatial.KDTree(self.places[which])
        distances, _ = tree.query(self.places, [count, count + 1])
        return np.where(which, distances[:, 1], distances[:, 0])

    def pixels_of(self, which: Mask) -> Mask:
        """A picture of these blots alone."""
        picture = np.zeros_like(self.ink)
        picture[tuple(self._pixels[which[self._owners]].T)] = True
        return picture
