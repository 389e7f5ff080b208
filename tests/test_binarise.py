"""Shadows, stains, thick strokes and blank pages."""

import numpy as np
import pytest
from photos import f1, photograph, writing
from PIL import Image

import mrf_lesson as ml
from mrf_lesson.images.lighting import otsu

SCANS = {"manuscript.png": "manuscript-truth.png", "stained-letter.png": "stained-letter-truth.tif"}


def scaled(picture, factor):
    size = round(picture.shape[1] * factor), round(picture.shape[0] * factor)
    return np.asarray(Image.fromarray(picture).resize(size, Image.Resampling.BILINEAR))


@pytest.mark.parametrize("name", SCANS)
def test_real_scans(shared, name):
    truth = np.asarray(Image.open(shared / "scans" / SCANS[name]).convert("L")) < 128
    score = f1(ml.load_image(shared / "scans" / name) > 0, truth)
    print(f"F1 {score:.3f}")
    assert score >= 0.86


@pytest.mark.parametrize("name", SCANS)
@pytest.mark.parametrize("factor", [0.5, 3])
def test_real_scans_at_other_resolutions(shared, name, factor):
    grey, truth = (scaled(ml.load_grey(shared / "scans" / n), factor) for n in (name, SCANS[name]))
    assert f1(ml.binarise(grey) > 0, truth < 0.5) >= 0.85


def test_stained_handwriting_and_print():
    scores = []
    for seed in range(100, 124):
        rng = np.random.default_rng(seed)
        font = [None, "DejaVu Serif", "STIXGeneral"][seed % 3]
        ink = writing(rng, size=[16, 24, 40, 70][seed % 4], font=font, lines=rng.choice([1, 9, 99]))
        grey = photograph(
            rng,
            ink,
            contrast=rng.uniform(0.35, 0.85),
            stains=rng.uniform(0.1, 0.45),
            shadow=rng.uniform(0, 0.6),
            noise=rng.uniform(0.005, 0.03),
            show_through=rng.uniform(0, 0.2),
        )
        scores.append(f1(ml.binarise(grey) > 0, ink))
    print(f"mean F1 {np.mean(scores):.3f}, worst {min(scores):.3f}")
    assert np.mean(scores) >= 0.88


@pytest.mark.parametrize("width", [20, 40, 100, 300])
@pytest.mark.parametrize("contrast", [0.6, 0.9])
@pytest.mark.parametrize("lines", [0, 3])
def test_thick_strokes_are_not_hollowed(width, contrast, lines):
    rng = np.random.default_rng(width)
    ink = writing(rng, size=20, lines=lines)
    ink[140 : 140 + width, 60:500] = ink[140:460, 300 : 300 + width] = True
    found = ml.binarise(photograph(rng, ink, contrast=contrast, stains=0.15)) > 0
    assert found[ink].mean() > 0.97
    assert f1(found, ink) > 0.9


def test_a_narrow_window_does_hollow_them():
    grey = np.full((100, 100), 0.9)
    grey[30:70, 30:70] = 0.1
    assert ml.paper_brightness(grey, 15)[50, 50] == pytest.approx(0.1)
    assert ml.paper_brightness(grey, 61)[50, 50] == pytest.approx(0.9)


@pytest.mark.parametrize("noise", [0, 0.01, 0.05])
@pytest.mark.parametrize("shadow", [0, 0.5, 0.7])
@pytest.mark.parametrize("seed", [0, 11])
def test_a_blank_page_stays_blank(noise, shadow, seed):
    nothing = np.zeros((300, 400), dtype=bool)
    rng = np.random.default_rng(seed)
    grey = photograph(rng, nothing, noise=noise, shadow=shadow, stains=0)
    assert not (ml.binarise(grey) > 0).any()


@pytest.mark.parametrize("seed", range(6))
def test_stains_alone_leave_at_most_their_narrow_tips(seed):
    grey = photograph(np.random.default_rng(seed), np.zeros((300, 400), dtype=bool), stains=0.25)
    assert (ml.binarise(grey) > 0).mean() < 0.005


def test_one_small_word_on_a_large_grainy_page():
    rng = np.random.default_rng(0)
    ink = np.zeros((1200, 1200), dtype=bool)
    ink[500:560, 500:600] = writing(rng, (60, 100), size=20)
    assert f1(ml.binarise(photograph(rng, ink, noise=0.03, stains=0)) > 0, ink) > 0.85


@pytest.mark.parametrize("tones", [(0, 255), (100, 130), (0.2, 0.7)])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_any_two_tones_are_kept(tones, share):
    ink = np.random.default_rng(0).random((40, 50)) < share
    assert np.array_equal(ml.binarise(np.where(ink, *tones)) > 0, ink)


def test_the_scale_of_the_greys_does_not_matter():
    rng = np.random.default_rng(0)
    grey = photograph(rng, writing(rng, (150, 200)))
    assert np.array_equal(ml.binarise(grey), ml.binarise(256 * grey))


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 2), (3, 500)])
def test_tiny_pictures(shape):
    grey = np.random.default_rng(0).random(shape)
    grey.flags.writeable = False
    page = ml.binarise(grey)
    assert page.shape == shape and page.dtype == np.int8 and (np.abs(page) == 1).all()


@pytest.mark.parametrize(
    ("grey", "cause"),
    [([[1, -1]], "negative"), (np.ones((4, 4, 3)), "colour"), ([[np.nan]], "NaN")],
)
def test_bad_greys(grey, cause):
    with pytest.raises(ValueError, match=cause):
        ml.binarise(grey)


def test_shrink_undoes_an_enlargement():
    page = np.random.default_rng(0).choice([-1, 1], (30, 40))
    assert np.array_equal(ml.shrink(np.kron(page, np.ones((5, 5))), (30, 100)), page)
    assert np.array_equal(ml.shrink(page), page)


def test_shrink_keeps_thin_strokes_and_plain_pages():
    ink = writing(np.random.default_rng(0), (1200, 1600), size=20, font=None)
    assert (ml.shrink(np.where(ink, 1, -1), (120, 160)) > 0).mean() == pytest.approx(
        ink.mean(), rel=0.1
    )
    for value in (-1, 1):
        assert (ml.shrink(np.full((900, 2), value)) == value).all()


@pytest.mark.parametrize("seed", range(5))
def test_otsu_matches_a_search_over_every_split(seed):
    rng = np.random.default_rng(seed)
    values = np.concatenate([rng.normal(0.4, 0.12, 150), rng.normal(0.8, 0.08, 600)])

    def spread(level):
        return sum(
            part.var() * part.size for part in (values[values <= level], values[values > level])
        )

    assert spread(otsu(values)) < 1.002 * min(map(spread, np.sort(values)[:-1]))
