"""Each way of copying, against one generation's expectation worked out by hand."""

import numpy as np
import pytest
from scipy import stats

from eigentree import Study, simulate_counts
from eigentree.models.transmission import copying, running
from eigentree.models.transmission.forward import run_forward
from eigentree.models.transmission.history import History


def alone(founders, generations, novelty=0.0):
    """One community, whose every member is sampled in every generation."""
    size = len(founders)
    made, maker = np.divmod(np.arange(size * generations), size)
    region = np.zeros((1, 1, 1)), np.zeros((1, 1), int), np.array(founders, np.int32)
    return History(*region, size, 0, generations, 0.0, novelty, made + 1, maker)


def runs(count, history, **ways):
    scale = {"population": history.population, "burn_in": 0, "slices": 1}
    bias = copying.bias_of(scale | {"generations": history.generations} | ways)
    seeds = np.random.default_rng(0).integers(2**64, dtype=np.uint64, size=count)
    types = np.array([run_forward(history, bias, seed) for seed in seeds])
    return types.reshape(count, history.generations, -1)


@pytest.mark.parametrize(
    ("ways", "weights"),
    [
        ({"conformist_bias": 0.5}, [27, 8, 1, 1]),
        ({"anti_conformist_bias": 0.5}, [3, 2, 1, 1]),
        ({"conformity": 0.25}, [9 + 5, 4, 1, 1]),
        ({"anti_conformist_bias": 1, "conformity": 0.5}, [1 + 4, 1, 1, 1]),
        ({"fashion": 1}, [9, 4, 1, 1]),
    ],
)
def test_a_type_is_copied_in_proportion_to_its_appeal(ways, weights):
    types = runs(2000, alone([0] * 9 + [1] * 4 + [2, 3], 1), **ways)
    expected = np.array(weights) / sum(weights) * types.size
    assert stats.chisquare(np.bincount(types.ravel()), expected).pvalue > 1e-4


def test_under_fashion_a_younger_type_has_the_greater_appeal():
    first, second = runs(3000, alone([0] * 10, 2, novelty=0.2), fashion=0.6).swapaxes(0, 1)
    old = (first == 0).sum(axis=1) * np.exp(-((3 * 0.6 / 2) ** 2))
    surplus = (second == 0).mean(axis=1) - 0.8 * old / (old + (first > 0).sum(axis=1))
    assert abs(surplus.mean()) < 4 * stats.sem(surplus) < 0.015


def test_a_community_of_very_many_types_is_copied_alike():
    founders = np.append(np.zeros(100, int), np.arange(1, 1401))
    types = runs(40, alone(founders, 1, novelty=0.25), conformist_bias=0.5)
    found = [(types == 0).sum(), ((types > 0) & (types <= 700)).sum(), (types >= 1500).sum()]
    expected = np.array([0.75 * 1000 / 2400, 0.75 * 700 / 2400, 0.25]) * types.size
    assert found == pytest.approx(expected, abs=4 * types.size**0.5 / 2)


@pytest.mark.parametrize("way", copying.WAYS, ids=lambda way: way.key)
def test_no_way_of_copying_is_ever_traced_backward(way, monkeypatch):
    monkeypatch.setattr(running, "trace_backward", pytest.fail)
    keys = {"network": "even", "population": 9, "generations": 3, "burn_in": 5, way.key: 0.1}
    assert simulate_counts(Study({"m": keys})).attrs[way.key] == 0.1


@pytest.mark.parametrize("ways", [{}, {"fashion": 1e-6}])
def test_prehistory_brings_a_community_to_its_closed_form(ways):
    history, rng = alone([0] * 20, 1, novelty=0.03), np.random.default_rng(1)
    bias = copying.bias_of({"population": 20, "burn_in": 0, "slices": 1, "generations": 1} | ways)
    counts = [np.bincount(running.pot_types(history, bias, 300, rng)) for _ in range(1500)]
    matches, s = [(count * (count - 1)).sum() / 380 for count in counts], 0.97**2
    assert abs(np.mean(matches) - s / (20 - 19 * s)) < 4 * stats.sem(matches)
