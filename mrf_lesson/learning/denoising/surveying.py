"""Step one of `denoise`: what noise is there, where is it, and what is each pixel worth?"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mrf_lesson._pages import as_evidence
from mrf_lesson.learning.denoising.framing import Frame, find_frame
from mrf_lesson.learning.denoising.noise import SURE, Noise
from mrf_lesson.learning.denoising.regions import noise_by_region
from mrf_lesson.learning.denoising.specks import find_specks, speck_evidence

SMALLEST = 100  # pixels; with fewer, there is no telling noise from picture


@dataclass(frozen=True, kw_only=True)
class Survey:
    """A noisy page, weighed. The arrays are of the picture in its frame, with paper at −1."""

    y: NDArray
    frame: Frame
    inverted: bool
    noise: Noise
    picture: NDArray  # with its loose specks erased
    evidence: NDArray[np.float32]  # ηy, with each pixel's own η
    cautious_evidence: NDArray[np.float32]  # allowing only for noise that cannot be texture
    readings: NDArray[np.float32]  # y, scaled so that its average over the noise is x
    noisy: NDArray[np.bool_]  # where there was anything to mend

    def to_page(self, mean: NDArray) -> NDArray[np.float32]:
        """Means for the picture, put back in their place on the page."""
        mean = np.where(np.abs(self.evidence) < SURE, mean, np.sign(self.evidence))
        page, spread = np.sign(self.y).astype(np.float32), self.frame.spread
        mend = spread(self.noisy) & np.isfinite(self.y[self.frame.box])
        np.copyto(page[self.frame.box], spread(-mean if self.inverted else mean), where=mend)
        return page


def estimate_noise(y: ArrayLike) -> Noise:
    """The noise on a ±1 or grey page, as `denoise` reports it.

    >>> noise = ml.denoising.estimate_noise(ml.flip_noise(ml.example("notes"), 0.2))
    >>> round(noise.flip_rate, 2)
    0.2
    """
    return survey(y).noise


def survey(y: ArrayLike) -> Survey:
    """Find the picture on the page, measure its flips or σ part by part, and then look for dust.

    >>> ml.denoising.survey([[1, 0, -1]]).noise.missing == 1 / 3
    True
    """
    y = as_evidence(y)
    page = np.where(np.isinf(y), np.sign(y), y)
    grey = bool(np.any(page != np.sign(page)))
    page = page.astype(np.float32 if grey else np.int8)
    frame = find_frame(page)
    picture = frame.take(page)
    # A dark picture may sit in a white margin, but a bold letter is not a dark picture.
    rim = np.r_[picture[0], picture[-1], picture[:, 0], picture[:, -1]]
    inverted = bool((picture if rim.mean() * picture.mean() > 0 else page).mean() > 0)
    picture = -picture if inverted else picture

    levels = [(Noise(flip_rate=0.0), np.ones(picture.shape, bool))]
    if grey or picture.any():
        # A saved figure has axes and labels round its edge, and no noise there.
        levels = noise_by_region(picture, rim=10 if frame.zoom > 1 else 0)
    noises = [noise for noise, _ in levels]
    on_paper, on_ink = np.max([noise.rates for noise in noises], axis=0)
    # A texture's dots, and strokes that dropouts have broken up, only look like dust.
    misleading = on_ink > on_paper + 0.1 or any(noise.rough for noise in noises)
    dusts = []
    for colour in () if grey or misleading else (1, -1):
        dusts += find_specks(picture, colour, on_paper if colour > 0 else on_ink)
    for dust in dusts:
        picture[dust.loose] = -dust.colour
        noises.append(dust.noise)

    evidence, readings, cautious = np.zeros((3, *picture.shape), np.float32)
    noisy = picture == 0
    for noise, where in levels:
        evidence[where] = noise.evidence(picture[where])
        readings[where] = noise.readings(picture[where])
        noisy |= where & (noise.level > 0)
        # A patch of light noise might be the grain of a halftone.
        might_be_grain = not grey and noise.share < 1 and noise.level < 0.05
        cautious[where] = SURE * picture[where] if might_be_grain else evidence[where]
    for dust in dusts:
        noisy |= dust.where
        if dust.noise.level > 0.001:  # with less, next to none of it touches the writing
            evidence = picture * np.minimum(np.abs(evidence), speck_evidence(picture, dust))
    pinned = frame.take(np.isinf(y))
    evidence[pinned] = 10 * SURE * picture[pinned]

    return Survey(
        y=y,
        frame=frame,
        inverted=inverted,
        noise=_report(noises, frame, page),
        picture=picture,
        evidence=evidence,
        cautious_evidence=cautious,
        readings=readings,
        noisy=noisy,
    )


def _report(noises: list[Noise], frame: Frame, page: NDArray) -> Noise:
    """The worst noise on the page, holding the others."""
    framed, found = page[frame.box].size / page.size, []
    for noise in filter(lambda noise: noise.level, noises):
        if noise.flip_rate and noise.rates[0] == 0:  # a margin has no ink to drop out
            found.append(replace(noise, flip_rate=noise.flip_rate * framed))
        else:
            found.append(replace(noise, share=noise.share * framed))
    worst, *others = sorted(found, key=lambda noise: noise.eta) or noises[:1]
    others = [noise for noise in others if noise.sigma is None or noise.sigma > 0.2]
    zoom, missing = frame.zoom if found else 1, float(np.mean(page == 0))
    return replace(worst, others=tuple(others), zoom=zoom, missing=missing)
