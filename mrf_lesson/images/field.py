"""A conditional random field for a grey picture: both evidence and links come from the picture.

Two small networks turn what `measures.py` finds into three numbers for each pixel:

    vote    for ink if positive, from how the pixel and its surroundings look
    trust   in the Laplacian, which is positive on an edge's dark side and negative on its light
    grip    on its brighter neighbours: strong, except on the last pixel of a stroke

The evidence is vote + trust × Laplacian, and each link is the grip of its darker end. Over any
patch the Laplacian adds up to the steepness of the patch's rim, so the cut favours patches with
sharp rims, and its border runs where the grip is weak. That idea is from N. Howe, "A Laplacian
energy for document binarization" (2011). `tools/fit_field.py` fits the networks.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numba import njit

from mrf_lesson._pages import Page
from mrf_lesson.core.max_flow import source_side
from mrf_lesson.core.model import Ising
from mrf_lesson.core.pixels import threshold
from mrf_lesson.images.measures import CELL, FAINT, close_up, is_negative, surroundings
from mrf_lesson.images.windows import Greys, blur, halve

Window = tuple[slice, ...]
Network = list[Greys]  # a matrix and a bias for each layer, in turn
WEIGHTS = Path(__file__).with_name("field.npz")
_REACH = 16  # how far outside a window its close-up looks


class Picture:
    """A picture whose surroundings have been measured, ready to be looked at piece by piece."""

    def __init__(self, grey: Greys) -> None:
        self._grey, half = grey, halve(grey)
        self.negative = is_negative(half)
        self._flip = float(grey.min()) + float(grey.max()) if self.negative else 0
        if self.negative:
            half = self._flip - half
        cells = halve(half)
        self._white = max(float(np.quantile(cells, 0.99)), float(cells.max()) / 2)
        self.darkest = float(cells.min()) / self._white
        rows = np.pad(self.greys(np.s_[:: 1 + len(grey) // 100, :]), [(0, 0), (1, 1)], "edge")
        grain = float(np.median(abs(np.diff(rows, 2))))
        self.surroundings = surroundings(np.divide(half, self._white, out=half), grain)
        self.contrast = float(np.exp(self.surroundings[0, 0, 0])) + FAINT

    def greys(self, window: Window) -> Greys:
        """White is 1. They are rounded, so that the file's own scale never settles a tie."""
        levels = abs(self._flip - self._grey[window]) * (4096 / self._white)
        return np.divide(np.rint(levels), 4096, dtype=np.float32)

    def measure(self, window: Window) -> tuple[Iterator[Greys], np.ndarray, Greys, Greys]:
        """A window's close-up, surroundings, Laplacian and softened greys. It starts on a cell."""
        wider = tuple(slice(max(side.start - _REACH, 0), side.stop + _REACH) for side in window)
        inner = tuple(
            slice(side.start - wide.start, side.stop - wide.start)
            for side, wide in zip(window, wider, strict=True)
        )
        cells = tuple(slice(side.start // CELL, -(-side.stop // CELL)) for side in window)
        grey = self.greys(wider)
        g, soft = np.pad(grey, 1, "edge"), blur(grey, 1)
        laplacian = g[2:, 1:-1] + g[:-2, 1:-1] + g[1:-1, 2:] + g[1:-1, :-2] - 4 * grey
        close = (measure[inner] for measure in close_up(grey, soft))
        return close, self.surroundings[cells], laplacian[inner] / self.contrast, soft[inner]

    def field(self, window: Window) -> tuple[Greys, Greys, Greys]:
        """A window's evidence, its links across and its links down."""
        close, around, laplacian, soft = self.measure(window)
        (height, width), (wide, narrow) = soft.shape, networks()
        # The first network sums up each cell's surroundings for the second, which sees pixels.
        per_cell = _run(wide, np.moveaxis(around, -1, 0), around.shape[:2])
        summary = (s.repeat(CELL, 1).repeat(CELL, 0)[:height, :width] for s in per_cell)
        return evidence_and_links(_run(narrow, chain(close, summary), soft.shape), laplacian, soft)


def evidence_and_links(outputs: Greys, laplacian: Greys, soft: Greys) -> tuple[Greys, Greys, Greys]:
    """The field that the networks' three outputs stand for."""
    vote, trust, grip = outputs
    grip = np.maximum(grip, 0) + np.log(1 + np.exp(-abs(grip)))  # a cut needs positive links
    across = np.where(soft[:, :-1] < soft[:, 1:], grip[:, :-1], grip[:, 1:])
    down = np.where(soft[:-1] < soft[1:], grip[:-1], grip[1:])
    return vote + trust * laplacian, across, down


def cut(y: Greys, across: Greys, down: Greys) -> Page:
    """What `graph_cut` finds, without its check on y: a tile inside a blot may be all for ink."""
    return threshold(source_side(y, Ising.from_links(across, down).links(y.shape)))


def layers(network: Network, inputs: Greys) -> list[Greys]:
    """Each layer's weighted sums, a column to a pixel. All but the last are clipped at 0."""
    values = [inputs]
    for n in range(0, len(network), 2):
        values.append(network[n] @ values[-1])
        _shift_and_clip(values[-1], network[n + 1], 0.0 if n + 2 < len(network) else -np.inf)
    return values


@njit(cache=True)
def _shift_and_clip(sums: Greys, bias: Greys, floor: float) -> None:
    for unit in range(len(sums)):
        row, shift, lowest = sums[unit], bias[unit, 0], np.float32(floor)
        for pixel in range(len(row)):
            row[pixel] = max(row[pixel] + shift, lowest)


def _run(network: Network, pictures: Iterable[Greys], shape: tuple[int, ...]) -> Greys:
    """From a picture for each input to a picture for each output."""
    count = network[0].shape[1]
    a_picture: np.dtype = np.dtype((np.float32, shape))
    inputs = np.fromiter(pictures, a_picture, count).reshape(count, -1)
    starts = range(0, inputs.shape[1], 1800)  # so few pixels stay in the processor's cache
    outputs = np.hstack([layers(network, inputs[:, n : n + 1800])[-1] for n in starts])
    return outputs.reshape(-1, *shape)


@cache
def networks() -> tuple[Network, Network]:
    """The fitted networks: for the surroundings, and for the pixel."""
    with np.load(WEIGHTS) as file:
        arrays = list(file.values())
    return arrays[:6], arrays[6:]
