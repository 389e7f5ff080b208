"""What lesson 14 says, against what it computes and draws."""

import re
from itertools import product

import lessons
import numpy as np
import pytest
from claims import (
    along,
    edges,
    figure,
    ink,
    number_after,
    pieces,
    printed,
    says,
    share_kept,
    solution,
    stroke_width,
    verdict,
)
from photos import f1
from PIL import Image
from scipy import ndimage

import mrf_lesson as ml
from mrf_lesson.images import field
from tools.build_lessons import NOTEBOOKS


def strays(found, truth):
    """How many pixels of ink lie clear of the writing."""
    return np.sum(found & (truth < 0) & ~edges(truth, 2))


def test_dividing_out_the_light():
    lesson = says(
        "14",
        "No level works here, because the paper in the shadow is darker than the pencil in the",
        "Paper is now about 1 everywhere, and pencil about 0.7",
        "the darkest of the show-through is as dark as the faintest pencil",
    )
    photo, even, is_ink = lesson.snapshot, lesson.evened, lesson.real_ink > 0
    assert max(f1(photo < level, is_ink) for level in np.linspace(0, 1, 51)) < 0.6
    assert np.median(photo[-25:, -60:]) < np.median(photo[:, :150][is_ink[:, :150]])
    assert np.median(even[-20:].reshape(20, 8, 50), (0, 2)) == pytest.approx(1, abs=0.04)
    assert np.median(even[is_ink]) == pytest.approx(0.7, abs=0.04)
    clear = ~edges(lesson.real_ink)
    assert np.quantile(even[clear & ~is_ink], 0.005) < np.quantile(even[clear & is_ink], 0.995)


def test_the_score():
    lesson = says(
        "14", "The error rate flatters any page that is mostly paper", "`dice` is $1 - F_1$"
    )
    assert number_after("blank:", printed("14")) < 15 and "F1 = 0.00" in printed("14")
    page = ml.threshold(0.75 - lesson.evened)
    assert lesson.f1_score(page) == pytest.approx(solution("14", 2).ink_f1(page, lesson.real_ink))


def test_equal_links_cannot_do_it():
    lesson = says(
        "14",
        "With all of them 1, it is the plus kernel",
        "The letters begin to vanish before the last of the show-through does",
        "With equal links, β = 3.2 wipes the page blank",
        "It lets in nearly all the pencil",
    )
    pages = {b: ink(panels[0]) for b, panels in along(lesson.with_equal_links, "beta").items()}
    assert share_kept(pages[0.8], lesson.real_ink) < 0.8 and strays(pages[0.8], lesson.real_ink)
    assert all(strays(pages[beta], lesson.real_ink) > 100 for beta in (0, 0.1, 0.2, 0.4))
    assert not pages[3.2].any() and share_kept(pages[0], lesson.real_ink) > 0.9
    plus = ml.graph_cut((0.8 - lesson.evened) / 0.2, ml.Ising(ml.kernels.plus(), beta=0.4))
    assert np.array_equal(plus.image > 0, pages[0.4])


def test_contrast_sensitive_links_can():
    lesson = says(
        "14",
        "a step of 0.15 at the pencil's edge gives $w = 0.01$, and a step of 0.05 on the slope of "
        "the show-through gives $w = 0.61$",
        "The dips at 9 and 19 are show-through, and the dip at 28 is pencil",
        "by β = 50 most of the pencil has gone",
        "Each pencil stroke is ringed by weak links",
        "At β = 3.2 the cut leaves the writing, and almost nothing else",
    )
    assert lesson.contrast_links(np.array([[0, 0.15, 0.2]]))[0].round(2).tolist() == [[0.01, 0.61]]
    row = lesson.evened[188, :36]
    steps = abs(np.diff(row))
    assert lesson.real_ink[188, [9, 19, 28]].tolist() == [-1, -1, 1]
    assert np.ptp(row[[9, 19, 28]]) < 0.1 and steps[25:].max() > 2 * steps[:25].max()
    assert steps[4:9].mean() == pytest.approx(0.05, abs=0.015)
    word = lesson.evened[60:135]
    too_strong = lesson.cut_page(word, lesson.contrast_links(word), 50)
    assert share_kept(too_strong > 0, lesson.real_ink[60:135]) < 0.5
    on_outline = np.diff(lesson.real_ink) != 0
    across = lesson.photo_links[0]
    assert np.median(across[on_outline]) < 0.1 and np.median(across[~on_outline]) > 0.8
    page = ink(along(lesson.with_contrast_links, "beta")[3.2][0])
    assert share_kept(page, lesson.real_ink) > 0.95 and strays(page, lesson.real_ink) < 50


def test_the_energy_is_the_one_that_is_cut():
    lesson = says("14", r"-\beta \sum_{\text{links } ij} w_{ij}\, x_i x_j - \sum_i y_i\, x_i")
    g = np.random.default_rng(0).uniform(0.72, 0.88, (3, 4))
    across, down = links = lesson.contrast_links(g)
    x = np.array(list(product([-1, 1], repeat=12))).reshape(-1, 3, 4)
    terms = across * x[:, :, 1:] * x[:, :, :-1], down * x[:, 1:] * x[:, :-1], (0.8 - g) / 0.2 * x
    energies = -np.dot([0.2, 0.2, 1], [term.sum((1, 2)) for term in terms])
    best = x[energies.argmin()]
    assert np.ptp(best) and np.array_equal(lesson.cut_page(g, links, 0.2), best)


def test_what_the_links_add(monkeypatch):
    lesson = says(
        "14",
        "The order is the same on every line",
        "equal links add 0.03 to F1, and making them contrast-sensitive adds another 0.06",
        "Blur it by two pixels, as a bad focus would, and all three methods score about 0.7",
    )
    none, equal, contrast = np.array([row[2:] for row in lesson.contest])
    assert (contrast > equal).all() and (equal > none).all()
    assert np.mean([equal - none, contrast - equal], axis=1).round(2).tolist() == [0.03, 0.06]
    assert verdict(-contrast, -equal) == "better"
    monkeypatch.setitem(lessons.run("14"), "evened", ndimage.gaussian_filter(lesson.evened, 2))
    for links, betas in [
        (lesson.equal_links, [0]),
        (lesson.equal_links, lesson.BETAS),
        (lesson.contrast_links, lesson.BETAS),
    ]:
        assert np.mean(lesson.held_out(links, betas)[1:]) == pytest.approx(0.7, abs=0.04)


def test_a_thin_scratch_is_bridged_and_a_thick_one_is_not():
    lesson = says(
        "14",
        "our model takes it for a perfectly good stroke",
        "The strokes are about 4 pixels wide",
        "A lone stroke bridges only a scratch that is thinner than itself",
        "mending the thin scratch joins the h to the o, and the thick one turns the w into a blot",
    )
    assert round(stroke_width(lesson.real_ink)) == 4
    truth = lesson.real_ink[60:135, 20:170] > 0
    _, scratched, thin, _, _, thick = map(ink, figure("14", "a scratch 2 thick"))
    assert scratched[37:39].mean() > 0.95 and f1(thin[37:39], truth[37:39]) > 0.85
    assert pieces(thick) > pieces(thin) + 4
    unharmed = lesson.inpaint(lesson.close_up, np.zeros_like(truth)) > 0
    assert thin[37:39, 118:126].all(1).any() and not unharmed[37:39, 118:126].all(1).any()
    assert thick[37:44, 5:30].all() and not truth[37:44, 5:30].all()
    stroke = np.ones((60, 30))
    stroke[:, 13:17] = 0.6
    for thickness in 1, 2, 3, 5, 6, 7:
        hole = np.zeros(stroke.shape, bool)
        hole[25 : 25 + thickness] = True
        assert pieces(lesson.inpaint(stroke, hole) > 0) == (1 if thickness < 4 else 2)


def test_the_account_of_binarise():
    lesson = says(
        "14",
        "Each pixel is described by 48 numbers",
        "about 8,000 adjustable weights",
        "It is weak on the last pixel of a stroke",
        "Only the steps across the patch's rim are left",
        "A picture with only two tones is returned pixel for pixel",
        "is turned into its negative",
    )
    picture = field.Picture(lesson.snapshot)
    close, around, laplacian, _ = picture.measure(np.s_[0:40, 0:40])
    assert len(list(close)) + around.shape[-1] == 48
    b = picture.greys(np.s_[0:40, 0:40])
    rim = sum((side[[9, 30], 10:30] - side[[10, 29], 10:30]).sum() for side in (b, b.T))
    assert laplacian[10:30, 10:30].sum() * picture.contrast == pytest.approx(rim, abs=1e-3)
    across, on_outline = lesson.learned_model.across, np.diff(lesson.real_ink) != 0
    assert np.median(across[on_outline]) < np.median(across[~on_outline]) / 3
    wide, narrow = field.networks()
    assert len(narrow[-1]) == 3
    assert round(sum(weights.size for weights in wide + narrow), -3) == 8000
    says("14", "The evidence is speckled", "The cut scores 0.90", "Our own field scored 0.96")
    says("14", "keeps the darkest of the show-through")
    stray = (lesson.learned_page > 0) & (lesson.real_ink < 0) & ~edges(lesson.real_ink, 2)
    assert lesson.evened[stray].mean() < np.quantile(lesson.evened[lesson.real_ink < 0], 0.1)
    ours = lesson.cut_page(lesson.evened, lesson.photo_links, 3.2)
    assert [round(lesson.f1_score(page), 2) for page in (lesson.learned_page, ours)] == [0.9, 0.96]
    assert lesson.f1_score(lesson.learned_y) < 0.85
    assert "The same as ml.binarise: True" in printed("14")
    specks = ml.flip_noise(lesson.real_ink, 0.2)
    assert np.array_equal(ml.binarise(1 - specks), specks)
    assert field.Picture(1 - lesson.snapshot).negative


def test_the_quoted_scores_are_those_of_the_manual():
    """tests/test_binarise.py holds the manual to the real pages."""
    manual = (NOTEBOOKS.parent / "docs" / "scans.md").read_text(encoding="utf-8")
    alone, whole = (
        float(re.search(rf"\| {name}[^|]*\| ([\d.]+)", manual)[1])
        for name in ("Votes fitted to stand alone", "\\*\\*`binarise`")
    )
    says("14", f"no links, have a mean F1 of {alone:.3f}", f"the whole field has {whole:.3f}")
    says("14", "The field closes about a third of the gap from there to 1")
    assert (whole - alone) / (1 - alone) == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize("speckle", [0, 0.05])
def test_your_own_photo_is_cleaned_whole_and_gets_no_noise(speckle, tmp_path, monkeypatch):
    says(
        "14",
        "Put its name, in quotes, in place of `ml.example_photo()`",
        "It leaves a page alone if it finds no noise",
        "`ml.save_image` never replaces a file unless you add `overwrite=True`",
        "it works on a copy reduced to fit 400×300",
    )
    monkeypatch.chdir(tmp_path)
    writing = np.vstack([ml.example("gibbs"), ml.example("ising")])
    Image.fromarray(ml.flip_noise(writing, speckle) < 0).save("mine.png")
    code = [cell.source for cell in lessons.cells("14") if cell.cell_type == "code"]
    (first,) = [n for n, source in enumerate(code) if source.startswith("my_photo =")]
    own = code[first].replace("ml.example_photo()", '"mine.png"')
    save = code[first + 2].replace("# ml.save_image", "ml.save_image")
    variables = dict(lessons.run("14"))
    before, _, after = lessons.execute([own, code[first + 1], save], variables).figures[0]

    assert (~ink(before) == (ml.flip_noise(writing, speckle) > 0)).all()
    assert np.mean(ink(after) != (writing > 0)) <= speckle / 5
    assert ((ml.load_image("cleaned.png") > 0) == ink(after)).all()
    with pytest.raises(FileExistsError):
        lessons.execute([save], variables)


def test_where_our_field_fails_on_a_photo_and_what_helps(tmp_path):
    lesson = says(
        "14",
        "Ours hollows out any mark that is broader than the window",
        "It also loses writing that is paler than the level, which you can raise with `level=0.9`",
        "For light writing on a dark ground, add `invert=True` to `ml.load_grey`",
    )
    assert f1(lesson.by_hand > 0, ml.example("photo_truth") > 0) > 0.9
    grey = np.ones((80, 140))
    grey[20:60, 20:60], grey[20:60, 90:95], grey[20:60, 110:115] = 0.3, 0.3, 0.82
    Image.fromarray(np.uint8(255 * (1 - grey))).save(tmp_path / "chalk.png")
    grey = ml.load_grey(tmp_path / "chalk.png", invert=True)
    g = grey / lesson.bare_paper(grey)
    for level, pale in (0.8, -1), (0.9, 1):
        page = lesson.cut_page(g, lesson.contrast_links(g), 0.8, level=level)
        assert page[40, [40, 92, 112]].tolist() == [-1, 1, pale]


def test_our_photo_and_its_reduced_copy():
    lesson = says(
        "14",
        "Shrinking thins the strokes until a prior takes them for noise",
        "It is about 6 pixels in the scan, and about 1.5 after shrinking",
    )
    assert f1(lesson.my_result.image > 0, ml.example("photo_truth") > 0) > 0.95
    assert ml.bench(lesson.my_photo).clean.shape == (300, 400)
    small = ml.shrink(lesson.my_result.image, (150, 200))
    assert share_kept(ml.icm(small, ml.Ising(ml.kernels.gaussian(5), 3.26)).image > 0, small) < 0.3
    assert round(solution("14", 4).answer, 1) == 1.5


@pytest.mark.parametrize(
    ("width", "link", "limit"), [(4, 0.01, 100), (6, 0.6, 2.5), (4, 1, 1), (6, 1, 1.5)]
)
def test_problem_a(width, link, limit):
    assert f"{limit}" in lessons.tagged("14", "worked")[0]
    stripe = np.tile(np.pad(np.ones(width), 5, constant_values=-1), (3, 1))
    links = np.where(np.diff(stripe), link, 1), np.ones_like(stripe[1:])
    y = np.where(stripe > 0, 0.5, -1)
    for beta in 0.99 * limit, 1.01 * limit:
        model = ml.Ising.from_links(*links, beta=beta)
        change = ml.energy(stripe, y, model) - ml.energy(-abs(stripe), y, model)
        assert change == pytest.approx(3 * (4 * beta * link - width), abs=1e-3)
        assert (change < 0) == (beta < limit)


def test_problem_b():
    assert r"e^{4\beta w}" in lessons.tagged("14", "worked")[1]
    lesson, rng = says("14"), np.random.default_rng(0)

    def ratio(table):
        return table[0, 0] * table[1, 1] / (table[0, 1] * table[1, 0])

    prior = rng.random((2, 2))
    for g in rng.uniform(0.7, 0.9, (5, 1, 2)):
        links = lesson.contrast_links(g)
        model = ml.Ising.from_links(*links, beta=0.7)
        energies = [ml.energy([x], (0.8 - g) / 0.2, model) for x in product([1, -1], repeat=2)]
        posterior = np.exp(-np.reshape(energies, (2, 2)))
        assert ratio(posterior) == pytest.approx(np.exp(4 * 0.7 * links[0].item()), rel=1e-4)
        assert ratio(prior * np.outer(*rng.random((2, 2)))) == pytest.approx(ratio(prior))
