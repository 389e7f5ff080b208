"""Fit the networks behind `binarise`: python -m tools.fit_field FOLDER

FOLDER holds pages named YEAR-NAME.png, each with a YEAR-NAME-truth.png in which black is ink.
Runs differ in which rare pictures they get wrong, so test new weights before keeping them.
The shipped weights come from the 26 pages of the contests H-DIBCO 2010 and DIBCO 2011, labelled by
their organisers, and from made-up pictures. The pages of 2012 are only scored.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from numpy.random import Generator
from scipy import ndimage
from scipy.special import expit

import mrf_lesson as ml
from benchmarks.binarise_quality import HELD_OUT, ink_f1, no_links, read_pages
from mrf_lesson.images import field
from mrf_lesson.images.field import Network, Picture, evidence_and_links, layers
from mrf_lesson.images.measures import CELL
from mrf_lesson.images.windows import brightest, darkest, halve

from .synthetic_photos import Pair, between, made_up_page, printed_page, spoiled_page

SIDE = 48  # of the squares that are kept from each picture
REAL_COPIES = 32  # spoiled copies of each real page
MADE_UP, PRINTED = 5000, 700  # made-up pictures of any kind, and of plain print
REVIEWS, REVIEWED = 6, 400  # how often each stage looks for its mistakes, and on how many pictures
REAL_SHARE = 0.5
WIDE, NARROW = (80, 40, 10), (36, 18, 3)  # the sizes of the networks' layers
PIXEL_STEPS, CUT_STEPS = 100_000, 3_800
GROSS = 4  # a streak or a hole counts this many times as much as a slip along an outline
UNITS = np.float32([[1], [10], [2]])  # of vote, trust and grip, so that all learn at one pace


class Patches(NamedTuple):
    close: np.ndarray  # (patches, SIDE, SIDE, measures)
    around: np.ndarray  # the same, for cells
    laplacian: np.ndarray
    soft: np.ndarray
    ink: np.ndarray


def patches_of(
    rng: Generator, picture: Picture, ink: np.ndarray, interest: np.ndarray, count: int
) -> Iterator[tuple]:
    """Squares round cells that are picked in proportion to their interest."""
    if picture.negative or not count:  # a negative's labels would be the wrong way round
        return
    for cell in rng.choice(interest.size, count, p=interest.ravel() / interest.sum()):
        corner = np.unravel_index(cell, interest.shape) - rng.integers(SIDE // CELL, size=2)
        corner = CELL * corner.clip(0, (np.array(ink.shape) - SIDE) // CELL)
        window = tuple(slice(start, start + SIDE) for start in corner)
        close, *rest = picture.measure(window)
        yield np.stack([*close], -1), *rest, ink[window]


def practice(rng: Generator, pair: Pair, count: int) -> Iterator[tuple]:
    """Squares from anywhere, and as many from where there is a mark, whether it is ink or not."""
    marks = np.square(ndimage.morphological_gradient(halve(halve(pair[0])), 3), dtype=float) + 1e-9
    return patches_of(rng, Picture(pair[0]), pair[1], marks + marks.mean(), count)


def mistakes(rng: Generator, pair: Pair, find_ink: Callable) -> Iterator[tuple]:
    """Squares in which `find_ink` is grossly wrong. Random squares would seldom show them."""
    picture, ink = Picture(pair[0]), pair[1]
    found = find_ink(*picture.field(np.s_[0 : ink.shape[0], 0 : ink.shape[1]])) > 0
    streaks, gaps = found & ~brightest(ink, 2), ink & ~brightest(found, 2)
    wrong = halve(halve(np.float32(streaks | gaps))).astype(float)
    return patches_of(rng, picture, ink, wrong, min(int(np.log1p(wrong.sum())), 3))


class Learner:
    """The two networks and what they practise on, with back-propagation and Adam's steps."""

    def __init__(self, pages: list[Pair]) -> None:
        self.rng = rng = np.random.default_rng(0)
        self.size, self.reviews = 0, REVIEWS
        room = 9 * REAL_COPIES * len(pages) + 5 * (MADE_UP + PRINTED) + 6 * REVIEWS * REVIEWED
        first = next(practice(rng, made_up_page(rng), 1))
        kinds = np.float16, np.float16, np.float32, np.float32, bool
        self.data = Patches(*map(np.empty, ((room, *part.shape) for part in first), kinds))
        self.stakes = np.ones(self.data.ink.shape, np.uint8)
        for _ in ml.progress(range(REAL_COPIES * len(pages)), "Measuring real pages"):
            self.keep(practice(rng, spoiled_page(rng, pages), 9), beyond_doubt=False)
        self.real = self.size
        for _ in ml.progress(range(MADE_UP), "Measuring made-up pictures"):
            self.keep(practice(rng, made_up_page(rng), 5))
        samples = (part[: self.size : 3, ::7, ::7].astype(np.float32) for part in self.data[:2])
        self.scales = [(part.mean((0, 1, 2)), part.std((0, 1, 2))) for part in samples]
        self.wide = self._random(self.data.around.shape[-1], *WIDE)
        self.narrow = self._random(self.data.close.shape[-1] + WIDE[-1], *NARROW)
        self.speeds, self.sizes = ([0 * w for w in self.wide + self.narrow] for _ in range(2))

    def keep(self, patches: Iterator[tuple], beyond_doubt: bool = True) -> None:
        for patch in patches:
            for store, part in zip(self.data, patch, strict=True):
                store[self.size] = part
            if beyond_doubt:
                self.stakes[self.size][brightest(patch[-1], 3) == darkest(patch[-1], 3)] = GROSS
            self.size += 1

    def rates(self, steps: int, highest: float, label: str, find_ink: Callable) -> Iterator[float]:
        """The size of each step. Now and then, fresh pictures are searched for mistakes."""
        reviews = np.linspace(0.1 * steps, 0.8 * steps, self.reviews).astype(int).tolist()
        for step in ml.progress(range(steps), label):
            if step in reviews:
                with mock.patch.object(field, "networks", self.networks):
                    for _ in range(REVIEWED):
                        self.keep(mistakes(self.rng, made_up_page(self.rng), find_ink))
            yield highest * min(50 * step / steps, 1 - step / steps)

    def _random(self, *sizes: int) -> Network:
        network = []
        for before, after in zip(sizes, sizes[1:], strict=False):
            matrix = self.rng.normal(0, (1.5 / before) ** 0.5, (after, before))
            network += [matrix.astype(np.float32), np.zeros((after, 1), np.float32)]
        return network

    def choose(self, count: int) -> np.ndarray:
        real = self.rng.random(count) < REAL_SHARE
        return self.rng.integers(self.real * ~real, np.where(real, self.real, self.size))

    def forward(self, close: np.ndarray, around: np.ndarray, cell: np.ndarray) -> np.ndarray:
        """Vote, trust and grip for each pixel of `close`, whose row of `around` is `cell`."""
        close, around = (
            ((part.astype(np.float32) - mean) / spread).reshape(-1, len(mean)).T
            for part, (mean, spread) in zip((close, around), self.scales, strict=True)
        )
        # A little noise stops it from knowing a page by the page's own statistics.
        around += 0.1 * self.rng.standard_normal(len(around), np.float32)[:, None]
        self.cell, self.first = cell, layers(self.wide, around)
        self.second = layers(self.narrow, np.vstack([close, self.first[-1][:, cell]]))
        return UNITS * self.second[-1]

    def step(self, slopes: np.ndarray, rate: float) -> None:
        """Go downhill, given the loss's slope in each output of the last `forward`."""
        used = np.flatnonzero(abs(slopes).sum(0) > 1e-3)
        narrow, back = _back(
            self.narrow, [v[:, used] for v in self.second], UNITS * slopes[:, used]
        )
        wide, _ = _back(self.wide, [v[:, self.cell[used]] for v in self.first], back[-WIDE[-1] :])
        length = np.sqrt(sum((g**2).sum() for g in wide + narrow)) + 1e-6
        everything = self.wide + self.narrow, wide + narrow, self.speeds, self.sizes
        for weights, gradient, speed, size in zip(*everything, strict=True):
            speed += 0.1 * (gradient / length - speed)
            size += 0.01 * ((gradient / length) ** 2 - size)
            weights -= rate * (speed / (np.sqrt(size) + 1e-8) + 0.02 * weights)

    def networks(self) -> tuple[Network, Network]:
        """Copies that take the measures as they come, and give the outputs in their own units."""
        wide, narrow = ([w.copy() for w in network] for network in (self.wide, self.narrow))
        for network, (mean, spread) in zip((narrow, wide), self.scales, strict=True):
            network[0][:, : len(mean)] /= spread
            network[1] -= network[0][:, : len(mean)] @ mean[:, None]
        return wide, [*narrow[:-2], UNITS * narrow[-2], UNITS * narrow[-1]]


def _back(network: Network, values: list, slopes: np.ndarray) -> tuple[Network, np.ndarray]:
    gradients: Network = []
    for n in reversed(range(len(network) // 2)):
        gradients[:0] = slopes @ values[n].T, slopes.sum(1, keepdims=True)
        slopes = network[2 * n].T @ slopes
        if n:
            slopes *= values[n] > 0
    return gradients, slopes


def pixel_slopes(learner: Learner, count: int = 1024) -> tuple[np.ndarray, np.ndarray]:
    """Logistic regression: the vote predicts ink, and the grip that a brighter neighbour agrees.

    This gives the loss's slopes at some random pixels, and what is at stake at each.
    """
    data, rng = learner.data, learner.rng
    patch, (i, j) = learner.choose(count), rng.integers(SIDE, size=(2, count))
    step = np.array([[0, 1, 0, -1], [1, 0, -1, 0]])[:, rng.integers(4, size=count)]
    here, beside = (patch, i, j), (patch, *((i, j) + step).clip(0, SIDE - 1))
    around = data.around[patch, i // CELL, j // CELL]
    vote, _, grip = learner.forward(data.close[here], around, np.arange(count))
    slopes = np.zeros((3, count), np.float32)
    slopes[0] = (expit(2 * vote) - data.ink[here]) * learner.stakes[here]
    slopes[2] = (expit(grip / 2) - (data.ink[beside] == data.ink[here])) / 2
    slopes[2] *= data.soft[beside] > data.soft[here]
    return slopes, learner.stakes[here]


def learn_pixel_by_pixel(learner: Learner) -> None:
    for rate in learner.rates(PIXEL_STEPS, 5e-3, "Pixel by pixel", lambda y, *links: y):
        learner.step(pixel_slopes(learner)[0], rate)


def learn_through_the_cut(learner: Learner, count: int = 24) -> None:
    """Cut twice, nudged towards the truth and away from it, and favour the first over the second.

    This is direct loss minimisation (McAllester, Hazan and Keshet, 2010).
    """
    rng, cells = learner.rng, np.arange(count * (SIDE // CELL) ** 2).reshape(-1, SIDE // CELL)
    cell = cells.repeat(CELL, 0).repeat(CELL, 1).ravel()
    for rate in learner.rates(CUT_STEPS, 1e-3, "Through the cut", field.cut):
        chosen = learner.choose(count)
        close, around, *rest = (part[chosen] for part in learner.data)
        laplacian, soft, ink = (part.reshape(-1, SIDE) for part in rest)  # one above another
        outputs = learner.forward(close, around, cell).reshape(3, -1, SIDE)
        y, across, down = evidence_and_links(outputs, laplacian, soft)
        down[SIDE - 1 :: SIDE] = 0
        nudge = np.repeat([between(rng, 0.5, 3) for _ in range(count)], SIDE)[:, None]
        worse, better = (
            field.cut(y + np.where(ink, push, -push), across, down) for push in (-nudge, nudge)
        )
        slopes = np.zeros_like(outputs)
        slopes[0] = (worse - better) / 2
        slopes[1] = slopes[0] * laplacian
        for first, second in (np.s_[:, :-1], np.s_[:, 1:]), (np.s_[:-1], np.s_[1:]):
            change = (better[first] != better[second]) * 1.0 - (worse[first] != worse[second])
            if len(change) < len(y):
                change[SIDE - 1 :: SIDE] = 0
            slopes[2][first] += change * (soft[first] < soft[second])
            slopes[2][second] += change * (soft[first] >= soft[second])
        slopes[2] *= expit(outputs[2])
        slopes /= np.sqrt(nudge)
        # The nudge cannot reach a gross mistake, so a sample of the votes keeps to its old task.
        stakes = learner.stakes[chosen].reshape(y.shape) * (rng.random(y.shape) < 1 / 8)
        slopes[0] += 2.4 * (expit(2 * outputs[0]) - ink) * stakes
        learner.step(slopes.reshape(3, -1), rate)
        # To tell a shadow from a blot takes far more scenes than a few squares show.
        slopes, stakes = pixel_slopes(learner, 4096)
        learner.step(slopes * np.float32([[1], [0], [0]]) * (stakes == GROSS), rate / 2)


def fit(pages: dict[str, list[Pair]]) -> Iterator[tuple[Network, Network]]:
    """The networks after each of the two stages, fitted to every year but the held-out one."""
    learner = Learner([page for year in pages if year != HELD_OUT for page in pages[year]])
    learner.narrow[-2][1] = 0  # no trust, so the vote stands alone
    learn_pixel_by_pixel(learner)
    yield learner.networks()
    learner.narrow[-1][1] = 1  # trust starts out the same everywhere
    learn_through_the_cut(learner)
    # Mistakes are mostly of rare kinds, so end with more of the commonest.
    for _ in ml.progress(range(PRINTED), "Measuring plain print"):
        learner.keep(practice(learner.rng, printed_page(learner.rng), 5))
    learner.reviews = 0
    learn_through_the_cut(learner)
    yield learner.networks()


if __name__ == "__main__":
    pages = read_pages(Path(sys.argv[1]))
    first, second = fit(pages)
    np.savez(field.WEIGHTS, *second[0], *second[1])
    with mock.patch.object(field, "networks", lambda: first):
        alone = [ink_f1(no_links(grey), ink) for grey, ink in pages[HELD_OUT]]
    print(f"The first stage's votes, with no links, on {HELD_OUT}:")
    print(f"mean ink F1 {np.mean(alone):.3f}, worst page {min(alone):.3f}")
