"""`denoise` against filters that have seen the answer: python -m benchmarks.denoise_quality

With MRF_LESSON_SHARED set, it also scores the reference image and two real scans.
"""

import os
import time
from pathlib import Path

import numpy as np
import scipy

import mrf_lesson as ml
from benchmarks.measure import clean_pages, heading, peak_bytes, pretty, row
from tools.synthetic_pages import diagram, scribble, text

FLIP_RATES = (0.05, 0.1, 0.2, 0.3)
SIGMAS = (0.5, 1.0, 2.0)
DRAWS = 3
COURSE = ("letter_a", "bayes", "notes", "thin_print", "line_art")


def best_filter_error(noisy, clean):
    """The lowest error of any Gaussian blur or median filter, or of leaving the page alone."""
    grey = noisy.astype(np.float32)
    outputs = [scipy.ndimage.gaussian_filter(grey, s) for s in np.geomspace(0.4, 6, 30)]
    # The sign of a window's median is the majority of its signs.
    outputs += [scipy.ndimage.uniform_filter(np.sign(grey), size) for size in range(1, 16, 2)]
    return min(np.mean((output > 0) != (clean > 0)) for output in outputs)


def errors(clean, spoil, level, draws=DRAWS):
    """The mean errors of `denoise` and of the best filter, chosen afresh for each draw."""
    pages = [spoil(clean, level, seed=1000 + draw) for draw in range(draws)]
    ours = np.mean([ml.error_rate(ml.denoise(page), clean) for page in pages])
    return ours, np.mean([best_filter_error(page, clean) for page in pages])


def fresh_pages():
    """Pages in fonts that no prior was trained on, and pages of awkward kinds."""
    rng = np.random.default_rng(2027)
    sparse = np.pad(ml.example("gibbs"), 250, constant_values=-1)
    mixed = np.vstack([scribble(rng, 14, 240)[:120], ml.example("thin_print")])
    banner = np.vstack([-text(rng, 20, 240, ["cmb10"])[:80], text(rng, 20, 240, ["cmb10"])])
    return {
        "italic, 13 px": text(rng, 13, 240, ["DejaVuSerif-Italic"]),
        "typewriter, 22 px": text(rng, 22, 240, ["cmtt10"]),
        "italic, 44 px": text(rng, 44, 300, ["cmti10"]),
        "1 px lines": diagram(rng, 1, 240),
        "30 px strokes": scribble(rng, 30, 400),
        "light on dark": -ml.example("markov"),
        "mostly blank": sparse,
        "thick strokes over thin print": mixed,
        "print under a dark banner": banner,
    }


def grid(title, pages, spoil=ml.flip_noise, levels=FLIP_RATES):
    heading(f"{title}: error, and its ratio to the best filter's", "Page", *map(str, levels))
    ratios = []
    for name, clean in pages.items():
        pairs = [errors(clean, spoil, level) for level in levels]
        row(name, *(f"{ours:.2%} ({ours / theirs:.2f})" for ours, theirs in pairs))
        ratios += [ours / theirs for ours, theirs in pairs]
    print(f"\nGeometric mean {scipy.stats.gmean(ratios):.2f}, worst {max(ratios):.2f}.")


def other_peoples_pages(folder):
    clean = ml.load_image(folder / "reference" / "x_gt.png", invert=True)
    ours, theirs = errors(clean, ml.flip_noise, 0.2, draws=20)
    print(f"\nReference image, 20 draws of 20% flips: {ours:.2%}; best filter {theirs:.2%}.")
    names = ("manuscript-truth.png", "stained-letter-truth.tif")
    grid("Real scans, flips", {name: ml.load_image(folder / "scans" / name) for name in names})


def cost():
    heading("Cost at 20% flips", "Page", "CPU time", "Peak of arrays")
    pages = clean_pages()
    pages["A4 of thin print"] = np.tile(ml.example("thin_print"), (30, 11))[:3508, :2480]
    for name, clean in pages.items():
        noisy = ml.flip_noise(clean, 0.2)
        peak = peak_bytes(lambda noisy=noisy: ml.denoise(noisy))
        started = time.process_time()
        ml.denoise(noisy)
        row(name, pretty(time.process_time() - started), f"{peak / 1e6:.0f} MB")


if __name__ == "__main__":
    course = {name: ml.example(name) for name in COURSE}
    grid("The course's images, flips", course)
    grid("Fresh pages, flips", fresh_pages())
    grid("The course's images, Gaussian noise", course, ml.gaussian_noise, SIGMAS)
    if folder := os.environ.get("MRF_LESSON_SHARED"):
        other_peoples_pages(Path(folder))
    cost()
