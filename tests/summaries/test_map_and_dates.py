"""The summaries of rare types, map trends and dates, on tables whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata, spearmanr

from eigentree.summaries import SUMMARIES, Data

RANDOM = np.random.default_rng(0)
COUNTS = pd.DataFrame(RANDOM.integers(1, 40, (11, 5)))
MAP = pd.DataFrame(RANDOM.random((11, 2)), columns=["x", "y"])
DATES = pd.Series(RANDOM.random(11))


def summary(name, counts, *places, **keys):
    values = SUMMARIES[name].compute(Data(None, pd.DataFrame(counts), *places, **keys))
    return dict(zip(SUMMARIES[name].parts, values, strict=True))


def test_rare_types_of_a_table_worked_by_hand():
    counts = [[90, 9, 1], [50, 50, 0], [97, 3, 0], [43, 57, 0]]
    assert summary("log share of a type", counts)["least"] == pytest.approx(np.log(1 / 400))
    assert summary("share of assemblages with a type", counts)["least"] == 0.25
    few = summary("share of finds that are few sherds", counts)
    assert list(few.values()) == pytest.approx([1 / 9, 2 / 9, 3 / 9])
    rare = np.var([0.01, 0, 0, 0]) / (0.0025 * 0.9975)
    assert summary("log Fst of a type", counts)["least"] == pytest.approx(np.log(rare))


def test_two_groups_lie_on_one_axis_with_a_twin_each():
    found = summary("grouping of assemblages", [[9, 1, 5]] * 3 + [[1, 9, 5]] * 3)
    assert found["first axis"] == pytest.approx(0) and found["second axis"] < -9
    assert found["loneliest"] == pytest.approx(np.log(0.01))


def test_a_trend_is_the_regression_on_the_map():
    roots = np.sqrt(COUNTS.div(COUNTS.sum(axis=1), axis=0)).to_numpy()
    left = np.linalg.lstsq(MAP.assign(one=1), roots)[1].sum() / (11 * roots.var(axis=0).sum())
    found = summary("trend across the map", COUNTS, MAP)
    assert found["variation along it"] + found["variation across it"] == pytest.approx(1 - left)
    share = (MAP["x"] + 2 * MAP["y"]) / 3
    cline = summary("trend across the map", {"a": share**2, "b": 1 - share**2}, MAP)
    assert cline["variation along it"] > 0.95 and cline["variation left"] < 0.01


def test_neighbours_that_are_twins_are_wholly_alike():
    places = pd.DataFrame({"x": [0, 0.01, 9, 9.01], "y": 0})
    twins = summary("likeness of neighbours", [[9, 1], [9, 1], [1, 9], [1, 9]], places)
    unlike = summary("likeness of neighbours", [[9, 1], [1, 9], [9, 1], [1, 9]], places)
    assert (twins["nearest sites"], unlike["nearest sites"]) == pytest.approx((1, -1), abs=1e-4)


def test_correlations_with_time_agree_with_scipy_and_pass_over_the_undated():
    dates = DATES.where(DATES.index > 1)
    types = pdist(COUNTS.div(COUNTS.sum(axis=1), axis=0)[2:])
    lags, apart = pdist(DATES.to_frame()[2:]), pdist(MAP[2:])
    found = summary("type distance by time apart", COUNTS, dates=dates)
    assert found["correlation"] == pytest.approx(spearmanr(types, lags).statistic)
    inverse = np.linalg.inv(np.corrcoef(rankdata([types, apart, lags], axis=1)))
    found = summary("likeness of neighbours once time is taken out", COUNTS, MAP, dates=dates)
    assert found["correlation of type distance with map distance"] == pytest.approx(
        -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    )


def test_battleships_have_no_dips_and_a_zigzag_does_not_persist():
    ships = [[9, 1, 0], [6, 4, 0], [2, 7, 1], [0, 5, 5], [0, 1, 9]]
    zigzag = [[9, 1], [1, 9]] * 3
    assert summary("battleship curves", ships, one_site=True)["dips"] == 0
    assert summary("battleship curves", zigzag, one_site=True)["dips"] == pytest.approx(1 / 3)
    assert summary("change between phases", ships, one_site=True)["persistence"] > 0.5
    assert summary("change between phases", zigzag, one_site=True)["persistence"] == pytest.approx(
        -1
    )
    turnover = summary("turnover of types", [*ships[:3], [1, 4, 5]], one_site=True)
    assert turnover["log share at the end that is new"] == pytest.approx(np.log(0.5))
    assert (turnover["types that come"], turnover["types that go"]) == (1 / 3, 0)


@given(st.integers(0, 10_000), st.integers(3, 14), st.integers(2, 8))
def test_no_summary_of_dates_depends_on_order_or_unit(seed, sites, types):
    random = np.random.default_rng(seed)
    counts = pd.DataFrame(random.integers(0, 6, (sites, types)) + np.eye(sites, types))
    counts[0] += 1
    places = pd.DataFrame(random.integers(0, 4, (sites, 2)), columns=["x", "y"])
    dates = pd.Series([0, 20, *random.integers(0, 20, sites - 2)])
    names = dict(enumerate(random.permutation(sites)))
    moved = (1.7 * places + 40).rename(names).assign(degrees=False)
    for name in (name for name, one in SUMMARIES.items() if one.group == "dates"):
        before = summary(name, counts, places, dates=dates)
        turned = counts.rename(names).iloc[::-1, ::-1]
        after = summary(name, turned, moved, dates=(3.3 * dates - 5000).rename(names))
        assert np.isfinite(list(before.values())).all()
        assert after == pytest.approx(before, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("dates", [[5] * 11, [1, 2]])
def test_too_few_dates_give_no_values(dates):
    for name in (name for name, one in SUMMARIES.items() if one.group == "dates"):
        assert np.isnan(list(summary(name, COUNTS, MAP, dates=pd.Series(dates)).values())).all()


def test_resemblance_gives_the_unbiased_distance_correlation():
    """Székely and Rizzo's (2014) estimator, from its sums over pairs."""

    def covariance(a, b, n=11):
        rows = a.sum(axis=1) @ b.sum(axis=1)
        return (a * b).sum() - 2 * rows / (n - 2) + a.sum() * b.sum() / (n - 1) / (n - 2)

    types = squareform(pdist(np.sqrt(COUNTS.div(COUNTS.sum(axis=1), axis=0))))
    apart = np.sqrt(squareform(pdist(MAP)))
    expected = covariance(types, apart) / np.sqrt(
        covariance(types, types) * covariance(apart, apart)
    )
    found = summary("trend across the map", COUNTS, MAP)
    assert found["resemblance in roots by distance"] == pytest.approx(expected)


@pytest.mark.parametrize("date", [lambda x, y: x + 2 * y, lambda x, y: np.hypot(x - 0.4, y - 0.5)])
def test_behind_a_straight_or_round_front_the_map_adds_little(date):
    places = pd.DataFrame(np.random.default_rng(1).random((40, 2)), columns=["x", "y"])
    late = date(places["x"], places["y"])
    behind = summary("trend across the map", {"a": late, "b": late.max() - late}, places)
    around = summary("trend across the map", pd.concat([places, 1 - places], axis=1).values, places)
    beyond = "resemblance in roots by distance beyond the front"
    assert behind["resemblance in roots along a front"] > 0.9
    assert around[beyond] > max(0.8, 2.5 * abs(behind[beyond]))


def test_three_equal_clusters_have_two_equal_axes():
    found = summary("pattern of resemblance", np.eye(3).repeat(4, axis=0) * 9)
    assert found["first axis in presence"] == pytest.approx(found["second axis in presence"])
    assert found["third axis in presence"] < 0.1 < found["second axis in presence"]


def test_shuffled_battleships_are_put_in_order_and_a_star_cannot_be():
    ships = [[2, 7, 1], [0, 1, 9], [9, 1, 0], [0, 5, 5], [6, 4, 0]]
    star = [[5, 5, 0, 0], [4, 0, 6, 0], [3, 0, 0, 7], [9, 1, 1, 1], [9, 0, 0, 0]]
    found = summary("order along the first axis", ships)
    assert (found["dips"], found["gaps"]) == (0, 0)
    assert found["log disorder"] == pytest.approx(np.log(0.01))
    assert summary("order along the first axis", star)["dips"] > 0.02


def test_evenness_of_equal_shares():
    found = summary("evenness", [[5, 5, 0, 0], [3, 3, 3, 3]])
    assert found["its excess over even shares"] == pytest.approx(0)
    assert found["log chance of a match"] == pytest.approx(np.log(1 / 8) / 2)
    assert found["spread of log richness"] == pytest.approx(np.log(2) / 2)


def test_types_that_each_last_two_phases():
    relay = np.eye(6, 7) + np.eye(6, 7, 1)
    overlap = summary("overlap of phases", relay, one_site=True)
    assert overlap["log distance, 1 apart"] == pytest.approx(np.log(np.log(2)))
    assert overlap["log overlap, 2 apart"] == pytest.approx(np.log(0.003))
    lives = summary("log life of a type", relay, one_site=True)
    assert lives["types seen whole"] == pytest.approx(3 / 7)
    assert lives["mean of those"] == pytest.approx(np.log(2), abs=1e-3)


def test_under_steady_fashion_the_later_type_always_gains():
    bells = np.exp(-((np.arange(8)[:, None] - np.arange(8)) ** 2) / 4)
    found = summary("gain of later types on earlier", bells, one_site=True)
    assert (found["all"], found["steadiness"]) == pytest.approx([np.arctanh(0.995)] * 2)
    assert summary("gain of later types on earlier", COUNTS, one_site=True)["all"] < 0.5
