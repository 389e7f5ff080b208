"""Bad input is refused with its cause, and every honest form of good input gives one answer."""

import subprocess
import sys

import numpy as np
import pytest

import mrf_lesson as ml

PAGE = ml.flip_noise(ml.example("bayes"), 0.2)[30:50, 10:40]
MODEL = ml.Ising(ml.kernels.gaussian(5), beta=3)
NEED_ENERGY = {
    "energy": lambda y, model=MODEL: ml.energy(PAGE, y, model),
    "delta_energy": lambda y, model=MODEL: ml.delta_energy(PAGE, y, model, 3, 4),
    "free_energy": lambda y, model=MODEL: ml.free_energy(PAGE / 2, y, model),
    "mean_field": lambda y, model=MODEL: ml.mean_field(y, model),
    "graph_cut": lambda y, model=MODEL: ml.graph_cut(y, model),
    "gibbs": lambda y, model=MODEL: ml.gibbs(y, model, 5),
    "triples": lambda y, model=MODEL: ml.triples.icm(y, model, 0.1),
}
TAKE_A_PAGE = NEED_ENERGY | {
    "icm": lambda y: ml.icm(y, MODEL),
    "icm start": lambda x: ml.icm(PAGE, MODEL, start=x),
    "energy x": lambda x: ml.energy(x, PAGE, MODEL),
    "smooth": ml.smooth,
    "blur": ml.blur,
    "median": ml.median,
    "flip_noise": lambda x: ml.flip_noise(x, 0.1),
    "gaussian_noise": lambda x: ml.gaussian_noise(x, 1),
    "error_rate": lambda x: ml.error_rate(x, PAGE),
}
INK = PAGE > 0
BAD_PAGES = {
    "bool": (INK, "0/1"),
    "0/1": (INK.astype(int), "0/1"),
    "0.0/1.0": (INK.astype(float), "0/1"),
    "0/255": (255 * INK.astype(np.uint8), "0/255"),
    "wrapped uint8": (2 * INK.astype(np.uint8) - 1, "overflows"),
    "blank 0/1": (np.zeros(PAGE.shape), "0/1"),
    "brightness": (0.2 + 0.7 * INK, "0/1"),
    "brightness to 255": (20.5 + 200 * INK, "0/255"),
    "colour": (np.dstack([PAGE] * 3), "colour"),
    "NaN": (np.where(INK, np.nan, -1), "NaN"),
    "infinity": (np.where(INK, np.inf, -1), "infinity"),
    "masked": (np.ma.masked_equal(PAGE, 1), "masked"),
    "flat": (PAGE.ravel(), "2-D"),
    "empty": (PAGE[:0], "empty"),
    "ragged": ([[1, -1], [1]], "different lengths"),
    "file name": ("scan.png", "load_image"),
}


@pytest.mark.parametrize("call", TAKE_A_PAGE.values(), ids=TAKE_A_PAGE)
def test_bad_pages_are_refused(call):
    for page, cause in BAD_PAGES.values():
        with pytest.raises(ValueError, match=cause):
            call(page)


@pytest.mark.parametrize("call", TAKE_A_PAGE.values(), ids=TAKE_A_PAGE)
def test_every_form_of_a_page_gives_the_same_answer_and_is_left_alone(call):
    frozen = PAGE.copy()
    frozen.flags.writeable = False
    forms = [PAGE.astype(kind) for kind in (np.int8, np.int64, np.float16, np.float64, ">i4")]
    forms += [PAGE.tolist(), np.asfortranarray(PAGE), PAGE.repeat(2, axis=1)[:, ::2], frozen]
    expected = np.asarray(call(PAGE.copy()))
    for form in forms:
        np.testing.assert_array_equal(np.asarray(call(form)), expected)
        np.testing.assert_array_equal(form, PAGE)


@pytest.mark.parametrize("call", NEED_ENERGY.values(), ids=NEED_ENERGY)
def test_a_kernel_with_no_true_energy_is_refused(call):
    with pytest.raises(ValueError, match="centre"):
        call(PAGE, ml.Ising(np.ones((3, 3))))
    with pytest.raises(ValueError, match="symmetric"):
        call(PAGE, ml.Ising([[0, 1, 0], [0, 0, 0], [0, 0, 0]]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ml.Ising(np.ones((4, 4))), "odd"),
        (lambda: ml.Ising(np.ones((3, 5))), "square"),
        (lambda: ml.Ising(np.full((3, 3), np.nan)), "NaN"),
        (lambda: ml.Ising(ml.kernels.plus), "function"),
        (lambda: MODEL.replace(beta=np.nan), "beta"),
        (lambda: ml.kernels.gaussian(4), "odd"),
        (lambda: ml.kernels.mirrored([1, 2]), "3, 8, 15"),
        (lambda: ml.energy(PAGE, PAGE.T, MODEL), "same shape"),
        (lambda: ml.energy(PAGE / 2, PAGE, MODEL), "threshold"),
        (lambda: ml.local_field(1 * INK, PAGE, MODEL), "0/1"),
        (lambda: ml.free_energy(2 * PAGE, PAGE, MODEL), "from -1"),
        (lambda: ml.error_rate(PAGE, PAGE[:1]), "same shape"),
        (lambda: ml.delta_energy(PAGE, PAGE, MODEL, 20, 0), "row i"),
        (lambda: ml.delta_energy(PAGE, PAGE, MODEL, 0, -1), "column j"),
        (lambda: ml.icm(PAGE, ml.kernels.plus()), "ml.Ising"),
        (lambda: ml.icm(PAGE, MODEL, "spiral"), "raster"),
        (lambda: ml.mean_field(PAGE, MODEL, rate=0), "rate"),
        (lambda: ml.mean_field(PAGE, MODEL, rate=1.01), "rate"),
        (lambda: ml.gibbs(PAGE, MODEL, 10, burn_in=10), "burn_in"),
        (lambda: ml.gibbs(PAGE, MODEL, temperature=-1), "temperature"),
        (lambda: ml.graph_cut(PAGE, MODEL.replace(beta=-1)), "negative"),
        (lambda: ml.graph_cut(np.ones((999, 999)), ml.Ising(ml.kernels.ones(17))), "limit"),
        (lambda: ml.tune(PAGE, PAGE, ml.Ising(np.ones((3, 3))), solver=ml.gibbs), "centre"),
        (lambda: ml.flip_noise(PAGE, 20), "from 0 to 1"),
        (lambda: ml.example("Bayes"), "bayes"),
    ],
)
def test_other_mistakes_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_solid_ink_under_light_noise_is_not_mistaken_for_brightness():
    assert (ml.icm(ml.gaussian_noise(np.ones((9, 9)), 0.1), MODEL).image == 1).all()


def test_the_numerical_part_loads_no_drawing_library():
    script = (
        "import sys, mrf_lesson as ml; ml.icm(ml.example(), ml.published_zoo()['plus']);"
        "ml.tune, ml.gibbs, ml.graph_cut, ml.mean_field, ml.triples;"
        "print({'matplotlib', 'ipywidgets', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
