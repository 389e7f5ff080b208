"""A second opinion. The shelf knows only writing, but a page's own patterns know its halftones.

Each predicts every pixel from the others, so the held-out score can compare them patch by patch.
"""

import numpy as np
import scipy
from numpy.typing import NDArray

from mrf_lesson.learning.denoising.contexts import agreement, page_prediction
from mrf_lesson.learning.denoising.noise import SURE
from mrf_lesson.learning.denoising.surveying import Survey

PATCH = 25  # pixels


def second_opinion(page: Survey, mean: NDArray) -> tuple[NDArray, float]:
    """The posterior mean, mended where the page's own patterns score better, and on what share."""
    by_page = np.clip(page_prediction(page.picture, page.readings), -1, 1)
    trust = _trust(page, mean, by_page)
    # A measured rate is an upper bound, so be slow to overrule a pixel.
    cautious = np.tanh(page.cautious_evidence)
    by_page *= 0.9999 - 0.2 * (1 - np.abs(cautious)) * (page.picture != 0)
    own_mean = (by_page + cautious) / (1 + by_page * cautious)
    return mean + trust * (own_mean - mean), float(np.mean(trust[page.noisy] > 0.5))


def _trust(page: Survey, mean: NDArray, by_page: NDArray) -> NDArray:
    """From 0 where the prior predicts a patch better, to 1 where the page's own patterns do."""
    # A chain is slow to forget a pixel's own evidence, which flatters the prior. On writing that
    # does no harm, but on a texture the prior must win by far. One line of print is no texture.
    is_texture = page.noise.rough or agreement(page.picture, page.picture != 0) < -4
    head_start = -min(100 * page.noise.level, 3)  # if the noise is light, it may be the picture
    if is_texture and min(mean.shape) > 2 * PATCH:
        head_start = 10

    # Independent opinions add as fields, and tanh(a + b) = (tanh a + tanh b) / (1 + tanh a tanh b).
    # So a mean with the pixel's own evidence taken out is what the prior predicted for it.
    data = np.tanh(page.evidence)
    by_prior = np.clip((mean - data) / (1 + 1e-6 - mean * data), -1, 1)
    lead = np.log1p(0.998 * by_page * data) - np.log1p(0.998 * by_prior * data)
    lead[np.abs(page.evidence) > SURE] = 0  # a pin's mean says nothing of the prior
    # The page's patterns include its dust. They get no credit for that, and they leave it alone.
    lead -= 0.2 * np.maximum(np.abs(np.tanh(page.cautious_evidence)) - np.abs(data), 0)

    on_patch = scipy.ndimage.uniform_filter(scipy.ndimage.uniform_filter(lead, PATCH), PATCH)
    return scipy.special.expit(on_patch * PATCH**2 / 2 + 1.5 * lead + head_start)
