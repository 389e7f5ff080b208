"""Each step of `denoise`, against a slow and direct version of it."""

import itertools

import numpy as np
import pytest

import mrf_lesson as ml
from mrf_lesson.learning import denoising
from mrf_lesson.learning.denoising import echoes
from mrf_lesson.learning.denoising.blots import Blots
from mrf_lesson.learning.denoising.contexts import split_prediction
from mrf_lesson.learning.denoising.floors import surest
from mrf_lesson.learning.denoising.framing import find_frame
from tools.hard_pages import enlarged, textures


def random_prior(scale):
    return denoising.PatternPrior(np.random.default_rng(0).normal(0, scale, (2, 2**16)))


def direct_energy(x, prior):
    """Read every window that touches the page, one at a time."""
    ink, total = np.pad(x > 0, 9), 0.0
    for table, spacing in zip(prior.energies.astype(float), (1, 3), strict=True):
        for top, left in np.ndindex(ink.shape[0] - 3 * spacing, ink.shape[1] - 3 * spacing):
            window = ink[top::spacing, left::spacing][:4, :4]
            total += table[window.ravel() @ 2 ** np.arange(16)] - table[0]
    return total


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (5, 2), (11, 13)])
def test_energy_is_the_sum_over_windows(shape):
    x, prior = np.random.default_rng(1).choice([-1, 1], shape), random_prior(1)
    assert prior.energy(x) == pytest.approx(direct_energy(x, prior), abs=1e-3)


def test_a_code_and_its_picture_agree():
    for code in np.random.default_rng(2).integers(2**16, size=20):
        assert denoising.pattern_codes(denoising.pattern_picture(code))[0, 9, 9] == code


def test_stored_fields_are_still_half_the_energy_difference_after_many_flips():
    rng, prior = np.random.default_rng(3), random_prior(0.3)
    evidence = np.asfortranarray(rng.normal(size=(11, 14)))
    x, field = next(itertools.islice(denoising.chain(evidence, prior), 500, None))
    for pixel in np.ndindex(x.shape):
        ink, paper = x.copy(), x.copy()
        ink[pixel], paper[pixel] = 1, -1
        expected = evidence[pixel] + (prior.energy(paper) - prior.energy(ink)) / 2
        assert field[pixel] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("shape", [(2, 4), (4, 2)])
def test_posterior_mean_matches_enumeration(shape):
    evidence, prior = np.random.default_rng(4).normal(0, 0.5, shape), random_prior(0.2)
    states = np.array(list(itertools.product([-1, 1], repeat=8))).reshape(-1, *shape)
    weights = np.exp([np.sum(evidence * x) - direct_energy(x, prior) for x in states])
    exact = np.average(states, axis=0, weights=weights)
    assert np.abs(exact - np.tanh(evidence)).max() > 0.2  # the prior matters
    assert denoising.posterior_mean(evidence, prior, 30_000) == pytest.approx(exact, abs=0.02)


def test_shelf_priors_treat_turned_and_mirrored_pages_alike():
    x = ml.flip_noise(ml.example("bayes"), 0.05)
    for prior in denoising.shelf().values():
        assert prior.energy(np.rot90(x)) == pytest.approx(prior.energy(x))
        assert prior.energy(x.T) == pytest.approx(prior.energy(x))


def test_a_prior_learned_from_two_words_cleans_a_third():
    prior = denoising.learn_prior([ml.example("markov"), ml.example("gibbs")], steps=150)
    clean = ml.example("bayes")
    mean = denoising.posterior_mean(0.693 * ml.flip_noise(clean, 0.2), prior, 300)
    assert ml.error_rate(ml.threshold(mean), clean) < 0.025


def test_with_no_prior_hidden_pixels_cannot_be_predicted():
    evidence = 0.693 * ml.flip_noise(ml.example("bayes"), 0.2)
    assert denoising.held_out_score(evidence, random_prior(0)) == 0
    assert denoising.held_out_score(evidence, denoising.shelf()["broad strokes"]) > 2000


def test_busiest_part_finds_the_writing_on_an_empty_page():
    clean = np.pad(ml.example("notes"), 500, constant_values=-1)
    part = denoising.busiest_part(0.693 * ml.flip_noise(clean, 0.2))
    assert np.mean(part > 0) > 0.28  # blank paper would give 0.2


@pytest.mark.parametrize("name", ["letter_a", "notes", "thin_print", "line_art"])
@pytest.mark.parametrize("sign", [1, -1])
def test_noise_estimates(name, sign):
    clean = sign * ml.example(name)
    for p in (0, 0.05, 0.3):
        noise = denoising.estimate_noise(ml.flip_noise(clean, p))
        assert noise.flip_rate == pytest.approx(p, rel=0.15)
    for sigma in (0.3, 2):
        noise = denoising.estimate_noise(ml.gaussian_noise(clean, sigma))
        assert noise.sigma == pytest.approx(sigma, rel=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: denoising.PatternPrior(np.zeros((2, 512))), "65536"),
        (lambda: denoising.Noise(), "either flip_rate or sigma"),
        (lambda: denoising.learn_prior([]), "empty"),
        (lambda: denoising.surplus([[1]], 0, random_prior(1)), "flip_rate"),
        (lambda: denoising.posterior_mean([[1.0]], random_prior(1), sweeps=0), "sweeps"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("rates", [(0.1, 0.1), (0.02, 0.3)])
def test_evidence_and_readings_follow_from_the_flip_rates(rates):
    noise, seen = denoising.Noise(flip_rate=0.1, by_colour=rates), np.array([-1, 1])
    given_paper, given_ink = np.array([1 - rates[0], rates[0]]), np.array([rates[1], 1 - rates[1]])
    assert noise.evidence(seen) == pytest.approx(np.log(given_ink / given_paper) / 2)
    assert given_paper @ noise.readings(seen) == pytest.approx(-1)
    assert given_ink @ noise.readings(seen) == pytest.approx(1)


def test_a_pixel_has_no_say_in_its_own_prediction():
    page = textures(60)["hatching"]
    spoiled = page.copy()
    spoiled[30, 30] *= -1
    before, after = (denoising.page_prediction(y, y.astype(np.float32)) for y in (page, spoiled))
    assert np.array_equal(np.sign(before)[2:-2, 2:-2], page[2:-2, 2:-2])
    assert after[30, 30] == pytest.approx(before[30, 30], abs=1e-3)
    noise = np.random.default_rng(0).choice([-1, 1], (100, 100))
    assert abs(np.mean(denoising.page_prediction(noise, noise.astype(np.float32)) * noise)) < 0.01


@pytest.mark.parametrize("name", ["hatching", "dot grid"])
def test_the_surest_pixels_are_a_fair_sample_of_the_noise(name):
    noisy = ml.flip_noise(textures(300)[name], 0.1)
    ranking = split_prediction(noisy, np.ones(noisy.shape, bool))
    (odd, pixels), _ = surest(noisy.ravel() > 0, [ranking], (0.2, 0.07))
    assert odd / pixels == pytest.approx(0.1, abs=0.012)


def test_a_chain_begins_where_it_is_told():
    prior, nothing = denoising.shelf()["thick strokes"], np.zeros((40, 40))
    for colour in (-1, 1):
        x, _ = next(denoising.chain(nothing, prior, start=np.full((40, 40), colour)))
        assert np.mean(x == colour) > 0.9
    with pytest.raises(ValueError, match="start has shape"):
        next(denoising.chain(nothing, prior, start=np.ones((3, 3))))


@pytest.mark.parametrize("zoom", [1.25, 1.8, 2, 2.37, 4, 7])
def test_the_frame_gives_back_the_picture_that_was_enlarged(zoom):
    picture = ml.flip_noise(ml.example("bayes"), 0.2)
    page = np.pad(enlarged(picture, zoom), ((5, 30), (11, 2)), constant_values=-1)
    assert np.array_equal(find_frame(page).take(page), picture)


def test_the_pages_kernel_is_the_least_squares_one():
    page = np.float32(ml.flip_noise(ml.example("thin_print")[:60, :70], 0.1))
    page -= page.mean()
    side = 2 * echoes.REACH + 1
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(page, side - 1), (side, side))
    table = windows.reshape(-1, side**2).astype(float)
    pixels, others = table[:, side**2 // 2], np.delete(table, side**2 // 2, axis=1)
    ridge = 0.01 * (pixels @ pixels) * np.eye(side**2 - 1)
    weights = np.linalg.solve(others.T @ others + ridge, others.T @ pixels)
    expected = np.insert(weights, side**2 // 2, 0).reshape(side, side)
    assert np.allclose(echoes.best_kernel(page), expected, atol=1e-4)


def test_the_pages_kernel_predicts_a_screen_and_not_noise():
    rows, columns = np.indices((350, 200))
    screen = np.where((rows + 2 * columns) % 7 < 2, 1, -1)
    assert np.mean(np.sign(echoes.kernel_prediction(ml.flip_noise(screen, 0.2))) != screen) < 0.005
    noise = ml.flip_noise(-np.ones((150, 150)), 0.3)
    assert abs(np.corrcoef(echoes.kernel_prediction(noise).ravel(), noise.ravel())[0, 1]) < 0.02


def test_a_blots_surroundings_leave_out_the_blot():
    ink = np.random.default_rng(0).random((30, 40)) < 0.12
    blots = Blots(ink, smallest=1)
    for place, count in enumerate(blots.ink_in((2, 5, 0, 3))[:100]):
        i, j = blots.places[place]
        others = ink & ~blots.pixels_of(np.arange(len(blots.sizes)) == place)
        assert count == others[max(i - 2, 0) : i + 6, j : j + 4].sum()
