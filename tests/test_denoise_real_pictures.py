"""`denoise` does no harm to a picture that looks like noise, and finds the noise that is there."""

import io
import os
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scipy import ndimage

import mrf_lesson as ml
from benchmarks import denoise_quality as quality
from tools.hard_pages import enlarged, inked, printed, specks, textures
from tools.synthetic_pages import scribble


def scatter_plot():
    figure, file = Figure((3, 2.2)), io.BytesIO()
    figure.add_subplot().plot(*np.random.default_rng(0).normal(size=(2, 300)), "k.", ms=2)
    figure.savefig(file, dpi=100)
    return inked(np.asarray(Image.open(file).convert("L")) < 128)


NOTES = ml.example("notes")[:200, :260]
TEXTURES = textures(200)
FLAT = inked(~np.asarray(Image.new("L", (200, 200), 180).convert("1")))
ROWS, COLUMNS = np.indices(NOTES.shape)
CLEAN = TEXTURES | {
    "11-pixel print": printed(11),
    "one line of it": np.pad(printed(11, lines=1), 50, constant_values=-1),
    "broken 11-pixel print": printed(11, "cmr10", hinted=False),
    "typewriter dots": printed(22, "DejaVuSansMono"),
    "writing on graph paper": inked((NOTES > 0) | (ROWS % 8 == 0) | (COLUMNS % 8 == 0)),
    "writing on dotted paper": inked((NOTES > 0) | ((ROWS % 12 < 2) & (COLUMNS % 12 < 2))),
    "a dither beside writing": np.hstack([NOTES, TEXTURES["dithered photo"]]),
    "stipple beside writing": np.hstack([NOTES, TEXTURES["random stipple in a disc"]]),
    "a flat dither": FLAT,
    "a pale screen": inked(np.cos(ROWS + 0.4 * COLUMNS) + np.cos(COLUMNS - 0.4 * ROWS) > 1.2),
    "an enlarged dither": enlarged(TEXTURES["dithered photo"], 2),
    "rings": inked(np.hypot(ROWS - 80, COLUMNS - 99) % 5 < 1),
    "a scatter plot": scatter_plot(),
    "a random code": enlarged(inked(np.random.default_rng(0).random((60, 60)) < 0.5), 4),
}
NOISY = quality.other_noise(NOTES)


@pytest.fixture(autouse=True)
def few_chains(monkeypatch):
    monkeypatch.setattr("mrf_lesson.learning.denoising.automatic.VISITS", 0)


@pytest.mark.parametrize("name", CLEAN)
def test_a_clean_page_is_left_alone(name):
    result = ml.denoise(CLEAN[name])
    assert np.array_equal(result.image, CLEAN[name])
    assert repr(result) == "denoise: no noise found, so nothing changed"


@pytest.mark.parametrize(
    ("name", "p"),
    [
        ("dithered photo", 0.02),
        ("dithered photo", 0.1),
        ("ordered dither", 0.05),
        ("halftone screen", 0.02),
        ("halftone screen", 0.12),
        ("a pale screen", 0.03),
        ("a flat dither", 0.01),
        ("stipple", 0.005),
        ("dot grid", 0.005),
        ("broken 11-pixel print", 0.003),
        ("a dither beside writing", 0.02),
        ("rings", 0.01),
        ("dithered pale ramp", 0.02),
        ("random shading", 0.04),
        ("random shading", 0.12),
    ],
)
def test_a_noisy_texture_is_not_made_worse(name, p):
    noisy = ml.flip_noise(CLEAN[name], p, seed=1)
    assert ml.error_rate(ml.denoise(noisy), CLEAN[name]) <= 1.02 * ml.error_rate(noisy, CLEAN[name])


@pytest.mark.parametrize("name", ["hatching", "cross-hatching", "checkerboard"])
def test_patterns_are_cleaned_about_as_well_as_by_dude(name):
    noisy = ml.flip_noise(CLEAN[name], 0.05, seed=1)
    result = ml.denoise(noisy)
    assert ml.error_rate(result, CLEAN[name]) < quality.dude_error(noisy, CLEAN[name], 0.05) + 0.002
    assert result.noise.flip_rate == pytest.approx(0.05, abs=0.005)
    assert "own patterns" in repr(result) or name == "cross-hatching"  # which the shelf knows


@pytest.mark.parametrize("name", ["ordered dither", "halftone screen", "dot grid", "stipple"])
@pytest.mark.parametrize("p", [0.02, 0.1])
def test_halftones_are_cleaned_at_least_as_well_as_by_dude(name, p):
    noisy = ml.flip_noise(CLEAN[name], p, seed=1)
    result = ml.denoise(noisy)
    assert ml.error_rate(result, CLEAN[name]) < quality.dude_error(noisy, CLEAN[name], p)
    assert result.noise.flip_rate == pytest.approx(p, rel=0.25)


def random_texture(rng):
    """A tone that varies, drawn by diffusion, a screen at any angle, or random dots."""
    tone = ndimage.zoom(rng.uniform(0.05, 0.7, (3, 4)), 50, order=1)
    rows, columns = np.indices(tone.shape)
    turned = (rows + 1j * columns) * rng.uniform(0.7, 1.5) * np.exp(1j * rng.uniform(0, 2))
    return [
        inked(~np.asarray(Image.fromarray(np.uint8(255 * (1 - tone))).convert("1"))),
        inked(tone > (2 + np.cos(turned.real) + np.cos(turned.imag)) / 4),
        inked(tone > rng.random(tone.shape)),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_no_harm_to_random_textures(seed):
    rng = np.random.default_rng(seed)
    for clean in random_texture(rng):
        assert ml.error_rate(ml.denoise(clean), clean) <= 0.001
        noisy = ml.flip_noise(clean, 0.005 * 50 ** rng.random(), seed)
        assert ml.error_rate(ml.denoise(noisy), clean) <= 1.02 * ml.error_rate(noisy, clean)


def test_flips_among_scattered_dots_that_keep_their_distance():
    hills = ndimage.gaussian_filter(np.random.default_rng(0).random((260, 260)), 1.5)
    clean = inked(hills == ndimage.maximum_filter(hills, 5))
    noisy = ml.flip_noise(clean, 0.006, seed=1)
    assert ml.error_rate(ml.denoise(noisy), clean) <= 1.02 * ml.error_rate(noisy, clean)


@pytest.mark.parametrize("p", [0.05, 0.3])
@pytest.mark.parametrize("radius", [0, 25, 70])
def test_flips_on_a_bare_page_or_a_broad_shape_are_never_taken_for_shading(p, radius):
    disc = inked(np.hypot(ROWS - 100, COLUMNS - 130) < radius)
    for seed in range(10):
        noise = ml.denoising.estimate_noise(ml.flip_noise(disc, p, seed))
        assert noise.flip_rate == pytest.approx(p, rel=0.2)


@pytest.mark.parametrize(
    ("name", "side", "p", "seed"),
    [
        ("dithered photo", 160, 0.05, 1000),
        ("checks of 3", 160, 0.3, 1000),
        ("checks of 3", 128, 0.3, 1005),
    ],
)
def test_a_small_texture_whose_noise_is_misjudged_is_not_made_worse(name, side, p, seed):
    clean = textures(side)[name]
    noisy = ml.flip_noise(clean, p, seed)
    assert ml.error_rate(ml.denoise(noisy), clean) <= 1.02 * ml.error_rate(noisy, clean)


def test_a_rate_that_texture_leaves_in_doubt_is_reported_as_rough():
    noise = ml.denoising.estimate_noise(ml.flip_noise(CLEAN["dithered photo"], 0.05))
    assert str(noise).startswith("roughly")
    assert noise.flip_rate == pytest.approx(0.05, rel=0.5)


def test_gaussian_noise_on_hatching():
    noisy = ml.gaussian_noise(CLEAN["hatching"], 0.6)
    result = ml.denoise(noisy)
    assert result.noise.sigma == pytest.approx(0.6, rel=0.05)
    assert ml.error_rate(result, CLEAN["hatching"]) < 0.005


# What each kind of noise should be reported as.
TRUTH = {
    "10% flips, in a 40-pixel margin": {"flip_rate": 0.1, "share": 0.546},
    "σ = 1, in a 40-pixel margin": {"sigma": 1, "share": 0.546},
    "10% flips, enlarged 3 times": {"flip_rate": 0.1, "zoom": 3},
    "10% flips, enlarged 1.5 times": {"flip_rate": 0.1, "zoom": 1.5},
    "10% flips, enlarged 2.5 times, bicubic": {"flip_rate": 0.1, "zoom": 2.5},
    "10% flips on the left half": {"flip_rate": 0.1, "share": 0.5},
    "20% flips on the left, 4% on the right": {"flip_rate": 0.2, "share": 0.5},
    "20% of the ink dropped": {"by_colour": (0, 0.2)},
    "10% of the paper inked": {"by_colour": (0.1, 0)},
    "2% dark specks, 1×2": {"flip_rate": 0.02, "speck_size": 2},
    "2% dark specks, 3×3": {"flip_rate": 0.02, "speck_size": 9},
    "5% flipped in 2×2 specks": {"flip_rate": 0.05, "speck_size": 4},
    "2% dark specks, 2×2, on the left half": {"flip_rate": 0.021, "speck_size": 4, "share": 0.5},
    "30% missing": {"flip_rate": 0, "missing": 0.3},
    "10% flips, and 30% missing": {"flip_rate": 0.1, "missing": 0.3},
}


@pytest.mark.parametrize("kind", NOISY)
def test_each_kind_of_noise_is_named_and_beats_the_best_filter(kind):
    noisy, clean = NOISY[kind]
    result = ml.denoise(noisy)
    assert ml.error_rate(result, clean) < 0.9 * quality.best_filter_error(noisy, clean)
    plain = {"sigma": None, "by_colour": None, "speck_size": 1, "zoom": 1, "missing": 0}
    for name, value in (plain | TRUTH[kind]).items():
        assert getattr(result.noise, name) == (value and pytest.approx(value, rel=0.15)), name
    assert str(result.noise) in repr(result)


def test_what_the_noise_did_not_touch_is_not_touched():
    for kind, untouched in {
        "10% flips on the left half": COLUMNS > 160,
        "20% of the ink dropped": NOISY["20% of the ink dropped"][0] > 0,
        "30% missing": NOISY["30% missing"][0] != 0,
    }.items():
        noisy, _ = NOISY[kind]
        assert np.array_equal(ml.denoise(noisy).image[untouched], noisy[untouched]), kind


def test_a_saved_figure_with_its_axes():
    figure, file = Figure(), io.BytesIO()
    figure.add_subplot().imshow(-ml.flip_noise(ml.example("bayes"), 0.1), cmap="gray")
    figure.savefig(file, dpi=120)
    noise = ml.denoising.estimate_noise(inked(np.asarray(Image.open(file).convert("L")) < 128))
    assert noise.flip_rate == pytest.approx(0.1, abs=0.015)
    assert noise.zoom == pytest.approx(120 * 6.4 * 0.775 / 177, rel=0.03)


def test_dust_goes_and_the_dots_of_the_writing_stay():
    dusty = np.where(specks(NOTES.shape, 0.005, (2, 2)), 1, NOTES)
    cleared, kept = quality.dust_scores(dusty, ml.denoise(dusty).image)
    assert (cleared, kept) == (1, 1)


@pytest.mark.parametrize("speck", [(2, 2), (1, 3)])
def test_dust_on_close_print(speck):
    clean = printed(15, "STIXGeneral")[:, :300]
    dusty = np.where(specks(clean.shape, 0.02, speck), 1, clean)
    result = ml.denoise(dusty)
    assert result.noise.speck_size > 1
    assert ml.error_rate(result, clean) < 0.9 * quality.best_filter_error(dusty, clean)


def test_dust_on_print_leaves_the_dots_of_its_own_size():
    clean = printed(22, lines=16)
    dusty = np.where(specks(clean.shape, 0.003, (2, 3)), 1, clean)
    found = ml.denoise(dusty).image
    labels, count = ndimage.label(clean > 0, np.ones((3, 3)))
    sizes, kept = (ndimage.sum(x > 0, labels, range(1, count + 1)) for x in (clean, found))
    assert np.mean(kept[sizes <= 9] > 0) > 0.98
    assert ml.error_rate(found, clean) < 0.6 * ml.error_rate(dusty, clean)


@pytest.mark.parametrize("hole", [(1, 2), (2, 2)])
def test_holes_in_broad_strokes(hole):
    clean = scribble(np.random.default_rng(0), 9, 300)
    spoiled = np.where(specks(clean.shape, 0.08, hole), -1, clean)
    result = ml.denoise(spoiled)
    assert result.noise.by_colour == pytest.approx((0, 0.08), rel=0.25)
    assert f"holes of about {np.prod(hole)} pixels" in repr(result)
    assert ml.error_rate(result, clean) < 0.9 * quality.best_filter_error(spoiled, clean)


def test_one_line_on_an_empty_page_keeps_its_ink():
    page, _ = quality.one_line()
    result = ml.denoise(ml.flip_noise(page, 0.2))
    assert result.prior == "small print"
    assert min(quality.ink_scores(result.image, page)) > 0.68


@pytest.mark.parametrize("spoil", [ml.flip_noise, ml.gaussian_noise])
def test_pins_hold_and_are_not_taken_for_noise(spoil):
    clean = ml.example("bayes")
    noisy = spoil(clean, 0.1 if spoil is ml.flip_noise else 1).astype(float)
    noisy[2, 2], noisy[40:44, 20:60] = np.inf, -np.inf
    result, pinned = ml.denoise(noisy), np.isinf(noisy)
    assert np.array_equal(result.mean[pinned], np.sign(noisy[pinned]))
    assert np.mean((result.image != clean)[~pinned]) < 0.015
    assert (result.noise.sigma is None) == (spoil is ml.flip_noise)


@pytest.mark.parametrize("fill", [0, np.inf, -np.inf])
def test_a_page_with_nothing_to_measure(fill):
    result = ml.denoise(np.full((20, 30), float(fill)))
    assert np.all(result.image == (1 if fill > 0 else -1))
    assert np.isfinite(result.mean).all()


def test_real_dust(shared):
    dusty = ml.load_image(shared / "scans" / "dusty-page.tif")
    result = ml.denoise(dusty)
    cleared, kept = quality.dust_scores(dusty, result.image)
    assert cleared >= 0.9
    assert kept >= 0.98
    assert ml.error_rate(result, dusty) < 0.001
    assert "specks" in repr(result)


@pytest.mark.parametrize("name", ["capitol.tif", "manuscript-truth.png"])
def test_clean_real_pages(shared, name):
    clean = ml.load_image(shared / "scans" / name)
    assert ml.error_rate(ml.denoise(clean), clean) < 0.001


def test_a_real_halftone(shared):
    clean = ml.load_image(shared / "scans" / "halftone-page.png")[1300:2100, 1300:2100]
    assert ml.error_rate(ml.denoise(clean), clean) < 0.001
    noisy = ml.flip_noise(clean, 0.02)
    assert ml.error_rate(ml.denoise(noisy), clean) < quality.dude_error(noisy, clean, 0.02)


def test_it_runs_without_the_compiler():
    program = """
import numpy as np, mrf_lesson as ml
blank = np.full((12, 12), -1)
print(ml.error_rate(ml.denoise(blank * (np.arange(144).reshape(12, 12) % 7 > 0)), blank))
"""
    program = "import mrf_lesson.learning.denoising.automatic as a; a.VISITS = 0" + program
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-W", "error", "-c", program]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert run.stdout.strip() == "0.0", run.stderr
