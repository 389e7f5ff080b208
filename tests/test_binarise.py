"""From grey to ink: shadows, stains, pencil, broad marks, banners, desks and blank pages."""

import re
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from claims import share_kept
from photos import f1, on_wood, photograph, snapped, writing
from PIL import Image
from scipy import ndimage

import mrf_lesson as ml
from benchmarks.binarise_quality import HELD_OUT, read_pages
from mrf_lesson.images import field, windows
from mrf_lesson.images.lighting import otsu
from tools import fit_field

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


def test_the_held_out_year_scores_what_the_manual_says(shared):
    pages = read_pages(shared / "pages")[HELD_OUT]
    score = np.mean([f1(ml.binarise(grey) > 0, ink) for grey, ink in pages])
    manual = (Path(__file__).parents[1] / "docs" / "scans.md").read_text(encoding="utf-8")
    stated = float(re.search(r"\| \*\*`binarise`[^|]*\| ([\d.]+)", manual)[1])
    assert score > 0.92 and score == pytest.approx(stated, abs=0.001)


def test_the_fitting_runs_and_never_reads_the_held_out_year(monkeypatch):
    few = {"REAL_COPIES": 3, "MADE_UP": 8, "PRINTED": 2, "REVIEWS": 2, "REVIEWED": 2}
    for name, count in (few | {"PIXEL_STEPS": 50, "CUT_STEPS": 4}).items():
        monkeypatch.setattr(fit_field, name, count)
    rng = np.random.default_rng(0)
    ink = writing(rng)
    _, fitted = fit_field.fit({"2010": [(photograph(rng, ink), ink)], HELD_OUT: None})
    for ours, shipped in zip(chain(*fitted), chain(*field.networks()), strict=True):
        assert ours.shape == shipped.shape and np.isfinite(ours).all()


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


@pytest.mark.parametrize("pencil", [110, 150, 190])
@pytest.mark.parametrize("camera", [False, True])
def test_pencil_beside_print(pencil, camera):
    notes = ml.example("notes") > 0
    grey = np.where(np.vstack([notes] * 3), 20, 240)
    grey[600:][notes] = pencil
    found = ml.binarise(snapped(np.random.default_rng(0), grey) if camera else grey) > 0
    assert f1(found[:300], notes) > 0.95 and f1(found[600:], notes) > (0.9 if camera else 0.99)


@pytest.mark.parametrize(
    ("radius", "side", "ink", "paper", "noise"),
    [
        (220, 600, 70, 200, 20),
        (220, 480, 70, 200, 40),
        (90, 500, 120, 190, 9),
        (500, 1200, 30, 230, 5),
    ],
)
def test_a_broad_disc_in_noise(radius, side, ink, paper, noise):
    disc = np.hypot(*np.indices((side, side)) - side / 2) < radius
    grey = snapped(np.random.default_rng(0), np.where(disc, ink, paper), 0, noise)
    assert f1(ml.binarise(grey) > 0, disc) > 0.99


@pytest.mark.parametrize("blur", [2, 4, 8])
def test_a_disc_out_of_focus(blur):
    disc = np.hypot(*np.indices((400, 400)) - 200) < 120
    grey = snapped(np.random.default_rng(0), np.where(disc, 70, 200), blur)
    assert f1(ml.binarise(grey) > 0, disc) > 0.95


@pytest.mark.parametrize("shape", ["half", "corner", "light disc", "stripes"])
@pytest.mark.parametrize(("dark", "light", "noise"), [(70, 200, 20), (110, 170, 4), (10, 90, 3)])
def test_plain_contrast_is_never_a_blank_page(shape, dark, light, noise):
    rows, columns = np.indices((300, 400))
    is_dark = {
        "half": columns < 200,
        "corner": rows + columns < 250,
        "light disc": np.hypot(rows - 150, columns - 200) > 110,
        "stripes": columns % 200 < 100,
    }[shape]
    grey = snapped(np.random.default_rng(0), np.where(is_dark, dark, light), 0.5, noise)
    wrong = np.mean((ml.binarise(grey) > 0) != is_dark)
    assert min(wrong, 1 - wrong) < 0.02


@pytest.mark.parametrize("spread", [25, 60])
def test_a_blob_with_no_edge_is_ink(spread):
    distance = np.hypot(*np.indices((300, 400)) - np.array([150, 180])[:, None, None])
    grey = snapped(np.random.default_rng(0), 220 - 180 * np.exp(-((distance / spread) ** 2) / 2))
    found = ml.binarise(grey) > 0
    assert found[distance < spread / 2].all() and not found[distance > 2 * spread].any()


@pytest.mark.parametrize("darkest", [0, 30, 45])
def test_a_ramp_deeper_than_any_shadow_is_not_blank(darkest):
    ramp = np.tile(np.linspace(darkest, 255, 400), (300, 1))
    found = ml.binarise(snapped(np.random.default_rng(0), ramp)) > 0
    assert found[:, :10].all() and not found[:, 300:].any()


@pytest.mark.parametrize("shadow", [0.3, 0.6])
def test_pencil_in_a_shadow_beside_ink_on_ruled_paper(shadow):
    rng = np.random.default_rng(0)
    ink, (rows, columns) = writing(rng, size=32), np.indices((480, 640))
    rules = (rows + columns / 70) % 48 < 1.3
    grey = np.where(ink, np.where(rows < 240, 30, 165), np.where(rules, 208, 235))
    grey = snapped(rng, grey * (1 - shadow / (1 + np.exp((320 - columns) / 30))), noise=2.5)
    found = ml.binarise(grey) > 0
    assert f1(found[240:, 400:], ink[240:, 400:]) > 0.85
    assert found[rules & ~ndimage.binary_dilation(ink, iterations=3)].mean() < 0.01


@pytest.mark.parametrize(
    ("top", "margin", "size", "tone"),
    [(0, 0, 50, 40), (0, 0, 30, 100), (200, 40, 36, 20), (380, 0, 44, 60)],
)
def test_a_light_heading_is_cut_out_of_its_banner(top, margin, size, tone):
    rng = np.random.default_rng(0)
    ink = writing(rng, size=20)
    grey, banner = np.where(ink, 30, 235), np.s_[top : top + 100, margin : 640 - margin]
    letters = np.zeros_like(ink[banner])
    letters[15:, 30:330] = writing(rng, (200, 300), size, "DejaVu Sans:bold", lines=1)[:85]
    grey[banner], ink[banner] = np.where(letters, 240, tone), ~letters
    found = ml.binarise(snapped(rng, grey)) > 0
    assert f1(~found[banner], letters) > 0.9 and f1(found, ink) > 0.95


@pytest.mark.parametrize(("board", "chalk"), [(50, 220), (90, 150), (15, 110)])
@pytest.mark.parametrize("lines", [1, 99])
def test_chalk_is_ink_with_or_without_invert(board, chalk, lines):
    rng = np.random.default_rng(0)
    ink = writing(rng, size=36, font=None, lines=lines)
    grey = snapped(rng, np.where(ink, chalk, board) * np.linspace(0.7, 1.1, 640))
    assert f1(ml.binarise(grey) > 0, ink) > 0.92 and f1(ml.binarise(255 - grey) > 0, ink) > 0.92


@pytest.mark.parametrize(
    ("tone", "margin", "lines"),
    [
        (0.15, 60, 99),
        (0.3, 150, 99),
        pytest.param(0.4, 250, 2, marks=pytest.mark.xfail(reason="A smeared corner is inked.")),
    ],
)
def test_a_wooden_desk_is_paper(tone, margin, lines):
    rng = np.random.default_rng(0)
    ink = writing(rng, lines=lines)
    grey, desk = on_wood(rng, photograph(rng, ink, stains=0, shadow=0.2), margin, tone)
    grey, desk, ink = (
        ndimage.rotate(part * 1.0, 7, reshape=False, order=1, mode="nearest")
        for part in (grey, desk, np.pad(ink, margin))
    )
    found = ml.binarise(grey) > 0
    assert found[desk > 0.5].mean() < 0.002 and f1(found, ink > 0.5) > 0.88
    assert share_kept(found, ink > 0.5) > 0.9


def test_the_tiles_agree_with_one_cut_whose_links_matter(shared):
    grey = ml.load_grey(shared / "scans" / "stained-letter.png")
    truth = ml.load_grey(shared / "scans" / SCANS["stained-letter.png"]) < 0.5
    y, model = ml.ink_field(grey)
    whole = ml.graph_cut(y, model).image
    assert np.mean(whole != ml.binarise(grey)) < 5e-4
    assert f1(whole > 0, truth) > f1(y > 0, truth) + 0.02


def test_a_two_tone_field_gives_the_page_back():
    page = ml.flip_noise(ml.example("bayes"), 0.2)
    assert np.array_equal(ml.graph_cut(*ml.ink_field(1 - page)).image, page)


@pytest.mark.parametrize("reach", [1, 2, 5, 12, 40])
def test_the_quick_windows_match_scipy(reach):
    grey, side = np.random.default_rng(reach).random((23, 31), np.float32), 2 * reach + 1
    edge = {"mode": "nearest"}
    assert np.array_equal(
        windows.brightest(grey, reach), ndimage.maximum_filter(grey, side, **edge)
    )
    assert np.array_equal(windows.darkest(grey, reach), ndimage.minimum_filter(grey, side, **edge))
    closed = ndimage.grey_closing(np.pad(grey, side, "edge"), side)[side:-side, side:-side]
    assert np.array_equal(windows.closing(grey, reach), closed)
    along_rows = ndimage.median_filter(grey, (1, side), **edge)
    assert np.array_equal(
        windows.median(grey, reach), ndimage.median_filter(along_rows, (side, 1), **edge)
    )
    weights = np.zeros((side, side))
    weights[::reach, ::reach] = np.outer([1, 2, 1], [1, 2, 1]) / 16
    assert np.allclose(windows.blur(grey, reach), ndimage.correlate(grey, weights, **edge))
    assert np.allclose(windows.halve(grey), Image.fromarray(grey).reduce(2))


def test_the_classic_three_lines_still_read_a_photo():
    grey = ml.load_grey(ml.example_photo())
    paper = ml.paper_brightness(grey)
    assert f1(grey / paper < ml.ink_threshold(grey, paper), ml.example("photo_truth") > 0) > 0.85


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
    assert np.mean(ml.binarise(grey) > 0) == 0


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
