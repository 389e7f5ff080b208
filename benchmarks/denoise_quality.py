"""`denoise` against filters that have seen the answer: python -m benchmarks.denoise_quality

With MRF_LESSON_SHARED set, it also scores the reference image and four real scans.
"""

import os
import time
from pathlib import Path

import numpy as np
import scipy

import mrf_lesson as ml
from benchmarks.measure import clean_pages, heading, pretty, row
from tools.hard_pages import enlarged, printed, specks, textures
from tools.synthetic_pages import diagram, scribble, text

FLIP_RATES = (0.05, 0.1, 0.2, 0.3)
SIGMAS = (0.5, 1.0, 2.0)
DRAWS = 3
REAL_ONE_BIT = ("dusty-page.tif", "halftone-page.png")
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


def dude_error(noisy, clean, p):
    """The lowest error of DUDE (Weissman and others, 2005), told the flip rate, over contexts."""
    steps = sorted(np.ndindex(5, 5), key=lambda step: np.hypot(step[0] - 2, step[1] - 2))[1:21]
    ink, code, found = np.pad(noisy > 0, 2), np.zeros(noisy.shape, int), []
    for count, (i, j) in enumerate(steps, start=1):
        code = 2 * code + ink[i:, j:][: noisy.shape[0], : noisy.shape[1]]
        if count in (8, 12, 20):
            own = 2 * code + (noisy > 0)
            alike = np.bincount(own.ravel())[own] / np.bincount(code.ravel())[code]
            found.append(ml.error_rate(np.where(alike < 2 * p * (1 - p), -noisy, noisy), clean))
    return min(found)


def other_noise(clean):
    """For each kind of noise that is not plain flips, a noisy page and its answer."""
    flipped, grey = ml.flip_noise(clean, 0.1, seed=1), ml.gaussian_noise(clean, 1, seed=1)
    left = np.arange(clean.shape[1]) < clean.shape[1] // 2
    seen = np.random.default_rng(2).random(clean.shape) > 0.3
    framed = {"10% flips": flipped, "σ = 1": grey}
    pages = {
        f"{name}, in a 40-pixel margin": [np.pad(x, 40, constant_values=-1) for x in (y, clean)]
        for name, y in framed.items()
    }
    for name, how in {"3 times": (3,), "1.5 times": (1.5,), "2.5 times, bicubic": (2.5, 1)}.items():
        pages[f"10% flips, enlarged {name}"] = [enlarged(x, *how) for x in (flipped, clean)]
    noisy = {
        "10% flips on the left half": np.where(left, flipped, clean),
        "20% flips on the left, 4% on the right": np.where(
            left, ml.flip_noise(clean, 0.2, seed=1), ml.flip_noise(clean, 0.04, seed=1)
        ),
        "20% of the ink dropped": np.minimum(clean, ml.flip_noise(clean, 0.2, seed=1)),
        "10% of the paper inked": np.maximum(clean, flipped),
        "2% dark specks, 1×2": np.where(specks(clean.shape, 0.02, (1, 2)), 1, clean),
        "2% dark specks, 3×3": np.where(specks(clean.shape, 0.02, (3, 3)), 1, clean),
        "5% flipped in 2×2 specks": np.where(specks(clean.shape, 0.05, (2, 2)), -clean, clean),
        "2% dark specks, 2×2, on the left half": np.where(
            specks(clean.shape, 0.02, (2, 2)) & left, 1, clean
        ),
        "30% missing": clean * seen,
        "10% flips, and 30% missing": flipped * seen,
    }
    return pages | {name: [y, clean] for name, y in noisy.items()}


def one_line():
    """A line of thin print on an empty page, and the part of the page that it fills."""
    line, page = ml.example("thin_print")[7:24], np.full((300, 400), -1, np.int8)
    place = np.s_[141 : 141 + line.shape[0], 70 : 70 + line.shape[1]]
    page[place] = line
    return page, place


def ink_scores(found, clean):
    """The share of the ink that is kept, and ink F1."""
    both = np.sum((found > 0) & (clean > 0))
    return both / np.sum(clean > 0), 2 * both / (np.sum(found > 0) + np.sum(clean > 0))


def dust_scores(page, cleaned):
    """The shares of loose specks that are cleared, and of dots and dashes that are kept."""
    labels, _ = scipy.ndimage.label(page > 0, np.ones((3, 3)))
    sizes, left = np.bincount(labels.ravel()), np.bincount(labels.ravel(), cleaned.ravel() > 0)
    near_writing = scipy.ndimage.maximum_filter((page > 0) & (sizes > 9)[labels], 7)
    loose = (sizes <= 9) & (np.bincount(labels.ravel(), near_writing.ravel()) == 0)
    return np.mean(left[loose] == 0), np.mean((left > sizes / 2)[(sizes > 12) & (sizes < 100)])


def kinds_of_noise():
    names = ("notes", "thin_print")
    heading("Other noise: error, and its ratio to the best filter's", "Noise", *names, "Report")
    notes, thin = (other_noise(ml.example(name)) for name in names)
    for kind in notes:
        cells, reports = [], []
        for noisy, clean in (notes[kind], thin[kind]):
            result = ml.denoise(noisy)
            ours = ml.error_rate(result, clean)
            cells.append(f"{ours:.2%} ({ours / best_filter_error(noisy, clean):.2f})")
            reports.append(str(result.noise))
        row(kind, *cells, reports[0])


def no_harm(rates=(0.005, 0.02, 0.1)):
    title = "Textures: errors left for each one given, and DUDE's figure"
    heading(title, "Page", "Changed when clean", *map(str, rates))
    for name, clean in (textures() | {"11-pixel print": printed(11)}).items():
        cells = [f"{ml.error_rate(ml.denoise(clean), clean):.2%}"]
        for p in rates:
            noisy = ml.flip_noise(clean, p, seed=1000)
            given, ours = ml.error_rate(noisy, clean), ml.error_rate(ml.denoise(noisy), clean)
            cells.append(f"{ours / given:.2f} ({dude_error(noisy, clean, p) / given:.2f})")
        row(name, *cells)


def sparse_page():
    (page, place), scores = one_line(), []
    for noisy in (ml.flip_noise(page, 0.2, seed=1000 + draw) for draw in range(DRAWS)):
        parts = ((noisy, page), (noisy[place], page[place]))
        scores.append([ink_scores(ml.denoise(y).image, clean) for y, clean in parts])
    kept, f1, kept_cropped, f1_cropped = np.mean(scores, axis=0).ravel()
    print(f"\nOne line, 20% flips: keeps {kept:.0%} of its ink, F1 {f1:.2f}.", end=" ")
    print(f"Cropped: {kept_cropped:.0%}, F1 {f1_cropped:.2f}.")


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
    dusty, halftone = (ml.load_image(folder / "scans" / name) for name in REAL_ONE_BIT)
    cleared, kept = dust_scores(dusty, ml.denoise(dusty).image)
    print(f"\nDusty music: {cleared:.1%} of loose specks cleared, {kept:.1%} of dots kept.")
    noisy = ml.flip_noise(halftone, 0.02, seed=1000)
    changed, ours = (ml.error_rate(ml.denoise(y), halftone) for y in (halftone, noisy))
    theirs = dude_error(noisy, halftone, 0.02)
    print(f"Halftone page: {changed:.2%} changed; at 2% flips {ours:.2%}, DUDE {theirs:.2%}.")


def cost():
    heading("Cost at 20% flips", "Page", "CPU time")
    pages = clean_pages()
    pages["A4 of thin print"] = np.tile(ml.example("thin_print"), (30, 11))[:3508, :2480]
    for name, clean in pages.items():
        noisy = ml.flip_noise(clean, 0.2)
        started = time.process_time()
        ml.denoise(noisy)
        row(name, pretty(time.process_time() - started))


if __name__ == "__main__":
    course = {name: ml.example(name) for name in COURSE}
    grid("The course's images, flips", course)
    grid("Fresh pages, flips", fresh_pages())
    grid("The course's images, Gaussian noise", course, ml.gaussian_noise, SIGMAS)
    kinds_of_noise()
    no_harm()
    sparse_page()
    if folder := os.environ.get("MRF_LESSON_SHARED"):
        other_peoples_pages(Path(folder))
    cost()
