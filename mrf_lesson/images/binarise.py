"""From a grey picture to ink and paper."""

import numpy as np
import scipy
import skimage
from numpy.typing import ArrayLike, NDArray


def binarise(grey: ArrayLike) -> NDArray[np.int8]:
    """Turn greys (0 black, 1 white) into ink (+1) and paper (−1)."""
    grey = np.asarray(grey, dtype=np.float32)
    low, high = grey.min(), grey.max()
    if ((grey == low) | (grey == high)).all():
        ink = grey < high if low < high else grey == 0
    else:
        paper = scipy.ndimage.uniform_filter(scipy.ndimage.grey_closing(grey, 31), 15)
        even = grey / np.maximum(paper, 1e-3)
        ink = even < skimage.filters.threshold_otsu(even)
    return np.where(ink, np.int8(1), np.int8(-1))
