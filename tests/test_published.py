"""The solvers against the runs published for other people's images."""

import json

import numpy as np
import pytest
from PIL import Image

import mrf_lesson as ml


@pytest.fixture(scope="module")
def runs(shared):
    return json.loads((shared / "reference/runs.json").read_text())


@pytest.fixture(scope="module")
def word(shared):
    return [ml.load_image(shared / "reference" / n, invert=True) for n in ("x_gt.png", "y.png")]


def assert_reproduces(run, kernel, word):
    clean, y = word
    model = ml.Ising(kernel, run["beta"], run["eta"], run["h"])
    for order in ("raster", "dirty"):
        result = ml.icm(y, model, order, frames=True)
        wrong = [np.count_nonzero(frame != clean) for frame in result.frames]
        assert result.converged
        assert wrong[-1] == run[f"wrong_{order}"]
        log = run.get("report_wrong_by_sweep", [])[:2]
        assert wrong[: len(log)] == log


@pytest.mark.parametrize("name", ml.published_zoo())
def test_zoo(name, runs, word):
    run, model = runs["zoo"][name], ml.published_zoo()[name]
    assert (model.beta, model.eta, model.h) == (run["beta"], run["eta"], run["h"])
    assert ml.published_errors()[name] == run["report_wrong_by_sweep"][-1] / runs["pixels"]
    assert_reproduces(run, model.kernel, word)


def test_the_zoo_is_complete(runs):
    assert list(ml.published_zoo()) == list(runs["zoo"])


@pytest.mark.parametrize("name", ["eta=0", "beta=0", "h=0"])
def test_ablations(name, runs, word):
    kernel = ml.published_zoo()["adaptive-5"].kernel
    assert_reproduces(runs["ablations_of_adaptive-5"][name], kernel, word)


@pytest.mark.parametrize("size", [3, 9, 13, 17])
def test_centre_zeroed(size, runs, word):
    assert_reproduces(runs["centre_zeroed"][f"ones-{size}"], ml.kernels.ones(size), word)


@pytest.mark.parametrize(
    ("kernel", "expected"), [(ml.kernels.plus(), 0.0195), (ml.kernels.ones(3), 0.0140)]
)
def test_mean_field_on_murphys_letter(kernel, expected, shared):
    grey = np.asarray(Image.open(shared / "reference/letterA.bmp"))
    clean, model = np.where(grey > grey.mean(), 1, -1), ml.Ising(kernel, eta=1 / 4)
    draws = [ml.gaussian_noise(clean, 2, seed) for seed in range(40)]
    errors = [ml.error_rate(ml.mean_field(y, model), clean) for y in draws]
    assert np.mean(errors) == pytest.approx(expected, abs=0.001)
