import dataclasses

import numpy as np
import oracles
import pytest

import mrf_lesson as ml


@pytest.mark.parametrize("seed", range(42))
def test_energy_and_delta_energy_match_brute_force(seed):
    x, y, model = oracles.random_case(seed)
    before = ml.energy(x, y, model)
    assert before == pytest.approx(oracles.energy(x, y, model))
    field = ml.local_field(x, y, model)
    for i, j in np.ndindex(x.shape):
        change = ml.energy(oracles.flipped(x, i, j), y, model) - before
        assert ml.delta_energy(x, y, model, i, j) == pytest.approx(change, abs=1e-9)
        assert 2 * x[i, j] * field[i, j] == pytest.approx(change, abs=1e-9)


@pytest.mark.parametrize("seed", range(14))
def test_neighbour_sum_lays_any_kernel_down_unturned(seed):
    x, _, model = oracles.random_case(seed, symmetric=False)
    direct = [oracles.window_sum(x, model.kernel, i, j) for i, j in np.ndindex(x.shape)]
    np.testing.assert_allclose(ml.neighbour_sum(x, model.kernel).ravel(), direct, atol=1e-9)


def test_a_large_window_of_int8_does_not_overflow():
    assert ml.neighbour_sum(np.ones((17, 17), np.int8), np.ones((17, 17), np.int8))[8, 8] == 289


@pytest.mark.parametrize("seed", range(8))
def test_free_energy_is_the_kl_divergence_less_ln_z(seed):
    _, y, model = oracles.random_case(seed, shapes=[(2, 3)])
    mean = np.random.default_rng(seed).uniform(-1, 1, y.shape)
    pages, energies = oracles.every_page(y, model)
    q = ((1 + pages * mean) / 2).prod(axis=(1, 2))
    assert ml.free_energy(mean, y, model) == pytest.approx(q @ (np.log(q) + energies))


def test_a_model_never_changes():
    kernel = ml.kernels.plus()
    model = ml.Ising(kernel)
    kernel[0, 0] = 9
    assert model == ml.Ising(ml.kernels.plus()) != model.replace(h=1)
    assert len({model, model.replace()}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.beta = 2
    with pytest.raises(ValueError, match="read-only"):
        model.kernel[0, 0] = 9


@pytest.mark.parametrize("seed", range(21))
def test_triples_match_brute_force(seed):
    x, y, model = oracles.random_case(seed, shapes=oracles.SHAPES[:-1])
    gamma = np.random.default_rng(seed).uniform(-0.5, 1.5)

    def direct(page):
        return oracles.energy(page, y, model) - gamma * oracles.ink_triples(page)

    assert ml.triples.energy(x, y, model, gamma) == pytest.approx(direct(x))
    swept = np.where(y > 0, 1, -1)
    for i, j in np.ndindex(x.shape):
        change = direct(oracles.flipped(x, i, j)) - direct(x)
        assert ml.triples.delta_energy(x, y, model, gamma, i, j) == pytest.approx(change, abs=1e-9)
        if direct(oracles.flipped(swept, i, j)) < direct(swept) - 1e-9:
            swept[i, j] *= -1
    result = ml.triples.icm(y, model, gamma, frames=True)
    np.testing.assert_array_equal(result.frames[1], swept)
    assert result.converged
    assert (np.diff(result.energies) <= 1e-9).all()
