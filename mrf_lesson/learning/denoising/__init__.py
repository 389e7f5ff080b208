"""`denoise`, and each of its steps. Read the files in this order:

patterns   the prior: an energy for every 4×4 pattern
sampling   its posterior mean, by Gibbs sampling
training   how the priors on the shelf were learned
echoes     a page's own kernel
contexts   what a page says about itself
noise      kinds of noise, and the evidence that each leaves
measuring  how noisy is this page? (with `floors` for flips, and `gaussian` for greys)
choosing   which prior suits it?
blending   where does the page know better?
automatic  the steps put together

`surveying` hands real pages to those steps. It finds margins and enlargement (`framing`), noise on
part of a page (`regions`), and dust (`blots`, `specks`).
"""

from mrf_lesson.learning.denoising.automatic import Denoised, denoise
from mrf_lesson.learning.denoising.blending import second_opinion
from mrf_lesson.learning.denoising.choosing import (
    busiest_part,
    emptiness,
    held_out_score,
    ink_bias,
)
from mrf_lesson.learning.denoising.contexts import page_prediction
from mrf_lesson.learning.denoising.measuring import background, blank_pixels
from mrf_lesson.learning.denoising.noise import Noise
from mrf_lesson.learning.denoising.patterns import (
    PatternPrior,
    count_patterns,
    pattern_codes,
    pattern_picture,
    shelf,
)
from mrf_lesson.learning.denoising.sampling import chain, first_guess, posterior_mean
from mrf_lesson.learning.denoising.surveying import estimate_noise, survey
from mrf_lesson.learning.denoising.training import learn_prior, surplus

__all__ = [
    "Denoised",
    "Noise",
    "PatternPrior",
    "background",
    "blank_pixels",
    "busiest_part",
    "chain",
    "count_patterns",
    "denoise",
    "emptiness",
    "estimate_noise",
    "first_guess",
    "held_out_score",
    "ink_bias",
    "learn_prior",
    "page_prediction",
    "pattern_codes",
    "pattern_picture",
    "posterior_mean",
    "second_opinion",
    "shelf",
    "surplus",
    "survey",
]
