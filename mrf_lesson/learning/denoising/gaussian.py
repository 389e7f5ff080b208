"""Gaussian noise: the scatter of a grey page's blank parts, which must lie around −1."""

import numpy as np
from numpy.typing import NDArray

from mrf_lesson.learning.denoising.floors import quietest


def flat_readings(y: NDArray, nearby: list[NDArray]) -> NDArray:
    """Values that would all be 1 but for the noise."""
    readings = max((-y[quietest(vote)] for vote in nearby), key=np.mean)
    # A halftone has no blank parts. But noise around ±1 has 3 mean(y²)² − mean(y⁴) = 2.
    square = np.mean(y**2)
    in_scale = square > 0.99 and abs(3 * square**2 - np.mean(y**4) - 2) < square / 2
    if in_scale and readings.mean() < 0.9 and readings.var() > 0:
        return 1 + (readings - readings.mean()) * np.sqrt(max(square - 1, 0) / readings.var())
    return readings


def check_scale(y: NDArray, nearby: list[NDArray]) -> None:
    """Refuse grey pixels that are not scattered around −1 and +1."""
    readings = flat_readings(y, nearby)
    level, sigma = float(readings.mean()), float(readings.std())
    doubt = 5 * sigma / np.sqrt(readings.size)
    # Noise on ±1 only adds to a mean square of 1.
    in_scale = 0.5 - doubt <= level <= 1.5 + doubt and np.mean(y**2) > 0.5
    if readings.size >= 20 and not in_scale:
        raise ValueError(
            f"y spans {np.ptp(y):.3g} from lightest to darkest, but a grey page must be "
            "scaled so that paper averages -1 and ink +1. Rescale it, or use ml.load_image."
        )
    # Ink at 0 lowers the mean square as much as it lowers the mean. Ink at −1 would not lower it.
    mean_drop = level * (level + float(y.mean()))
    square_drop = float(np.mean(readings**2) - np.mean(y**2))
    if readings.size >= 100 and square_drop > max(0.85 * mean_drop, doubt * (2 + sigma), 0.01):
        raise ValueError(
            "y looks like a 0/1 image with noise on it, but a grey page must be scaled so that "
            "paper averages -1 and ink +1. Use 1 - 2 * y if paper is 1, or ml.load_image."
        )
