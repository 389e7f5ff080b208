"""Right answers written unlike the lessons' solutions, and wrong ones as students write them."""

from fractions import Fraction

import numpy as np
import oracles
import scipy

import mrf_lesson as ml


def around(x, kernel, mode="constant"):
    return scipy.ndimage.correlate(x.astype(float), kernel, mode=mode)


def field(x, y, model):
    return model.beta * around(x, model.kernel) + model.eta * y - model.h


def sweep(x, y, model, flips=lambda change: change < 0, stale=False, copy=True):
    new = x.copy() if copy else x
    for pixel in reversed(list(np.ndindex(x.shape))):
        if flips(new[pixel] * field(x if stale else new, y, model)[pixel]):
            new[pixel] *= -1
    return new


def means(mean, y, model, rate, forget=False):
    mean = mean.copy()
    for pixel in np.ndindex(y.shape):
        pull = field(mean, mean, model) if forget else ml.local_field(mean, y, model)
        target = np.tanh(pull[pixel])
        mean[pixel] += rate * (target - mean[pixel])
    return mean


def links(height, width):
    places = np.argwhere(np.ones((height, width)))
    return scipy.spatial.distance.cdist(places, places, "cityblock") == 1


def dirty(flipped, shape, radius):
    marks = np.zeros(shape, bool)
    for pixel in flipped:
        marks[pixel] = True
    return np.argwhere(scipy.ndimage.maximum_filter(marks, 2 * radius + 1, mode="constant"))


def cut_cost(x, y, beta, eta):
    ideal = -beta * around(np.ones(x.shape), ml.kernels.plus()).sum() / 2 - eta * abs(y).sum()
    return oracles.energy(x, y, ml.Ising(ml.kernels.plus(), beta, eta)) - ideal


def sums_by_width_then_height(x, kernel):
    width, height = x.shape
    total = np.zeros(x.shape)
    for i in range(height):
        for j in range(width):
            total[i, j] = oracles.window_sum(x, kernel, i, j)
    return total


RIGHT = {
    "expected flips": 3115,
    "spoil a page": lambda clean, flips: np.where(flips, -clean, clean).tolist(),
    "a vote of nine": scipy.stats.binom.sf(4, 9, 0.2),
    "neighbour sum": lambda x, kernel: scipy.signal.correlate(x, kernel, mode="same"),
    "an energy by hand": -9,
    "energy": oracles.energy,
    "link matrix": links,
    "eta for one flip in ten": 1.1,
    "a flip by hand": np.float32(-7.5),
    "eight neighbours": lambda x, i, j: oracles.window_sum(x, ml.kernels.ones(3), i, j),
    "delta energy": lambda x, y, m, i, j: (
        ml.energy(oracles.flipped(x, i, j), y, m) - ml.energy(x, y, m)
    ),
    "a speck of two": Fraction(1, 6),
    "backward sweep": lambda x, y, m: ml.icm(
        y[::-1, ::-1], m, start=x[::-1, ::-1], max_sweeps=1
    ).image[::-1, ::-1],
    "dirty set": dirty,
    "stored field": lambda x, f, m, i, j: (
        f + field(oracles.flipped(x, i, j), 0, m) - field(x, 0, m)
    ),
    "thinnest stroke": 5.0,
    "all ones": lambda size: 1 - scipy.signal.unit_impulse((size, size), "mid"),
    "a kernel of your own": ml.kernels.gaussian(5, variance=1.3).tolist(),
    "eat the edge": 2 * 0.4 + 1,
    "rescale": lambda beta, eta, h, new: np.array([beta, eta, h]) / eta * new,
    "cliffs": lambda n, eta: {eta / abs(n - 2 * k) for k in range(n + 1) if n != 2 * k},
    "one update by hand": -0.12,
    "sequential sweep": means,
    "the melting letter": oracles.mean_field,
    "cost of a cut": cut_cost,
    "the chance of ink": (1 + np.tanh(0.4)) / 2,
    "average the samples": lambda s, n: np.average(s, 0, weights=np.arange(len(s)) >= n),
    "noise from disagreement": 0.15,
    "pattern number": lambda w: int("".join("01"[int(v > 0)] for v in w.ravel()[::-1]), 2),
    "held-out score": lambda m, y, p: scipy.stats.bernoulli.logpmf(
        y > 0, (1 + m) / 2 * (1 - p) + (1 - m) / 2 * p
    ).sum(),
    "triples in a block": oracles.ink_triples(np.ones((4, 4))),
    "rows of three": lambda x: sum(oracles.ink_triples(row[None]) for row in x),
    "triple delta": lambda x, g, i, j: (
        g * (oracles.ink_triples(x) - oracles.ink_triples(oracles.flipped(x, i, j)))
    ),
    "to plus and minus one": lambda grey, level: np.sign(level - 0.5 - grey),
    "ink F1": lambda a, b: 1 - scipy.spatial.distance.dice(a.ravel() > 0, b.ravel() > 0),
    "stroke width": 1.5,
}

# The exercise, the attempt, and words that its diagnosis must hold.
WRONG = [
    ("energy", lambda x, y, m: -oracles.energy(x, y, m), "sign"),
    ("energy", lambda x, y, m: oracles.energy(x, y, m.replace(beta=2 * m.beta)), "factor of two"),
    ("delta energy", lambda x, y, m, i, j: x[i, j] * field(x, y, m)[i, j], "half"),
    ("delta energy", lambda x, y, m, i, j: ml.delta_energy(x, y, m, j, i), "swapped"),
    ("neighbour sum", lambda x, kernel: around(x, kernel, "wrap"), "wraps"),
    ("neighbour sum", lambda x, kernel: around(x, kernel, "reflect"), "mirror"),
    ("neighbour sum", lambda x, kernel: around(x, kernel) + x, "own neighbours"),
    ("neighbour sum", lambda x, kernel: around(x.T, kernel).T, "swapped"),
    ("neighbour sum", sums_by_width_then_height, "swapped"),
    ("neighbour sum", lambda x, k: scipy.ndimage.correlate(x, k, mode="constant"), "int8"),
    ("average the samples", lambda s, n: sum(s[n:]) / len(s[n:]), "int8"),
    ("spoil a page", lambda clean, flips: np.where(flips, 1 - clean, clean), "0s and 1s"),
    (
        "eight neighbours",
        lambda x, i, j: x[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2].sum(),
        "own",
    ),
    ("backward sweep", lambda *a: sweep(*a, stale=True), "stale"),
    ("backward sweep", lambda *a: sweep(*a, flips=lambda change: change <= 0), "ties"),
    ("backward sweep", lambda *a: sweep(*a, copy=False), "changes an array"),
    ("sequential sweep", lambda *a: means(*a, forget=True), "recomputed from μ"),
    ("sequential sweep", lambda mean, y, m, rate: means(mean, y, m, 1 - rate), "changed places"),
    ("a kernel of your own", np.ones((3, 3)), "centre"),
    ("a kernel of your own", np.triu(ml.kernels.ones(3)), "symmetric"),
]
