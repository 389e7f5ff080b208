"""A page's own kernel: the weighted sum of a pixel's neighbours that predicts it best.

A halftone or a hatching echoes itself a few pixels further on, and a dither keeps the count of dots
in each patch. A wide kernel, fitted by least squares, finds either. Noise has no echo.
"""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
import scipy
from numpy.typing import NDArray

REACH = 9
TILE = 300  # each part of a large page gets a kernel of its own
SQUARE = 48  # the black squares of a chessboard predict the white, and the white the black


def tiles(shape: tuple[int, ...]) -> Iterator[tuple[slice, slice]]:
    """Equal parts of a page, with sides of at most TILE."""
    cuts = (np.linspace(0, side, -(-side // TILE) + 1).astype(int) for side in shape)
    for rows, columns in product(*map(pairwise, cuts)):
        yield slice(*rows), slice(*columns)


def kernel_prediction(y: NDArray) -> NDArray[np.float32]:
    """Each pixel's expected value, by a kernel that was fitted without it."""
    prediction = np.zeros(y.shape, np.float32)
    for tile in tiles(y.shape):
        seen = y[tile] != 0
        mean = y[tile].sum(dtype=np.float32) / max(int(seen.sum()), 1)
        centred = (y[tile] - mean) * seen
        rows, columns = np.indices(seen.shape, sparse=True)
        black = rows // SQUARE % 2 == columns // SQUARE % 2
        spectrum, padded = scipy.fft.rfft2(centred, _padded(centred)), _padded(centred)
        for squares in black, ~black:
            kernel = scipy.fft.rfft2(best_kernel(centred * ~squares), padded)
            echo = scipy.fft.irfft2(spectrum * kernel, padded)[REACH:, REACH:]  # a convolution
            np.copyto(prediction[tile], mean + echo[: len(rows), : columns.size], where=squares)
    return prediction


def best_kernel(centred: NDArray) -> NDArray[np.float32]:
    """Least squares needs only the mean product of pixels at each offset: the autocorrelation."""
    side, padded = 2 * REACH + 1, _padded(centred)
    products = scipy.fft.irfft2(np.abs(scipy.fft.rfft2(centred, padded)) ** 2, padded)
    # Opposite neighbours have equal weights, so solve for those that come before the centre.
    i, j = np.array(np.divmod(np.arange(side**2 // 2), side)) - REACH
    between = products[i[:, None] - i, j[:, None] - j] + products[i[:, None] + i, j[:, None] + j]
    ridge = (0.01 * products[0, 0] + 1e-6) * np.eye(len(i))
    weights = np.linalg.solve(between + ridge, products[i, j])
    return np.array([*weights, 0, *weights[::-1]], np.float32).reshape(side, side)


def _padded(picture: NDArray) -> list[int]:
    """A size at which a Fourier transform is quick, and does not wrap one edge round to another."""
    return [scipy.fft.next_fast_len(side + 2 * REACH) for side in picture.shape]
