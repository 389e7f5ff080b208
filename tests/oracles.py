"""Slow, plain versions of the maths, which share no code with the package."""

from itertools import product

import numpy as np
from scipy.signal import correlate2d

import mrf_lesson as ml

SHAPES = [(1, 1), (1, 7), (6, 1), (2, 3), (5, 8), (9, 4), (3, 70)]


def random_case(seed, shapes=SHAPES, symmetric=True, signed=True):
    """A page, evidence and a model. Round strengths are common, because they make ties."""
    rng = np.random.default_rng(seed)
    shape = shapes[seed % len(shapes)]
    size = rng.choice([1, 3, 3, 5, 7, 13])
    round_numbers = rng.random() < 0.5
    low = -1 if signed else 0
    kernel = (
        rng.integers(low, 3, (size, size)) if round_numbers else rng.uniform(low, 2, (size, size))
    )
    if symmetric:
        kernel = (kernel + kernel[::-1, ::-1]) / 2
        kernel[size // 2, size // 2] = 0
    if round_numbers:
        beta, eta, h = rng.choice([0.1, 1 / 3, 0.5, 1]), rng.choice([0, 1]), rng.choice([0, 0.2])
    else:
        beta, eta, h = rng.uniform(0, 1), rng.uniform(0, 2), rng.normal(0, 0.3)
    x, y = rng.choice([-1, 1], (2, *shape))
    if rng.random() < 0.3:
        y = y + rng.normal(0, 2, shape)
        y.flat[0] = -0.7
    return x, y, ml.Ising(kernel, beta, eta, h)


def window_sum(x, kernel, i, j):
    return (np.pad(x, len(kernel) // 2)[i : i + len(kernel), j : j + len(kernel)] * kernel).sum()


def energy(x, y, model):
    """One term for each pixel, and one for each unordered pair of pixels."""
    r, pixels = model.radius, list(np.ndindex(x.shape))
    total = sum(model.h * x[p] - model.eta * x[p] * y[p] for p in pixels)
    for n, (i, j) in enumerate(pixels):
        for k, m in pixels[n + 1 :]:
            if abs(k - i) <= r and abs(m - j) <= r:
                total -= model.beta * model.kernel[r + k - i, r + m - j] * x[i, j] * x[k, m]
    return total


def icm(y, model, dirty=False, max_sweeps=30):
    """The page after each sweep, the start included."""
    x, r = np.where(y > 0, 1, -1), model.radius
    queue, frames = list(np.ndindex(x.shape)), [x.copy()]
    for _ in range(max_sweeps):
        marked = {}
        for i, j in queue:
            field = model.beta * window_sum(x, model.kernel, i, j) + model.eta * y[i, j] - model.h
            if x[i, j] * field < -1e-9:
                x[i, j] *= -1
                rows = range(max(i - r, 0), min(i + r + 1, x.shape[0]))
                columns = range(max(j - r, 0), min(j + r + 1, x.shape[1]))
                marked.update(dict.fromkeys(product(rows, columns)))
        frames.append(x.copy())
        if not marked:
            break
        if dirty:
            queue = list(marked)
    return frames


def mean_field(y, model, rate, sweeps, sequential=False):
    bias = model.eta * y - model.h
    mean = np.tanh(bias)
    for _ in range(sweeps):
        if sequential:
            for i, j in np.ndindex(y.shape):
                target = np.tanh(model.beta * window_sum(mean, model.kernel, i, j) + bias[i, j])
                mean[i, j] += rate * (target - mean[i, j])
        else:
            sums = correlate2d(np.pad(mean, model.radius), model.kernel, mode="valid")
            mean = (1 - rate) * mean + rate * np.tanh(model.beta * sums + bias)
    return mean


def every_page(y, model):
    """All 2ᴺ pages, and their energies."""
    pages = np.array(list(product([-1, 1], repeat=y.size))).reshape(-1, *y.shape)
    return pages, np.array([energy(page, y, model) for page in pages])


def exact_means(y, model, temperature=1):
    pages, energies = every_page(y, model)
    weights = np.exp((energies.min() - energies) / temperature)
    return np.tensordot(weights / weights.sum(), pages, 1)


def ink_triples(x):
    ink = {pixel for pixel in np.ndindex(x.shape) if x[pixel] > 0}
    return sum(
        (i + di, j + dj) in ink and (i + 2 * di, j + 2 * dj) in ink
        for i, j in ink
        for di, dj in [(0, 1), (1, 0), (1, 1), (1, -1)]
    )


def flipped(x, i, j):
    other = x.copy()
    other[i, j] *= -1
    return other
