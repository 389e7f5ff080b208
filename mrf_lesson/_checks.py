"""Checks on what callers pass in. Each returns a clean array or says how to mend the input."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Page = NDArray[np.int8]  # ink is +1, paper is -1

_CURE = (
    "ink must be +1 and paper -1. Use np.where(is_ink, 1, -1), or ml.load_image for a file "
    "(2 * image - 1 overflows on uint8)."
)


def as_grid(values: ArrayLike, name: str) -> NDArray:
    """A non-empty 2-D array of finite numbers."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Fill them in first, with .filled(value).")
    try:
        grid = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} has rows of different lengths. Make them equal.") from error
    if grid.dtype.kind not in "biuf":
        raise ValueError(
            f"{name} must be an array of real numbers, but is a {type(values).__name__} "
            f"of dtype {grid.dtype}. To read a file, use ml.load_image."
        )
    if grid.ndim == 3 and grid.shape[2] in (3, 4):
        raise ValueError(
            f"{name} has shape {grid.shape}, which looks like a colour image. "
            "Use ml.load_image to turn a picture into ±1."
        )
    if grid.ndim != 2 or grid.size == 0:
        raise ValueError(
            f"{name} must be 2-D and not empty, but has shape {grid.shape}. "
            "Write a single row as [[1, -1, 1]]."
        )
    if grid.dtype.kind == "f" and not np.isfinite(grid).all():
        raise ValueError(f"{name} contains NaN or infinity. Replace those entries with numbers.")
    return grid


def is_two_tone(grid: NDArray) -> bool:
    """Whether every entry is +1 or -1."""
    return grid.dtype.kind != "b" and bool((np.abs(grid) == 1).all())


def as_page(image: ArrayLike, name: str = "x") -> Page:
    """A ±1 image as C-ordered int8. It may be the caller's own array: copy before writing."""
    grid = as_evidence(image, name)
    if grid.dtype != np.int8:
        raise ValueError(
            f"{name} must hold only +1 and -1, but has other values, from {grid.min():g} to "
            f"{grid.max():g}. Use ml.threshold({name}) to turn grey values into ±1."
        )
    return grid


def as_evidence(image: ArrayLike, name: str = "y") -> NDArray:
    """An observed image, C-ordered: int8 if it is ±1, and float64 if it is grey around ±1."""
    grid = as_grid(image, name)
    if is_two_tone(grid):
        return np.ascontiguousarray(grid, dtype=np.int8)
    if _looks_like_brightness(grid):
        raise ValueError(
            f"{name} looks like a 0/1 or 0/255 image ({grid.dtype}, from {grid.min():g} to "
            f"{grid.max():g}), but {_CURE}"
        )
    return np.ascontiguousarray(grid, dtype=np.float64)


def as_means(values: ArrayLike, name: str) -> NDArray:
    """A page whose pixels may be undecided: anything from -1 to 1."""
    grid = as_grid(values, name)
    is_zero_one = grid.min() == 0 and grid.max() > 0 and bool((grid % 1 == 0).all())
    if is_zero_one or grid.dtype.kind == "b":
        raise ValueError(f"{name} looks like a 0/1 or 0/255 image, but {_CURE}")
    if grid.min() < -1 or grid.max() > 1:
        raise ValueError(f"{name} must lie from -1 (paper) to 1 (ink). Rescale or threshold it.")
    return grid


def _looks_like_brightness(grid: NDArray) -> bool:
    if grid.min() < 0:
        return False
    if grid.dtype.kind != "f" or (grid == np.round(grid)).all():
        return True
    # A few noisy readings can all be positive, and so can solid ink, scattered around +1.
    return grid.size > 16 and (grid.max() <= 1 or abs(grid.mean() - 1) > 0.25)


def as_kernel(weights: ArrayLike) -> NDArray[np.float64]:
    """A read-only copy of an odd square array."""
    kernel = np.array(as_grid(weights, "kernel"), dtype=np.float64, order="C")
    rows, columns = kernel.shape
    if rows != columns or rows % 2 == 0:
        raise ValueError(
            f"kernel must be square with an odd side, so that it has a centre, but is "
            f"{rows}×{columns}. Pad it with zeros to 3×3, 5×5, ..."
        )
    kernel.flags.writeable = False
    return kernel


def same_shape(**images: NDArray) -> None:
    """Refuse images that do not line up pixel for pixel."""
    if len({image.shape for image in images.values()}) > 1:
        shapes = " and ".join(f"{name} has shape {image.shape}" for name, image in images.items())
        raise ValueError(f"The images must have the same shape, but {shapes}.")


def as_number(value: float, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number from `low` to `high`."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")
    if not low <= value <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {allowed}, not {value!r}.")
    return float(value)


def as_count(value: int, name: str, low: int = 0, high: float = math.inf) -> int:
    """A whole number from `low` to `high`."""
    if not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    return int(as_number(value, name, low, high))


def as_odd_size(size: int) -> int:
    """The side of a window that has a centre and some neighbours."""
    if as_count(size, "size", low=3) % 2 == 0:
        raise ValueError(f"size must be odd, so that the window has a centre. Try {size + 1}.")
    return int(size)


def one_of(value: str, name: str, choices: tuple[str, ...]) -> None:
    """Refuse an unknown option."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
