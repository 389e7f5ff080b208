"""A description of noise, and what it makes a pixel worth as evidence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SURE = 5.0  # evidence is capped at this, and is then never overruled


@dataclass(frozen=True, kw_only=True)
class Noise:
    """Flips at a rate, for a ±1 page, or Gaussian noise of size sigma, for a grey one.

    >>> round(ml.denoising.Noise(flip_rate=0.2).eta, 3), ml.denoising.Noise(sigma=2.0).eta
    (0.693, 0.25)
    >>> print(ml.denoising.Noise(flip_rate=0.1, share=0.5, missing=0.2))
    10.0% flips on 50% of the page, and 20.0% of pixels missing
    """

    flip_rate: float | None = None  # the share of pixels that are wrong, where there is noise
    sigma: float | None = None
    by_colour: tuple[float, float] | None = None  # the flip rates of paper and ink, if they differ
    speck_size: int = 1  # how many pixels flip together
    share: float = 1  # how much of the page has this noise
    zoom: float = 1  # how much the page was enlarged after the noise fell
    missing: float = 0  # the share of pixels that are 0
    rough: bool = False  # on a texture, which blurs the count, the rate is a cautious guess
    others: tuple["Noise", ...] = ()  # any lesser noise on the same page

    def __post_init__(self) -> None:
        if (self.flip_rate is None) == (self.sigma is None):
            raise ValueError("Give either flip_rate or sigma, but not both.")

    @property
    def eta(self) -> float:
        """The weight of the data: ½ ln((1 − p) / p), or 1 / σ². Infinite if there is no noise."""
        with np.errstate(divide="ignore"):
            if self.flip_rate is not None:
                return float(np.arctanh(1 - 2 * self.flip_rate))
            return float(np.float64(self.sigma) ** -2)

    @property
    def rates(self) -> tuple[float, float]:
        """The flip rates of paper and of ink."""
        return self.by_colour or (self.flip_rate or 0.0, self.flip_rate or 0.0)

    @property
    def level(self) -> float:
        """σ, or the higher of the two flip rates."""
        return self.sigma or max(self.rates)

    def evidence(self, y: NDArray) -> NDArray:
        """½ ln(P(y | ink) / P(y | paper)). This is ηy, unless the colours flip at two rates."""
        if self.sigma is not None:
            return np.clip(y * min(self.eta, 1e6), -SURE, SURE)
        paper, ink = np.maximum(self.rates, np.exp(-2 * SURE - 2))
        if_ink, if_paper = np.log([(1 - ink) / paper, (1 - paper) / ink]).astype(np.float32) / 2
        return y * np.minimum(np.where(y > 0, if_ink, if_paper), SURE)

    def readings(self, y: NDArray) -> NDArray:
        """y, scaled so that its average over the noise is the clean pixel."""
        paper, ink = self.rates
        return np.where(y != 0, (y - np.float32(paper - ink)) / (1 - paper - ink), 0)

    def __str__(self) -> str:
        if self.sigma is not None:
            text = f"Gaussian noise of σ = {self.sigma:.2f}"
        elif self.by_colour and self.speck_size > 1:
            text = f"holes of about {self.speck_size} pixels in {_percent(self.level)} of the ink"
        elif self.by_colour:
            text = "flips in {} of the paper and {} of the ink".format(*map(_percent, self.rates))
        elif self.speck_size > 1:
            text = f"{_percent(self.level)} specks of about {self.speck_size} pixels"
        else:
            text = "roughly " * self.rough + f"{_percent(self.level)} flips"
        text += f" on {self.share:.0%} of the page" * (self.share < 0.9)
        text += f", enlarged {self.zoom:.2g} times" * (self.zoom > 1)
        parts = [text] * (self.level > 0 or not self.missing) + [*map(str, self.others)]
        parts += [f"{_percent(self.missing)} of pixels missing"] * (self.missing > 0)
        return ", and ".join(parts)


def _percent(share: float) -> str:
    """To one decimal place, or to as many as a small share needs."""
    places = max(1, int(np.ceil(-np.log10(100 * share)))) if share else 1
    return f"{share:.{places}%}"
